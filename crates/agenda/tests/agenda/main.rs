#![cfg(test)]

mod applying;
mod cases;
mod checks;
mod moving;
mod properties;
mod removing;
mod round_trip;
mod running_late;
mod sheet_text;
mod sheets;
mod sheets_corrections;
mod sheets_exports;
mod sheets_headers;
mod sheets_layouts;
mod sheets_names;
mod sheets_rows;
mod simulator;
mod stored;
mod undoing;
mod unscheduled;

use indico_agenda::{Agenda, Draft, ItemOutcome, Key, Period, Plan, Programme, SameTitle};
use indico_model::Result;
use indico_model::time::{LocalTime, Timestamp, Zone};

fn zone() -> Zone {
    "Europe/Zurich".parse().unwrap()
}

/// `27T09:00` is on Saturday 27 March 2027, the day before the clocks go forward.
fn local(time: &str) -> LocalTime {
    format!("2027-03-{time}").parse().unwrap()
}

fn instant(time: &str) -> Timestamp {
    zone().instant(local(time)).unwrap()
}

fn conference() -> Programme {
    let mut programme = Programme::new(zone(), Period { start: instant("27T09:00"), end: instant("29T13:00") });
    programme.is_conference = true;
    programme
}

fn plan(programme: &Programme, agenda: &Agenda, same_title: Option<SameTitle>) -> Result<(Plan, Vec<ItemOutcome>)> {
    let (mut draft, mut agenda) = (Draft::new(programme.clone()), agenda.clone());
    agenda.reconcile(programme)?;
    let outcomes = draft.apply(&agenda, same_title)?;
    Ok((draft.plan()?, outcomes))
}

fn carry_out(plan: &Plan) -> Programme {
    simulator::run(plan, plan.batches().into_iter().flatten())
}

fn sheet(csv: &str, programme: &Programme) -> Agenda {
    indico_agenda::sheet::read(csv.as_bytes(), programme).unwrap()
}

/// The programme after a sheet is applied, which a second run must leave alone.
fn applied(programme: &Programme, csv: &str) -> Programme {
    let agenda = sheet(csv, programme);
    let result = carry_out(&plan(programme, &agenda, None).unwrap().0);
    assert_eq!(plan(&result, &agenda, None).unwrap().0.steps, []);
    result
}

fn titled(programme: &Programme, title: &str) -> Key {
    programme.activities().find(|(key, _)| programme.title(*key) == title).unwrap().0
}

/// `27T09:00-10:00 [Optics]` for a block, `27T09:00-09:20 >Lenses` for what is in one.
fn outline(programme: &Programme) -> Vec<String> {
    let mut entries: Vec<_> = programme.scheduled().collect();
    entries.sort_by_key(|(key, activity, period)| (period.start, !activity.is_block(), *key));
    let line = |(key, activity, period): (Key, &indico_agenda::Activity, Period)| {
        let [start, end] = [period.start, period.end].map(|time| programme.zone.local(time).0);
        let title = match (activity.is_block(), activity.parent) {
            (true, _) => format!("[{}]", programme.title(key)),
            (_, Some(_)) => format!(">{}", activity.title),
            _ => activity.title.clone(),
        };
        format!("{}-{} {title}", start.strftime("%dT%H:%M"), end.strftime("%H:%M"))
    };
    entries.into_iter().map(line).collect()
}
