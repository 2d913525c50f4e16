//! Creating a category so that it can be taken back while it is empty and as it was made.

use indico::categories::{self, Category, NewCategory};
use indico::events::{log, traces};
use indico::undo::{Record, Reversal, Undoing, added_under, as_conflict};
use indico::{Route, Writer};
use indico_model::ids::CategoryId;
use indico_model::{Changes, Code, Error, Result};
use serde::{Deserialize, Serialize};
use serde_json::json;

pub async fn create(writer: &Writer, category: NewCategory) -> Result<CategoryId> {
    let record = CategoryCreated { parent: category.parent.id, title: category.title.to_string(), id: None };
    let writer = writer.recording(&record);
    let id = category.create(&writer).await?;
    writer.amend(&CategoryCreated { id: Some(id), ..record });
    Ok(id)
}

#[derive(Serialize, Deserialize)]
pub struct CategoryCreated {
    parent: CategoryId,
    title: String,
    /// Until it is known, the title tells the category, as no other in its parent had that.
    id: Option<CategoryId>,
}

impl Record for CategoryCreated {
    const KIND: &'static str = "category_created";
    const ROUTES: Route = Route::group(&[categories::DELETE, log::READ_OF_CATEGORY]);

    async fn reverse(self, undoing: &Undoing) -> Result<Reversal> {
        let (client, Self { parent, title, id }) = (&undoing.client, self);
        let id = if id.is_some() { id } else { categories::child_titled(client, parent, &title).await? };
        let Some(id) = id else { return Ok(Reversal::default()) };
        let thing = format!("category {id} {title:?}");
        let (category, log) = match tokio::try_join!(Category::read(client, id), log::of_category(client, id)) {
            Err(error) if error.code == Code::NotFound => return Ok(Reversal::default()),
            read => read.map_err(|error| as_conflict(&thing, error))?,
        };
        let held = [(category.deep_event_count, "event(s)"), (category.deep_category_count, "subcategory(ies)")];
        added_under(&thing, held.iter().filter(|(n, _)| *n > 0).map(|(n, what)| format!("{n} {what}")).collect())?;
        let since_creation: Vec<_> = log.iter().rev().skip(1).collect();
        if let Some(entry) = traces::uncancelled(&since_creation) {
            return Err(Error::conflict(format!("The log of {thing} shows later work: {:?}.", entry.description)));
        }
        let changes = vec![(thing, Changes::removing(json!({"title": title, "parent_id": parent})))];
        Ok(Reversal::new(changes, async move |writer| categories::delete(&writer, id).await).deleting_whole(title))
    }
}
