//! Taking back a change of tags, and the tags that it made.

use futures::future::try_join_all;
use indico_model::ids::{EventId, RegistrationFormId, RegistrationId};
use indico_model::{Changes, Error, Result};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{ASSIGN, COLOUR, LIST, Tag, assign, has, is_same, list};
use crate::html::is_same_title;
use crate::http::{Route, Verb, Writer, confirm};
use crate::registration::{Registration, RegistrationForm, forms, listing};
use crate::reminders;
use crate::undo::{Record, Reversal, Undoing, added_under, as_conflict, changed_since};

const DELETE: Route = Route::new(Verb::Post, "event/{event}/manage/registration/tags/{tag}/delete");

#[derive(Serialize, Deserialize)]
pub struct Tagged {
    pub(super) event: EventId,
    pub(super) form: RegistrationFormId,
    pub(super) tags: Vec<TagChange>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct TagChange {
    pub tag: u32,
    pub title: String,
    /// Otherwise it was removed.
    pub was_added: bool,
    pub registrations: Vec<RegistrationId>,
}

impl Record for Tagged {
    const KIND: &'static str = "registrations_tagged";
    const ROUTES: Route = ASSIGN;

    async fn reverse(self, undoing: &Undoing) -> Result<Reversal> {
        let regform = RegistrationForm::new(&undoing.client, self.event, self.form)?;
        let (tags, everyone) = tokio::try_join!(list(&regform), regform.list())?;
        let (mut shown, mut steps) = (Vec::new(), Vec::new());
        for TagChange { tag, title, was_added, registrations } in self.tags {
            let tag = match tags.iter().find(|known| known.id == tag) {
                Some(tag) => tag.clone(),
                None if was_added => continue,
                None => return Err(Error::conflict(format!("The tag {title:?} has been deleted since."))),
            };
            let is_due =
                |person: &&Registration| registrations.contains(&person.id) && has(person, &tag.title) == was_added;
            let mut ids: Vec<_> = everyone.iter().filter(is_due).map(|person| person.id).collect();
            ids.sort();
            if !ids.is_empty() {
                let [from, to] = if was_added { [&ids[..], &[]] } else { [&[], &ids[..]] };
                let mut changes = Changes::default();
                changes.note(&format!("tagged {}", tag.title), from, to);
                shown.push((format!("registrations of form {}", regform.id), changes));
                steps.push((ids, [tag], was_added));
            }
        }
        if steps.is_empty() {
            return Ok(Reversal::default());
        }
        Ok(Reversal::new(shown, async move |writer| {
            for (ids, tag, was_added) in steps {
                let [add, remove] = if was_added { [&[], &tag[..]] } else { [&tag[..], &[]] };
                assign(&writer, &regform, &ids, add, remove).await?;
            }
            Ok(())
        }))
    }
}

#[derive(Serialize, Deserialize)]
pub struct TagCreated {
    pub(super) event: EventId,
    pub(super) form: RegistrationFormId,
    pub(super) title: String,
    pub(super) highest_tag_before: u32,
    pub(super) tag: Option<u32>,
}

impl Record for TagCreated {
    const KIND: &'static str = "registration_tag_created";
    const ROUTES: Route = Route::group(&[DELETE, LIST, forms::LIST, listing::LIST, reminders::FILTERS]);

    async fn reverse(self, undoing: &Undoing) -> Result<Reversal> {
        let regform = RegistrationForm::new(&undoing.client, self.event, self.form)?;
        let looks_ours = |tag: &Tag| tag.id > self.highest_tag_before && is_same(&tag.title, &self.title);
        let is_ours = |tag: &Tag| self.tag.map_or_else(|| looks_ours(tag), |id| id == tag.id);
        let Some(tag) = list(&regform).await?.into_iter().find(is_ours) else { return Ok(Reversal::default()) };
        let thing = format!("the tag {:?}", self.title);
        if !is_same_title(&tag.title, &self.title) {
            return Err(changed_since(thing, "title", tag.title));
        }
        if tag.colour != COLOUR {
            return Err(changed_since(thing, "colour", tag.colour));
        }
        added_under(&thing, later_uses(undoing, self.event, &tag).await.map_err(|error| as_conflict(&thing, error))?)?;
        let removal = vec![(thing, Changes::removing(json!({"title": tag.title})))];
        Ok(Reversal::new(removal, async move |writer| delete(&writer, &regform, &tag).await))
    }
}

/// A reminder that loses its only tag goes to everyone.
async fn later_uses(undoing: &Undoing, event: EventId, tag: &Tag) -> Result<Vec<String>> {
    let client = &undoing.client;
    let (forms, reminders) =
        tokio::try_join!(forms::list(client, event), reminders::limited_to_tag(client, event, tag.id))?;
    let regforms =
        forms.iter().map(|form| RegistrationForm::new(client, event, form.id)).collect::<Result<Vec<_>>>()?;
    let everyone = try_join_all(regforms.iter().map(RegistrationForm::list).collect::<Vec<_>>()).await?;
    let changes = undoing.records::<Tagged>()?.into_iter().flat_map(|tagged| tagged.tags);
    let ours: Vec<_> = changes.filter(|change| change.tag == tag.id).flat_map(|change| change.registrations).collect();
    let others = everyone.iter().flatten().filter(|person| has(person, &tag.title) && !ours.contains(&person.id));
    Ok(others.map(Registration::in_words).chain(reminders).collect())
}

async fn delete(writer: &Writer, regform: &RegistrationForm, tag: &Tag) -> Result<()> {
    let target = DELETE.at(&[&regform.event, &tag.id.to_string()]);
    let sent = writer.write(target, format!("deleting the tag {:?}", tag.title)).expect_redirect().done().await;
    confirm(sent, async { Ok(list(regform).await?.iter().all(|left| left.id != tag.id).then_some(())) }).await
}
