//! Making a subcategory, and deleting an empty one.

use indico_model::ids::CategoryId;
use indico_model::text::fold;
use indico_model::{Error, Result, Title};

use super::{Category, CategoryInfo, READ};
use crate::form::Form;
use crate::http::{Client, Route, Verb, Writer, confirm, is_gone, only_new};

pub const CREATE: Route = Route::form("category/{category}/manage/subcategories/create", &["title"]).also(&[READ]);
pub const DELETE: Route = Route::new(Verb::Post, "category/{category}/manage/delete").also(&[READ]);

/// A category that is checked but not yet made. It inherits its parent's protection and managers.
pub struct NewCategory {
    pub parent: Category,
    pub title: Title,
    form: Form,
}

impl NewCategory {
    /// Indico would take a second one of the same title, which nobody could tell from the first.
    pub async fn prepare(client: &Client, parent: CategoryId, title: Title) -> Result<Self> {
        let (info, form) = tokio::join!(CategoryInfo::read(client, parent), Form::load(client, CREATE.at(&[&parent])));
        // Of two refusals, the form's names the right that this takes.
        let is_denied = info.as_ref().is_err_and(Error::is_denial);
        let form = form.map_err(|error| error.about(format_args!("Category {parent}")));
        let (info, mut form) = match form {
            Err(denial) if is_denied => return Err(denial),
            form => (info?, form?),
        };
        if let Some(twin) = info.subcategories.iter().find(|it| fold(&it.title) == fold(&title)) {
            return Err(Error::conflict(format!(
                "Category {parent} has a subcategory {:?} already, with category_id {}.",
                twin.title, twin.id
            )));
        }
        form.set("title", &title)?;
        Ok(Self { parent: info.category, title, form })
    }

    pub async fn create(mut self, writer: &Writer) -> Result<CategoryId> {
        let sent = self.form.submit_for_redirect(writer, format!("creating the category {:?}", &*self.title)).await;
        confirm(sent, child_titled(writer, self.parent.id, &self.title)).await
    }
}

pub async fn child_titled(client: &Client, parent: CategoryId, title: &str) -> Result<Option<CategoryId>> {
    let children = CategoryInfo::read(client, parent).await?.subcategories;
    only_new(children.iter().filter(|it| fold(&it.title) == fold(title)).map(|it| it.id).collect())
}

/// Indico refuses one that has events or subcategories.
pub async fn delete(writer: &Writer, category: CategoryId) -> Result<()> {
    let sent = writer.write(DELETE.at(&[&category]), format!("deleting category {category}")).done().await;
    confirm(sent, is_gone(Category::read(writer, category))).await
}
