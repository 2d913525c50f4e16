use indico::events::features::{self, Feature};
use indico::events::{self, Event, clocks};
use indico::participants::{self, Schedule};
use indico::registration::Roll;
use indico_model::Changes;
use indico_model::time::{LocalTime, Timestamp};
use serde_json::json;

use crate::tools::prelude::*;
use crate::workflows::participants::FormState;

pub fn tool() -> Tool {
    let description = "Open or close a registration form now, or set when it opens and closes. Sends no mail.";
    Tool::old_write("set_registration_open", Effects::EDITS, description, run).routes(&[
        events::READ,
        clocks::ASK,
        features::ENABLE,
        participants::OPEN,
    ])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    /// From list_registration_forms.
    form_id: RegistrationFormId,
    /// true, the default, opens it now or at start; false closes it now. Give only end to keep a planned start.
    open: Option<bool>,
    /// When it opens, local to the event: 2026-10-05T14:30.
    start: Option<LocalTime>,
    /// When it closes.
    end: Option<LocalTime>,
}

#[derive(Serialize)]
struct Updated {
    #[serde(flatten)]
    form: FormState,
    changed: Changes,
}

async fn run(call: Call, Parameters { event_id, form_id, open, start, end }: Parameters) -> Result<Updated> {
    let (is_scheduled, closes_now) = (start.or(end).is_some(), open == Some(false));
    if is_scheduled && closes_now {
        return Err(Error::invalid_input("open: false closes the form now. To close it later, give only end."));
    }
    let (client, now) = (call.client(), Timestamp::now());
    let (roll, Event { zone, .. }) = (Roll::new(client, event_id, form_id)?, Event::read(client, event_id).await?);
    let given: Vec<_> = start.into_iter().chain(end).map(|time| (time, time)).collect();
    let zone = clocks::around(client, &zone, &given).await?;
    let [opens, closes] = [start, end].map(|time| time.map(|time| zone.instant(time)).transpose());
    let (opens, closes) = (opens?, closes?);
    if closes.is_some_and(|closes| closes <= opens.unwrap_or(now).max(now)) {
        return Err(Error::invalid_input("end must be after start, and in the future."));
    }
    if !closes_now && let Some(feature) = Feature::Registration.if_disabled(client, event_id).await? {
        feature.enable(client.old_writer()).await?;
        call.warn("The event's registration feature was off, and is now on.");
    }
    let before = participants::read_form(roll).await?;
    let zone = clocks::at_instants(client, &zone, [before.dates(), vec![now]].concat()).await?;
    let was = FormState::of(client, event_id, &before, &zone).await?;
    let (after, old_deadline) = if is_scheduled {
        let opens_now = before.start_dt.is_none_or(|planned| planned > now && open == Some(true));
        let has_ended = before.end_dt.is_some_and(|ended| ended <= now);
        let opens = opens.or(opens_now.then_some(now)).or(before.start_dt);
        if let Some((opens, closes)) = opens.zip(closes.or(before.end_dt.filter(|_| !has_ended)))
            && closes <= opens
        {
            return Err(Error::invalid_input(format!(
                "The form would close at {}, and not open until {}. Give both start and end.",
                zone.local(closes),
                zone.local(opens)
            )));
        }
        let schedule = Schedule {
            start: start.or(opens_now.then(|| zone.local(now))),
            end: (end.is_some() || has_ended).then_some(end),
        };
        let old_deadline = participants::schedule(roll, schedule).await?;
        (participants::read_form(roll).await?, old_deadline)
    } else {
        (participants::set_open(roll, before, !closes_now).await?, None)
    };
    let form = FormState::of(client, event_id, &after, &zone).await?;
    let mut changed = Changes::between(&json!(was), &json!(form));
    changed.note("modification_deadline", old_deadline, old_deadline.and(end));
    Ok(Updated { changed, form })
}
