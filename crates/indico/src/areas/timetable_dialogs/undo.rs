//! What an entry's form held: to take an edit back, and to tell that a new block or break is as it was made.

use std::collections::BTreeSet;

use indico_model::ids::{EntryId, EventId};
use indico_model::{Error, Result};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::Dialogs;
use super::forms::{CONVENERS, EDIT, EDIT_ENTRY, view};
use crate::form::{FieldEdits, Fields, Form};
use crate::http::{Client, Route, Writer};
use crate::people::{self, ListEdits, ListedPerson};
use crate::timetable::{self, Timetable};
use crate::undo::{Record, Reversal, Undoing, changed_since};

/// Of a block or a break.
#[derive(Clone, Serialize, Deserialize)]
pub struct EntryEdited {
    pub(super) event: EventId,
    pub entry: EntryId,
    pub(super) fields: FieldEdits,
    pub(super) people: ListEdits,
}

impl Record for EntryEdited {
    const KIND: &'static str = "entry_edited";
    const ROUTES: Route = Route::group(&[EDIT_ENTRY, timetable::READ, people::RESTORE]);

    async fn reverse(self, undoing: &Undoing) -> Result<Reversal> {
        let (event, id) = (self.event, self.entry);
        let entries = Timetable::read(&undoing.client, event).await?.entries;
        let entry = entries.iter().find(|entry| entry.id == id);
        let entry = entry.ok_or_else(|| Error::not_found(format!("Event {event} has no entry {id}.")))?;
        let dialogs = Dialogs { event, session: entry.session_id() };
        self.reversal(&undoing.client, dialogs, entry.shown_title(), &entry.description).await
    }
}

impl EntryEdited {
    /// For a caller who has read the timetable, and so has the entry's `title` and `description`. The form has the
    /// entry's times too, so nothing may move it before this is applied.
    pub async fn reversal(
        &self,
        client: &Client,
        dialogs: Dialogs,
        title: &str,
        description: &str,
    ) -> Result<Reversal> {
        let mut form = Form::load(client, dialogs.target(EDIT, Some(&self.entry))).await?;
        form.keep_indent(description);
        let thing = format!("entry {} {title:?}", self.entry);
        let restore = |form: &mut Fields| self.fields.restore(form, &thing, view);
        Ok(self.people.reversal(client, self.event, form, CONVENERS, (thing.clone(), view), restore).await?.reversal)
    }
}

/// All that the form of a block or break says besides its times. It is a part of stored records.
#[derive(Clone, Serialize, Deserialize)]
pub struct EntryValues {
    fields: Map<String, Value>,
    conveners: Vec<ListedPerson>,
}

/// The event persons that were made for new blocks.
#[derive(Default)]
pub struct NewConveners(BTreeSet<u64>);

impl EntryValues {
    /// The same for a form that is sent as for one that is loaded afterwards.
    pub(super) fn of(form: &Fields) -> Result<Self> {
        let text = |text: &str| json!(text.trim().replace("\r\n", "\n"));
        let place = form.place_of_its_own()?.map(|it| [it.venue_name, it.room_name, it.address]);
        let place = place.map(|parts| parts.map(|part| text(&part.unwrap_or_default()))).unwrap_or_default();
        let place = ["venue_name", "room_name", "address"].into_iter().zip(place);
        let texts = ["title", "description", "code"].map(|name| (name, text(form.text(name))));
        let fields = texts.into_iter().chain(place).chain([("colors", form.json("colors")?)]);
        let fields = fields.map(|(name, value)| (name.to_owned(), value)).collect();
        Ok(Self { fields, conveners: ListedPerson::all_in(form, CONVENERS.0)? })
    }

    pub async fn require_unchanged(
        &self,
        client: &Client,
        dialogs: Dialogs,
        entry: EntryId,
        thing: &str,
    ) -> Result<NewConveners> {
        let now = Self::of(&*Form::load(client, dialogs.target(EDIT, Some(&entry))).await?)?;
        let changed = now.fields.iter().filter(|(name, value)| self.fields.get(*name) != Some(value));
        // A place that becomes the entry's own changes in all its parts, of which one may tell more than the others.
        if let Some((name, value)) = changed.min_by_key(|(name, value)| (*value == "", *name != "room_name")) {
            return Err(changed_since(thing, name, value));
        }
        if !people::is_as_made(&self.conveners, &now.conveners, ListedPerson::clone) {
            return Err(changed_since(thing, "persons", Vec::from_iter(now.conveners.iter().map(ListedPerson::name))));
        }
        Ok(NewConveners(people::new_person_ids(&self.conveners, &now.conveners).collect()))
    }
}

impl FromIterator<Self> for NewConveners {
    fn from_iter<I: IntoIterator<Item = Self>>(all: I) -> Self {
        Self(all.into_iter().flat_map(|Self(persons)| persons).collect())
    }
}

impl NewConveners {
    /// Deletes those who are on no list any more.
    pub async fn forget(self, writer: &Writer, event: EventId) {
        people::forget(writer, event, self.0).await;
    }
}
