//! The labels that managers put on registrations. They belong to the event, not to one form.

use indico_model::ids::RegistrationId;
use indico_model::text::fold;
use indico_model::{Result, Title};
use scraper::{ElementRef, Html};
use serde_json::json;

use super::chosen;
use crate::form::Form;
use crate::html::{numbers_after, select, text_of};
use crate::http::{Route, Verb, confirm};
use crate::registration::{Registration, Roll};

const LIST: Route = Route::get("event/{event}/manage/registration/tags");
const CREATE: Route = Route::form("event/{event}/manage/registration/tags/add", &["title", "color"]);
pub const TAG: Route =
    Route::new(Verb::Post, "event/{event}/api/registration/{form}/tags/assign").also(&[LIST, CREATE, chosen::ROUTES]);

#[derive(Debug, Clone)]
pub struct Tag {
    id: u32,
    pub title: String,
}

impl Tag {
    pub fn is_titled(&self, title: &str) -> bool {
        fold(&self.title) == fold(title)
    }

    pub async fn create(roll: Roll<'_>, title: &Title) -> Result<Self> {
        let mut form = Form::load(roll.client, CREATE.at(&[&roll.event])).await?;
        form.set("title", title)?;
        form.set("color", "blue")?;
        let sent = form.old_submit_for_redirect(format!("creating the tag {:?}", &**title)).await;
        confirm(sent, async { Ok(tags(roll).await?.into_iter().find(|tag| tag.is_titled(title))) }).await
    }
}

pub async fn tags(roll: Roll<'_>) -> Result<Vec<Tag>> {
    let page = Html::parse_document(&roll.client.read(LIST.at(&[&roll.event])).page().await?);
    let tag = |row: ElementRef| {
        let id = numbers_after(select(row, "[data-href]").first()?.attr("data-href")?, "/tags/").next()?;
        Some(Tag { id, title: text_of(*select(row, ".label").first()?) })
    };
    Ok(select(page.root_element(), ".registration-tags li").into_iter().filter_map(tag).collect())
}

/// Leaves their other tags, and gives the registrations as they are then.
pub async fn assign_tags(
    roll: Roll<'_>,
    ids: &[RegistrationId],
    add: &[Tag],
    remove: &[Tag],
) -> Result<Vec<Registration>> {
    let numbers = |tags: &[Tag]| tags.iter().map(|tag| tag.id).collect::<Vec<_>>();
    let body = json!({"registration_id": ids, "add": numbers(add), "remove": numbers(remove)});
    let request = roll
        .client
        .old_writer()
        .write(TAG.at(&[&roll.event, &roll.form]), format!("tagging {} registrations", ids.len()));
    let sent = request.body(body).done().await;
    let look = async {
        let people = chosen::with_ids(roll, ids).await?;
        let landed = |person: &Registration| {
            let has = |tag: &Tag| person.tags.iter().any(|title| tag.is_titled(title));
            add.iter().all(has) && !remove.iter().any(has)
        };
        Ok(people.iter().all(landed).then_some(people))
    };
    confirm(sent, look).await
}
