//! The labels that managers put on registrations. They belong to the event, not to one form.

mod undo;

use indico_model::ids::RegistrationId;
use indico_model::text::{fold, pick};
use indico_model::{Changes, Result, Title};
use scraper::ElementRef;
use serde_json::json;

pub use undo::{TagCreated, Tagged};

use self::undo::TagChange;
use super::{Registration, RegistrationForm, listing};
use crate::form::Form;
use crate::html::{first, numbers_after, select, text_of};
use crate::http::{Route, Verb, Writer, confirm};

const LIST: Route = Route::get("event/{event}/manage/registration/tags");
const CREATE: Route = Route::form("event/{event}/manage/registration/tags/add", &["title", "color"]);
pub const ASSIGN: Route =
    Route::new(Verb::Post, "event/{event}/api/registration/{form}/tags/assign").also(&[LIST, CREATE, listing::LIST]);

const COLOUR: &str = "blue";

#[derive(Debug, Clone)]
pub struct Tag {
    id: u32,
    title: String,
    colour: String,
}

/// Adding and removing tags, which leaves people's other tags.
pub struct TagUpdate {
    regform: RegistrationForm,
    add: Vec<Tag>,
    remove: Vec<Tag>,
    highest_id: u32,
    /// Those to add that the event does not have yet.
    pub new_tags: Vec<Title>,
    /// Those whose tags change, as they are and as they will be.
    pub before: Vec<Registration>,
    pub after: Vec<Registration>,
}

pub async fn list(regform: &RegistrationForm) -> Result<Vec<Tag>> {
    let page = regform.client.read(LIST.at(&[&regform.event])).document().await?;
    let tag = |row: ElementRef| {
        let id = numbers_after(first(row, "[data-href]")?.attr("data-href")?, "/tags/").next()?;
        let label = first(row, ".label")?;
        let colour = label.attr("class")?.split_whitespace().next_back()?.to_owned();
        Some(Tag { id, title: text_of(label), colour })
    };
    Ok(select(page.root_element(), ".registration-tags li").into_iter().filter_map(tag).collect())
}

impl TagUpdate {
    /// `known` are the event's tags.
    pub fn new(
        regform: RegistrationForm,
        known: &[Tag],
        people: Vec<Registration>,
        add: &[Title],
        remove: &[Title],
    ) -> Result<Self> {
        let find = |title: &Title| pick(known, title, |tag| vec![&tag.title]).cloned();
        let remove = remove.iter().map(find).collect::<Result<Vec<_>>>().map_err(|error| error.about("remove"))?;
        let (existing, mut new_tags): (Vec<_>, Vec<_>) =
            add.iter().cloned().partition(|title| known.iter().any(|tag| is_same(&tag.title, title)));
        let add = existing.iter().map(find).collect::<Result<Vec<_>>>()?;
        let added: Vec<_> = add.iter().map(|tag| &*tag.title).chain(new_tags.iter().map(|title| &**title)).collect();
        let retagged = |before: Registration| {
            let mut after = before.clone();
            after.tags.retain(|title| !remove.iter().any(|tag| is_same(&tag.title, title)));
            after.tags.extend(added.iter().filter(|title| !has(&before, title)).map(ToString::to_string));
            (after.tags != before.tags).then_some((before, after))
        };
        let (before, after): (Vec<_>, Vec<_>) = people.into_iter().filter_map(retagged).unzip();
        new_tags.retain(|_| !after.is_empty());
        let highest_id = known.iter().map(|tag| tag.id).max().unwrap_or_default();
        Ok(Self { regform, add, remove, highest_id, new_tags, before, after })
    }

    /// For each tag that is added or removed, the ids of those in `before` who have it.
    pub fn changes(&self) -> Changes {
        let existing = self.add.iter().chain(&self.remove).map(|tag| &*tag.title);
        let mut changes = Changes::default();
        for title in existing.chain(self.new_tags.iter().map(|title| &**title)) {
            let holders = |people: &[Registration]| -> Vec<_> {
                people.iter().filter(|person| has(person, title)).map(|person| person.id).collect()
            };
            changes.note(&format!("tagged {title}"), holders(&self.before), holders(&self.after));
        }
        changes
    }

    /// Afterwards, `after` is what Indico has stored.
    pub async fn save(&mut self, writer: &Writer) -> Result<()> {
        if self.after.is_empty() {
            return Ok(());
        }
        let (regform, mut add) = (&self.regform, self.add.clone());
        for title in &self.new_tags {
            add.push(create(writer, regform, title, self.highest_id).await?);
        }
        let change = |(tag, was_added): (&Tag, bool)| {
            let affected = self.before.iter().filter(|person| has(person, &tag.title) != was_added);
            let registrations = affected.map(|person| person.id).collect();
            TagChange { tag: tag.id, title: tag.title.clone(), was_added, registrations }
        };
        let tags = add.iter().map(|tag| (tag, true)).chain(self.remove.iter().map(|tag| (tag, false))).map(change);
        let tags = tags.filter(|change| !change.registrations.is_empty()).collect();
        let writer = &writer.recording(&Tagged { event: regform.event, form: regform.id, tags });
        let ids: Vec<_> = self.after.iter().map(|person| person.id).collect();
        self.after = assign(writer, regform, &ids, &add, &self.remove).await?;
        Ok(())
    }
}

/// Gives the people as they are then.
async fn assign(
    writer: &Writer,
    regform: &RegistrationForm,
    ids: &[RegistrationId],
    add: &[Tag],
    remove: &[Tag],
) -> Result<Vec<Registration>> {
    let numbers = |tags: &[Tag]| tags.iter().map(|tag| tag.id).collect::<Vec<_>>();
    let body = json!({"registration_id": ids, "add": numbers(add), "remove": numbers(remove)});
    let sent = writer.write(regform.at(ASSIGN), format!("tagging {} registrations", ids.len())).body(body).done().await;
    let has_landed = |person: &Registration| {
        add.iter().all(|tag| has(person, &tag.title)) && !remove.iter().any(|tag| has(person, &tag.title))
    };
    confirm(sent, async { Ok(Some(regform.list_by_id(ids).await?).filter(|people| people.iter().all(has_landed))) })
        .await
}

async fn create(writer: &Writer, regform: &RegistrationForm, title: &str, highest_tag_before: u32) -> Result<Tag> {
    let mut form = Form::load(writer, CREATE.at(&[&regform.event])).await?;
    form.set("title", title)?;
    form.set("color", COLOUR)?;
    let record =
        TagCreated { event: regform.event, form: regform.id, title: title.to_owned(), highest_tag_before, tag: None };
    let writer = &writer.recording(&record);
    let sent = form.submit_for_redirect(writer, format!("creating the tag {title:?}")).await;
    let tag =
        confirm(sent, async { Ok(list(regform).await?.into_iter().find(|tag| is_same(&tag.title, title))) }).await?;
    writer.amend(&TagCreated { tag: Some(tag.id), ..record });
    Ok(tag)
}

/// Whether they have the tag with this title.
pub fn has(person: &Registration, title: &str) -> bool {
    person.tags.iter().any(|held| is_same(held, title))
}

fn is_same(one: &str, other: &str) -> bool {
    fold(one) == fold(other)
}
