//! When something opens and closes, as a write changed it, and the dialog in which that is put back.

use indico_model::time::{Timestamp, Zone};
use indico_model::{Changes, Error, Result};
use serde::{Deserialize, Serialize};

use super::Form;
use crate::html::json_after;
use crate::http::{Client, Target, Writer};
use crate::undo::{changed_since, is_about};

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Dates {
    pub start: Option<Timestamp>,
    pub end: Option<Timestamp>,
}

impl Dates {
    pub fn instants(self) -> impl Iterator<Item = Timestamp> {
        self.start.into_iter().chain(self.end)
    }

    pub fn changes_to(self, other: Self, zone: &Zone) -> Changes {
        let (local, mut changes) = (|time: Option<Timestamp>| time.map(|time| zone.local(time)), Changes::default());
        changes.note("start", local(self.start), local(other.start));
        changes.note("end", local(self.end), local(other.end));
        changes
    }

    /// The time to come in which it is open.
    fn still_open(self, now: Timestamp) -> Option<(Timestamp, Timestamp)> {
        Some((self.start?.max(now), self.end.unwrap_or(Timestamp::MAX))).filter(|(from, to)| from < to)
    }

    /// Says when, if it would be open at a time to come at which it is not with the `present` dates.
    pub fn opening_beyond(self, present: Self, zone: &Zone) -> Option<String> {
        let now = Timestamp::now();
        let (from, to) = self.still_open(now)?;
        if present.still_open(now).is_some_and(|(start, end)| start <= from && to <= end) {
            return None;
        }
        let from = if from == now { "now".to_owned() } else { zone.local(from).to_string() };
        Some(self.end.map_or_else(|| format!("from {from} on"), |end| format!("from {from} until {}", zone.local(end))))
    }
}

/// It is a part of stored records.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct DatesEdit {
    pub before: Dates,
    pub written: Dates,
    /// Whether `written` was read back. Otherwise Indico may have taken the time from its own clock.
    pub is_confirmed: bool,
}

impl DatesEdit {
    /// The `present` dates without this edit.
    pub fn taken_from(self, present: Dates, thing: &str, zone: &Zone) -> Result<Dates> {
        let restored = |field, of: fn(Dates) -> Option<Timestamp>| {
            let [before, written, now] = [self.before, self.written, present].map(of);
            // A dialog that is saved for another date's sake may drop the seconds.
            let is_now = |time: Option<Timestamp>| time.map(minute_of) == now.map(minute_of);
            let is_about_ours = !self.is_confirmed && written.zip(now).is_some_and(|(ours, now)| is_about(ours, now));
            match () {
                () if before == written => Ok(now),
                () if is_now(written) || is_about_ours => Ok(before),
                () if is_now(before) => Ok(now),
                () => Err(changed_since(thing, field, now.map(|time| zone.local(time)))),
            }
        };
        Ok(Dates { start: restored("start", |dates| dates.start)?, end: restored("end", |dates| dates.end)? })
    }

    /// For something new, which had no dates until this edit if there was one.
    pub fn require_no_other(edit: Option<Self>, present: Dates, thing: &str, zone: &Zone) -> Result<()> {
        let Dates { start, end } = edit.unwrap_or_default().taken_from(present, thing, zone)?;
        match [("start", start), ("end", end)].into_iter().find_map(|(field, time)| Some((field, time?))) {
            Some((field, time)) => Err(changed_since(thing, field, zone.local(time))),
            None => Ok(()),
        }
    }
}

fn minute_of(time: Timestamp) -> i64 {
    time.as_second().div_euclid(60)
}

/// A dialog with `start_dt` and `end_dt`.
pub(crate) struct ScheduleDialog {
    pub form: Form,
    pub zone: Zone,
}

impl ScheduleDialog {
    pub async fn load(client: &Client, target: Target) -> Result<Self> {
        let (form, page) = Form::load_with_markup(client, target).await?;
        let zone: String = json_after(&page, "timezone:")
            .ok_or_else(|| Error::unsupported("This Indico's dialog for dates does not name its timezone."))?;
        Ok(Self { form, zone: Zone::named_by_site(&zone) })
    }

    /// Old releases show them only to the minute.
    pub fn dates(&self) -> Dates {
        let [start, end] = ["start_dt", "end_dt"].map(|name| self.form.time(name).map(|time| self.zone.stored(time)));
        Dates { start, end }
    }

    /// Refuses dates that Indico would, which a later change of the other one can bring about.
    pub fn fill(&mut self, dates: Dates, thing: &str) -> Result<()> {
        let [start, end] = [dates.start, dates.end].map(|time| time.map(|time| self.zone.local(time)));
        if let Some((start, end)) = start.zip(end).filter(|(start, end)| end < start) {
            return Err(Error::conflict(format!("With its old dates, {thing} would close at {end}, before {start}.")));
        }
        for (name, time) in [("start_dt", start), ("end_dt", end)] {
            // Indico's own buttons store fractions of a second.
            let exact = time.map(|time| {
                let [date, _] = time.for_forms();
                [date, time.0.time().to_string()]
            });
            self.form.restate(name, exact.unwrap_or_default().into());
        }
        Ok(())
    }

    pub async fn submit(&mut self, writer: &Writer, thing: &str) -> Result<()> {
        self.form.submit_for_redirect(writer, format!("restoring the dates of {thing}")).await.map(drop)
    }
}
