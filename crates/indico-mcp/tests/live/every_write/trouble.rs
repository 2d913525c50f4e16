//! Every fault at every request from the first write on. The change is then there once and reported, or not there and
//! reported, or the error says what is known. It is never there twice, and no success is false.

use std::time::Duration;

use lab::{Fault, Lab, Proxy, Sighting};

use super::cases::Case;
use super::stage::{Outcome, Stage, Trouble};

const PATIENT: Duration = Duration::from_secs(300);
/// For a stall. It is doubled until the requests before that one fit in it.
const IMPATIENT: Duration = Duration::from_millis(250);
/// How an error begins its list of the writes that went through.
const ACCEPTED: &str = "Indico had accepted";

pub fn survive_all(case: &Case) {
    let mut trial = Trial { case, stages: Vec::new(), complaints: Vec::new() };
    let smooth = trial.run(&Trouble::None, 0, PATIENT);
    if !case.require_expected(smooth.result.as_ref().unwrap(), Lab::get().version()) {
        return;
    }
    trial.judge(&Trouble::None, &smooth, &smooth);
    let elsewhere = Proxy::start(Lab::get().url());
    let mut tries = troubles(&smooth, &elsewhere);
    tries.extend(case.needed_field.map(|name| (0, Trouble::RenamedField(name))));
    // In this order, few stages serve them all.
    tries.sort_by_key(|(writes, _)| *writes);
    for (writes, trouble) in tries {
        let outcome = match &trouble {
            Trouble::Network(request, Fault::Stall) => {
                let timeouts = (0..10).map(|doublings| IMPATIENT * 2_u32.pow(doublings));
                let mut outcomes = timeouts.map(|timeout| trial.run(&trouble, writes, timeout));
                outcomes.find(|outcome| outcome.requests.contains(request)).expect("the request to stall comes")
            }
            _ => trial.run(&trouble, writes, PATIENT),
        };
        trial.judge(&trouble, &outcome, &smooth);
    }
    assert_eq!(elsewhere.seen(), [], "a redirect was followed");
    assert!(trial.complaints.is_empty(), "{}:\n{}", case.name, trial.complaints.join("\n"));
}

/// Each with the number of writes that will probably reach Indico.
fn troubles(smooth: &Outcome, elsewhere: &Proxy) -> Vec<(usize, Trouble)> {
    let at_once = |status| Fault::Status(status, "Retry-After: 0\r\n".to_owned());
    let faults = [
        Fault::Reset,
        at_once(429),
        at_once(503),
        Fault::status(200),
        Fault::redirect(elsewhere.url()),
        Fault::Stall,
        Fault::CutShort,
        Fault::LostReply,
        Fault::GoesDown,
    ];
    let (mut troubles, mut before) = (Vec::new(), 0);
    for (place, request) in smooth.requests.iter().enumerate() {
        let is_write = smooth.writes.contains(request);
        let after = before + usize::from(is_write);
        // Until the first write there is nothing to be wrong about, so those reads take one kind of fault each.
        let faults = if after == 0 { std::slice::from_ref(&faults[place % faults.len()]) } else { &faults };
        for fault in faults {
            let writes = match fault {
                _ if is_overcome(fault, is_write) => smooth.writes.len(),
                Fault::GoesDown => after,
                _ => before,
            };
            troubles.push((writes, Trouble::Network(request.clone(), fault.clone())));
        }
        troubles.push((after, Trouble::Cancellation(request.clone())));
        before = after;
    }
    troubles
}

/// A read is repeated, and the outcome of a write that Indico acted on is looked up.
fn is_overcome(fault: &Fault, is_write: bool) -> bool {
    matches!(fault, Fault::CutShort | Fault::LostReply)
        || (!is_write && matches!(fault, Fault::Reset | Fault::Status(429 | 503, _)))
}

struct Trial<'a> {
    case: &'a Case,
    stages: Vec<Stage<'a>>,
    complaints: Vec<String>,
}

impl Trial<'_> {
    /// Tries on the stage that is furthest along without being past `writes`, or else on a new one.
    fn run(&mut self, trouble: &Trouble, writes: usize, timeout: Duration) -> Outcome {
        let usable = self.stages.iter_mut().filter(|stage| stage.writes <= writes);
        usable.max_by_key(|stage| stage.writes).and_then(|stage| stage.try_with(trouble, timeout)).unwrap_or_else(
            || {
                let mut stage = Stage::build(self.case);
                let outcome = stage.try_with(trouble, timeout).expect("a new stage serves any try");
                // After this, Indico is on no other try's way.
                if !matches!(trouble, Trouble::RenamedField(_)) {
                    self.stages.push(stage);
                }
                outcome
            },
        )
    }

    fn judge(&mut self, trouble: &Trouble, outcome: &Outcome, smooth: &Outcome) {
        if let Some(complaint) = self.complaint(trouble, outcome, smooth) {
            let (counts, said) = (&outcome.counts, outcome.result.as_ref().map_or("nothing", |result| &result.text));
            self.complaints.push(format!("- {complaint} with {trouble:?}: stored {counts:?}, and said {said}"));
        }
    }

    fn complaint(&self, trouble: &Trouble, outcome: &Outcome, smooth: &Outcome) -> Option<&'static str> {
        let counts = outcome.counts.concat();
        if counts.iter().any(|count| *count > 1) {
            return Some("stored twice");
        }
        let Some(result) = &outcome.result else {
            let is_half_done = outcome.counts.iter().any(|step| step.contains(&0) && step.contains(&1));
            let is_at_the_start = matches!(trouble, Trouble::Cancellation(at) if *at == smooth.requests[0]);
            let goes_on = is_at_the_start && outcome.writes.iter().any(|write| *write != smooth.requests[0]);
            return is_half_done.then_some("half of a step").or(goes_on.then_some("wrote although cancelled at once"));
        };
        let is_unverifiable = |at: &Sighting| self.case.unverifiable_route.is_some_and(|end| at.route.ends_with(end));
        let (must_succeed, must_fail, has_written) = match trouble {
            Trouble::Network(at, _) if is_unverifiable(at) => (false, false, counts.contains(&1)),
            Trouble::Network(at, fault) => {
                (is_overcome(fault, smooth.writes.contains(at)), false, outcome.writes_arrived > 0)
            }
            // Indico may have turned the form down.
            Trouble::RenamedField(_) => (false, true, counts.contains(&1)),
            _ => (true, false, true),
        };
        let (failed, said) = (result.is_error, &result.text);
        let owns_up = said.starts_with("[unknown_outcome]") || said.contains(ACCEPTED);
        let complaints = [
            (said.contains("indp_"), "showed the token"),
            (!failed && counts.contains(&0), "false success"),
            (failed && has_written && !owns_up, "kept quiet about a write"),
            (said.contains(ACCEPTED) && outcome.writes_arrived == 0, "claimed a write"),
            (failed && must_succeed, "did not recover"),
            (!failed && must_fail, "did not notice"),
        ];
        complaints.into_iter().find_map(|(applies, complaint)| applies.then_some(complaint))
    }
}
