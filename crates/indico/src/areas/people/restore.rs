//! What a save changed in a list of people, and putting that back person by person.

use std::collections::BTreeSet;

use futures::future::try_join_all;
use indico_model::ids::EventId;
use indico_model::people::PeopleEdit;
use indico_model::{Error, Result};
use serde::{Deserialize, Serialize};

use super::listed::{AFFILIATION_ID, ListedPerson, ORDER};
use super::lookup::Lookup;
use super::person_link::{ListKind, PersonLink};
use super::{Directory, LOOK_UP, Rules, unused};
use crate::form::{FieldEdits, Fields, Form, View};
use crate::http::{Client, Route};
use crate::undo::{Reversal, changed_since};

pub const RESTORE: Route = Route::group(&[LOOK_UP, super::EVENT_PERSONS, unused::FORGET]);

/// The entries that a save added, changed or removed. It is a part of stored records.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct ListEdits(Vec<EntryEdit>);

#[derive(Debug, Clone, Serialize, Deserialize)]
struct EntryEdit {
    before: Option<ListedPerson>,
    written: Option<ListedPerson>,
    /// Whether the save made the event person too.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    is_new_person: bool,
}

/// What a record of a save has to know of the list that is sent.
pub(crate) struct ListRecorder {
    pub(super) field: &'static str,
    pub(super) rules: Rules,
    /// Those whom the event does not have yet.
    pub(super) strangers: Vec<ListedPerson>,
}

impl ListRecorder {
    pub(super) fn plain(field: &'static str) -> Self {
        Self { field, rules: Rules::default(), strangers: Vec::new() }
    }

    /// Takes the list out of a form's edits.
    pub fn take(&self, fields: &mut FieldEdits) -> ListEdits {
        let Some(edit) = fields.take(self.field) else { return ListEdits::default() };
        let [mut before, written] = [edit.before, edit.written].map(|values| {
            let links = values.first().and_then(|json| serde_json::from_str::<Vec<PersonLink>>(json).ok());
            links.iter().flatten().map(|link| ListedPerson::of(link, &self.rules)).collect::<Vec<_>>()
        });
        let mut edits = Vec::new();
        for written in written {
            let old = position(&before, &written).map(|at| before.remove(at));
            if old.as_ref().is_none_or(|old| old.values != written.values) {
                let is_new_person = old.is_none() && position(&self.strangers, &written).is_some();
                edits.push(EntryEdit { before: old, written: Some(written), is_new_person });
            }
        }
        edits.extend(before.into_iter().map(|old| EntryEdit {
            before: Some(old),
            written: None,
            is_new_person: false,
        }));
        ListEdits(edits)
    }
}

fn position(list: &[ListedPerson], wanted: &ListedPerson) -> Option<usize> {
    list.iter().position(|listed| listed.is_same_person(wanted))
}

pub(crate) struct Restored {
    pub reversal: Reversal,
    /// Those who get the submission right back, and with it access.
    pub regaining: Vec<String>,
}

/// The present list with our edits taken back.
#[derive(Default)]
struct MergedList {
    /// By the position in the present list. `None` is someone who leaves it.
    changed: Vec<(usize, Option<ListedPerson>)>,
    returning: Vec<ListedPerson>,
    new_persons: BTreeSet<u64>,
}

impl ListEdits {
    pub(super) fn newcomers(&self) -> impl Iterator<Item = &ListedPerson> {
        self.0.iter().filter(|edit| edit.before.is_none()).filter_map(|edit| edit.written.as_ref())
    }

    pub(crate) fn leavers(&self) -> impl Iterator<Item = &ListedPerson> {
        self.0.iter().filter(|edit| edit.written.is_none()).filter_map(|edit| edit.before.as_ref())
    }

