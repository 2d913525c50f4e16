use indico::events::{CloneItems, Dates, Event, Extra, clocks};
use indico::timetable::Timetable;
use indico_model::EventType;
use indico_model::time::{Day, LocalTime, Zone};
use jiff::Span;

use crate::tools::common::rows::EventRow;
use crate::tools::prelude::*;
use crate::workflows::cloning::{self, Destination};
use crate::workflows::drift::Drift;

const MOST_COPIES: usize = 100;

pub fn tool() -> Tool {
    let description = "Copy an event with its programme, chairs and access list to a new start, once or as a series. \
        The copy is never more open than the original. Indico may mail the category's managers.";
    Tool::old_write("clone_event", Effects::ADDS, description, run).routes(&[cloning::ROUTES])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    start: LocalTime,
    /// By default the original's.
    category_id: Option<CategoryId>,
    /// Needs count or until.
    repeat: Option<Repeat>,
    /// 2 for every second day, week or month.
    #[schemars(range(min = 1, max = 366))]
    every: Option<i64>,
    /// Copies in all.
    #[schemars(range(min = 1))]
    count: Option<usize>,
    /// The last day for a copy.
    until: Option<Day>,
    /// Copied only if named.
    include: Option<Vec<Extra>>,
    #[serde(default)]
    dry_run: bool,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Repeat {
    Daily,
    Weekly,
    Monthly,
}

#[derive(Serialize)]
struct Copies {
    dry_run: Option<bool>,
    events: Vec<Copy>,
    copied: Vec<String>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Copy {
    Made(EventRow),
    Planned {
        #[serde(flatten)]
        dates: Dates,
        category_id: CategoryId,
    },
}

async fn run(call: Call, given: Parameters) -> Result<Copies> {
    let client = call.client();
    let extras = given.include.as_deref().unwrap_or_default();
    let (original, contents) =
        tokio::try_join!(Event::read(client, given.event_id), CloneItems::choose(client, given.event_id, extras))?;
    let all_dates = starts(&given, &original.zone)?.into_iter().map(|start| original.dates().starting_at(start));
    let mut all_dates: Vec<_> = all_dates.collect();
    let spans: Vec<_> = all_dates.iter().chain([&original.dates()]).map(|dates| (dates.start, dates.end)).collect();
    let (zone, destination) = tokio::try_join!(
        clocks::around(client, &original.zone, &spans),
        Destination::choose(client, &original, given.category_id)
    )?;
    all_dates.iter_mut().for_each(|dates| dates.timezone = zone.clone());
    let from = Dates { timezone: zone.clone(), ..original.dates() };
    let drifts = all_dates.iter().filter_map(|dates| Drift::between(&from, dates).transpose());
    let drifts = drifts.collect::<Result<Vec<_>>>()?;
    if !drifts.is_empty() {
        let timetable = Timetable::read_in(client, original.id, &zone).await?;
        drifts.iter().try_for_each(|drift| drift.check(&timetable))?;
    }
    if contents.drops_reminders {
        call.warn(
            "The original's reminders are not copied, as they would send mail. Name reminders in include to copy them.",
        );
    }
    if destination.needs_own_protection {
        call.warn("The original is protected by its category, so the copy gets a protection of its own. That category's readers cannot open it.");
    }
    if original.kind == EventType::Conference {
        call.warn("A copied conference's programme is a draft until update_event publishes it.");
    }

    let (mut events, mut ids) = (Vec::new(), Vec::new());
    for dates in &all_dates {
        if given.dry_run {
            events.push(Copy::Planned { dates: dates.clone(), category_id: destination.category });
            continue;
        }
        let copy =
            destination.copy(&call, &original, &contents, dates).await.map_err(|error| match ids.is_empty() {
                true => error,
                false => error.and(format_args!(
                    "Finished copies: events {}.",
                    indico_model::text::comma_list(&ids, MOST_COPIES)
                )),
            })?;
        ids.push(copy.id);
        events.push(Copy::Made(EventRow::new(&copy)));
        call.client().progress(ids.len() as u64, all_dates.len() as u64, format!("Copied to {}", dates.start));
    }
    Ok(Copies { dry_run: given.dry_run.then_some(true), events, copied: contents.names })
}

/// Counted on the calendar, so that the time of day stays whatever the clocks do.
fn starts(given: &Parameters, zone: &Zone) -> Result<Vec<LocalTime>> {
    let (repeat, count, until) = match (given.repeat, given.count, given.until) {
        (None, None | Some(1), None) if given.every.is_none() => return Ok(vec![given.start]),
        (None, ..) => return Err(Error::invalid_input("every, count and until need repeat.")),
        (Some(_), None, None) | (Some(_), Some(_), Some(_)) => {
            return Err(Error::invalid_input("repeat needs either count or until."));
        }
        (Some(repeat), count, until) => (repeat, count, until.map(|until| until.date_in(zone))),
    };
    let nth = |n: i64| {
        let steps = n * given.every.unwrap_or(1);
        let span = match repeat {
            Repeat::Daily => Span::new().try_days(steps),
            Repeat::Weekly => Span::new().try_weeks(steps),
            Repeat::Monthly => Span::new().try_months(steps),
        };
        span.and_then(|span| given.start.0.checked_add(span)).ok().map(LocalTime)
    };
    let within = (0..).map_while(nth).take_while(|start| until.is_none_or(|until| start.date() <= until));
    let starts: Vec<_> = within.take(count.unwrap_or(usize::MAX).min(MOST_COPIES + 1)).collect();
    match starts.len() {
        0 => Err(Error::invalid_input("until is before start.")),
        1..=MOST_COPIES => Ok(starts),
        _ => Err(Error::too_large(format!("One call makes at most {MOST_COPIES} copies."))),
    }
}
