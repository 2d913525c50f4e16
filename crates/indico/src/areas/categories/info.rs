//! Reading a category, and what the caller may do in it.

use indico_model::ids::CategoryId;
use indico_model::{Cause, Code, Error, IdKind, Result, if_allowed};
use serde::Deserialize;

use super::Category;
use crate::http::{Client, Right, Route};

pub const READ: Route = Route::get("category/{category}/info");

/// A category and its direct children.
#[derive(Deserialize)]
pub struct CategoryInfo {
    pub category: Category,
    pub subcategories: Vec<Category>,
}

impl CategoryInfo {
    pub async fn read(client: &Client, category: CategoryId) -> Result<Self> {
        client.read(READ.at(&[&category])).json().await.map_err(|error| match error.code {
            Code::NotFound => {
                Error::not_found(format!("There is no category {category}.")).because(Cause::Unknown(IdKind::Category))
            }
            _ => error.about(format_args!("Category {category}")),
        })
    }
}

impl Category {
    pub async fn read(client: &Client, category: CategoryId) -> Result<Self> {
        Ok(CategoryInfo::read(client, category).await?.category)
    }
}

/// One may be allowed to create events in a category that one cannot read; then the write itself decides.
pub async fn require_creation_right(client: &Client, category: CategoryId) -> Result<()> {
    match if_allowed(Category::read(client, category).await)? {
        Some(Category { can_create_events: false, title, .. }) => Err(Right::CreateEvents
            .refusal(format!("The token's user may not create events in category {category} ({title:?})."))
            .because(Cause::MayNotCreateEvents)),
        _ => Ok(()),
    }
}
