//! Whether an event is as it was made. What can be read is compared, and the log answers for the rest.

use std::collections::BTreeMap;

use indico::contributions::types;
use indico::events::log::LogEntry;
use indico::events::traces::{self, Belonging, digest};
use indico::events::{self, Event};
use indico::timetable::{self, Timetable};
use indico::undo::{added_under, changed_since};
use indico::{Client, Route};
use indico_model::ids::EventId;
use indico_model::time::SignedDuration;
use indico_model::{Code, Error, Result};
use serde_json::{Value, json};
use tokio::sync::OnceCell;

use super::held::{self, held_by};
use super::undo::{EventsCreated, MadeEvent};

/// What noting a new event takes.
pub const NOTE: Route = Route::group(&[events::READ, events::log::READ, timetable::READ]);
pub(super) const CHECK: Route = Route::group(&[NOTE, held::READ, types::LIST]);

/// The modules of the log whose things are all read, with how an entry about such a thing begins.
const READ_MODULES: &[(&str, &str)] = &[
    ("Abstracts", "Call for "),
    ("Contributions", "Contribution "),
    ("Materials", ""),
    ("Minutes", ""),
    ("Papers", "Call for "),
    ("Registration", ""),
    ("Reminder", ""),
    ("Room Booking", ""),
    ("Sessions", "Session "),
    ("Subcontributions", ""),
    ("Surveys", ""),
    ("Timetable", ""),
    ("Tracks", "Track "),
];
/// Those that a copy's digests answer for. The copy holds what they have, so the original is not asked.
const PROGRAMME: &[&str] = &["Contributions", "Minutes", "Sessions", "Subcontributions", "Timetable"];
/// What a call does to its new event, and how soon. A record without a mark in the log has nothing better.
const FINISHING: (&[&str], SignedDuration) = (
    &["Abstracts", "Category", "Contributions", "Event", "Protection", "Sessions", "Timetable"],
    SignedDuration::from_mins(1),
);

fn fields(event: &Event) -> [(&'static str, Value); 10] {
    let dates = event.dates();
    [
        ("title", json!(event.title)),
        ("event_type", json!(event.kind)),
        ("category_id", json!(event.category.as_ref().map(|(id, _)| id))),
        ("start", json!(dates.start)),
        ("end", json!(dates.end)),
        ("timezone", json!(dates.timezone)),
        ("description", json!(event.description_html)),
        ("place", json!(event.place)),
        ("persons", event.chairs.iter().map(|it| json!([it.name(), it.email, it.affiliation])).collect()),
        ("keywords", json!(event.keywords)),
    ]
}

pub(super) fn field_digests(event: &Event) -> BTreeMap<String, String> {
    fields(event).into_iter().map(|(name, value)| (name.to_owned(), digest(&value))).collect()
}

/// They are the same for copies on other days.
pub(super) async fn programme_digests(client: &Client, event: EventId) -> Result<[String; 2]> {
    let (contents, Timetable { zone, entries, .. }) =
        tokio::try_join!(traces::programme_digest(client, event), Timetable::read(client, event))?;
    let first_day = entries.first().map(|entry| zone.local(entry.start).date());
    let slot = |entry: &timetable::Entry| {
        let start = zone.local(entry.start).0;
        json!({
            "day": first_day.map(|first| start.date().duration_since(first).as_hours()),
            "time": start.time(),
            "minutes": entry.end.duration_since(entry.start).as_mins(),
            "texts": [&entry.title, &entry.venue, &entry.room, &entry.description],
        })
    };
    Ok([contents, digest(&entries.iter().map(slot).collect())])
}

pub(super) struct Inspection<'a> {
    client: &'a Client,
    record: &'a EventsCreated,
    of_original: OnceCell<Vec<Belonging>>,
}

impl<'a> Inspection<'a> {
    pub fn new(client: &'a Client, record: &'a EventsCreated) -> Self {
        Self { client, record, of_original: OnceCell::new() }
    }