    /// The reversal that saves a fresh form with these edits taken back, once `restore` has set its other fields.
    pub(crate) async fn reversal(
        &self,
        client: &Client,
        event: EventId,
        form: Form,
        (field, kind): (&'static str, ListKind),
        (thing, view): (String, View),
        restore: impl FnOnce(&mut Fields) -> Result<()>,
    ) -> Result<Restored> {
        let (directory, rules) = (Directory::new(event), Rules::of(&form, field));
        let (old, now) = (form.json::<Vec<PersonLink>>(field)?, ListedPerson::all_in(&form, field)?);
        let conflict = || changed_since(&thing, "persons", super::described(&form, field, kind).unwrap_or_default());
        let MergedList { changed, returning, new_persons } =
            self.merge(&now, &rules).map_err(|name| conflict().and(format_args!("That concerns {name}.")))?;

        let staying = changed.iter().filter_map(|(at, listed)| listed.as_ref().zip(now.get(*at)));
        let regaining = staying.filter(|(_, now)| !now.may_submit()).map(|(listed, _)| listed).chain(&returning);
        let regaining = regaining.filter(|listed| listed.may_submit()).map(ListedPerson::name).collect();

        let lookup = directory.lookup(client, &rules);
        let mut links = Vec::new();
        for (at, mut link) in old.iter().cloned().enumerate() {
            match changed.iter().find(|(other, _)| *other == at) {
                Some((_, None)) => continue,
                Some((_, Some(listed))) => listed.put_into(&mut link),
                None => {}
            }
            links.push(link);
        }
        links.extend(entries_of(&lookup, event, &returning).await?);
        let edited = directory.conform(&lookup, &old, links, kind, &PeopleEdit::default()).await?;
        let list = directory.settle(field, kind, &rules, edited);
        let saving = form.reversal(thing, view, |form| restore(form).and_then(|()| list.put(form)))?;
        if saving.is_empty() {
            return Ok(Restored { reversal: saving, regaining });
        }
        let reversal = Reversal::new(saving.changes.clone(), async move |writer| {
            saving.apply(&writer).await?;
            unused::forget(&writer, event, new_persons).await;
            Ok(())
        });
        Ok(Restored { reversal, regaining })
    }

    /// Fails with the name of someone whose entry is neither as we found it nor as we left it.
    fn merge(&self, now: &[ListedPerson], rules: &Rules) -> Result<MergedList, String> {
        let is_alike = |one: &ListedPerson, other: &ListedPerson| one.differences(other).next().is_none();
        let has_our_order = self.has_our_order(now);
        let mut merged = MergedList::default();
        for EntryEdit { before, written, is_new_person } in &self.0 {
            let Some(who) = written.as_ref().or(before.as_ref()) else { continue };
            let present = position(now, who).and_then(|at| Some((at, now.get(at)?)));
            match (before, written, present) {
                (None, _, None) => {}
                (None, Some(written), Some((at, now))) if is_alike(written, now) => {
                    merged.changed.push((at, None));
                    merged.new_persons.extend(now.person_id.filter(|_| *is_new_person));
                }
                (Some(before), None, None) => merged.returning.push(before.clone()),
                (Some(before), None, Some((_, now))) if is_alike(before, now) || rules.only_known_people => {}
                (Some(before), Some(written), Some((at, now))) => {
                    let entry = restored(before, written, now, has_our_order, rules).ok_or_else(|| who.name())?;
                    merged.changed.extend((entry != *now).then_some((at, Some(entry))));
                }
                _ => return Err(who.name()),
            }
        }
        Ok(merged)
    }

    /// A browser numbers a sorted list afresh at every save, so only the sequence counts.
    fn has_our_order(&self, now: &[ListedPerson]) -> bool {
        let mut written: Vec<_> = self.0.iter().filter_map(|edit| edit.written.as_ref()).collect();
        written.sort_by_key(|listed| listed.order());
        written.into_iter().filter_map(|listed| position(now, listed)).is_sorted()
    }
}

/// An entry with each value back that we changed. `None` if one of those has been changed again.
fn restored(
    before: &ListedPerson,
    written: &ListedPerson,
    now: &ListedPerson,
    has_our_order: bool,
    rules: &Rules,
) -> Option<ListedPerson> {
    let mut entry = now.clone();
    let is_refused = rules.only_predefined_affiliations && has_free_affiliation(before);
    for key in before.differences(written).filter(|key| !(is_refused && key.starts_with("affiliation"))) {
        [before, written].iter().find(|known| known.values.get(key) == now.values.get(key))?;
        entry.adopt(key, before);
    }
    if before.order() != written.order() {
        (has_our_order || [before.order(), written.order()].contains(&now.order())).then_some(())?;
        entry.adopt(ORDER, before);
    }
    Some(entry)
}

fn has_free_affiliation(listed: &ListedPerson) -> bool {
    !listed.text("affiliation").is_empty() && !listed.values.contains_key(AFFILIATION_ID)
}

/// Entries for people who come back. Each is sent as the event has them now: an old id may be gone, and an old email
/// would become theirs again throughout the event.
async fn entries_of(lookup: &Lookup<'_>, event: EventId, returning: &[ListedPerson]) -> Result<Vec<PersonLink>> {
    let everyone = match returning.iter().any(|listed| listed.email.is_empty()) {
        true => unused::all(lookup.client, event).await?,
        false => None,
    };
    let entry = async |listed: &ListedPerson| {
        let by_id = |email: &str| {
            let mut link = PersonLink::default();
            link.put("type", "event_person");
            link.put("person_id", listed.person_id);
            link.put("email", email);
            link
        };
        let known = match (listed.email.as_str(), &everyone) {
            ("", Some(all)) => all.iter().find(|(id, _)| Some(*id) == listed.person_id).map(|(_, email)| by_id(email)),
            ("", None) => Some(by_id("")),
            (email, _) => lookup.holder(event, email).await?.or(lookup.rules.only_known_people.then(|| by_id(email))),
        };
        let mut link = known.unwrap_or_default();
        if link.is_typed_in() {
            link.put("email", listed.email.as_str());
        }
        listed.put_into(&mut link);
        Ok::<_, Error>(link)
    };
    try_join_all(returning.iter().map(entry).collect::<Vec<_>>()).await
}