    pub async fn require_untouched(&self, event: &Event, made: &MadeEvent) -> Result<()> {
        let thing = format!("event {} {:?}", event.id, event.title);
        let is_changed = |(name, now): &(&str, Value)| made.fields.get(*name).is_some_and(|left| *left != digest(now));
        if let Some((name, now)) = fields(event).into_iter().find(is_changed) {
            return Err(changed_since(thing, name, now));
        }
        let (log, held) = tokio::try_join!(traces::whole_log(self.client, event.id), held_by(self.client, event.id))?;
        let Some((creation, log)) = log.split_first() else {
            return Err(Error::conflict(format!("The log of {thing} is empty, so later work cannot be ruled out.")));
        };
        let mut added = self.beyond_the_original(&held).await?;
        added.retain(|it| !is_given_with_the_event(it, event, creation));
        let mut added: Vec<_> = added.into_iter().map(|it| it.words.clone()).collect();
        added.sort();
        added.dedup();
        added_under(&thing, added)?;
        if let Some(left) = &self.record.programme
            && *left != programme_digests(self.client, event.id).await?
        {
            return Err(Error::conflict(format!(
                "The programme, minutes or material of {thing} have been changed since."
            )));
        }
        let has_first_types = log.iter().any(edits_a_type) && self.has_only_copied_types(event.id).await?;
        self.later_work(creation, log, &held, has_first_types).map_or(Ok(()), |entry| {
            let by = entry.user().map(|user| format!(", by {user}")).unwrap_or_default();
            Err(Error::conflict(format!("The log of {thing} shows later work: {:?}{by}.", entry.description)))
        })
    }

    async fn beyond_the_original<'b>(&self, held: &'b [Belonging]) -> Result<Vec<&'b Belonging>> {
        let Some(original) = self.record.original else { return Ok(held.iter().collect()) };
        let of_original = self.of_original.get_or_try_init(|| held_by(self.client, original)).await;
        let of_original = of_original.map_err(|error| match error.code {
            Code::NotFound => Error::conflict(format!("The original, event {original}, has been deleted since.")),
            _ => error,
        })?;
        let mut unmatched: Vec<_> = of_original.iter().filter(|it| it.content.is_some()).collect();
        let mut is_copied = |it: &Belonging| {
            unmatched.iter().position(|known| *known == it).map(|at| unmatched.swap_remove(at)).is_some()
        };
        Ok(held.iter().filter(|it| !PROGRAMME.contains(&it.module) && !is_copied(it)).collect())
    }

    async fn has_only_copied_types(&self, event: EventId) -> Result<bool> {
        let of_original = match self.record.original {
            Some(original) => types::list(self.client, original).await?,
            None => Vec::new(),
        };
        let own = types::list(self.client, event).await?;
        Ok(own.iter().all(|it| of_original.iter().any(|known| known.cells == it.cells)))
    }

    /// What the creator did and took back is none. Indico names nobody for some of what a token does.
    fn later_work<'b>(
        &self,
        creation: &LogEntry,
        log: &'b [LogEntry],
        held: &[Belonging],
        has_first_types: bool,
    ) -> Option<&'b LogEntry> {
        if let Some(foreign) = log.iter().rfind(|entry| entry.user().is_some_and(|user| Some(user) != creation.user()))
        {
            return Some(foreign);
        }
        let is_of_the_call = |entry: &LogEntry| match self.record.log_mark {
            Some(mark) => entry.id <= mark,
            None => FINISHING.0.contains(&&*entry.module) && entry.time.duration_since(creation.time) <= FINISHING.1,
        };
        let is_answered_for = |entry: &LogEntry| {
            let module = entry.module.as_str();
            let is_read =
                READ_MODULES.iter().any(|(known, start)| *known == module && entry.description.starts_with(start));
            let is_compared = is_read && self.record.programme.is_some();
            // The minutes and material of a programme are not among what is held.
            let may_hold = |it: &Belonging| match module {
                "Materials" | "Minutes" | "Subcontributions" => it.module == module || PROGRAMME.contains(&it.module),
                _ => it.module == module,
            };
            match module {
                "Protection" => entry.description.starts_with("ACL entry changed"),
                _ if edits_a_type(entry) => has_first_types,
                _ if is_read && !held.iter().any(may_hold) => true,
                "Minutes" | "Timetable" => is_compared,
                "Materials" | "Sessions" | "Subcontributions" => is_compared && entry.kind == "change",
                _ => false,
            }
        };
        let open: Vec<_> = log.iter().filter(|entry| !is_of_the_call(entry) && !is_answered_for(entry)).collect();
        traces::uncancelled(&open)
    }
}

/// Such an entry has no values, so it cannot show that an edit was taken back.
fn edits_a_type(entry: &LogEntry) -> bool {
    entry.module == "Contributions" && entry.description.starts_with("Updated type: ")
}

/// The creator manages an event, and its chairs may submit to it.
fn is_given_with_the_event(thing: &Belonging, event: &Event, creation: &LogEntry) -> bool {
    let is_of_a_chair = event.chairs.iter().any(|chair| chair.email.is_some() && chair.email == thing.content);
    let is_creators = creation.user().is_some_and(|name| thing.words == format!("manage for {name} on it"));
    is_creators || (is_of_a_chair && thing.words.starts_with("submit for ") && thing.words.ends_with(" on it"))
}
