//! Whose token is in use.

use indico_model::Result;
use indico_model::ids::UserId;
use serde::Deserialize;

use crate::http::{Client, Route};

pub const WHO: Route = Route::get("api/user/");

#[derive(Debug, Clone, Deserialize)]
pub struct User {
    #[serde(rename = "id")]
    pub user_id: UserId,
    pub first_name: String,
    pub last_name: String,
    pub email: String,
    pub admin: bool,
}

impl User {
    /// As an event's log has it.
    pub(crate) fn name(&self) -> String {
        format!("{} {}", self.first_name, self.last_name).trim().to_owned()
    }
}

/// `None` when anonymous.
pub async fn who(client: &Client) -> Result<Option<User>> {
    client.read(WHO.at(&[])).json().await
}

/// `None` also for a valid token whose scopes do not allow the question.
pub async fn who_if_in_scope(client: &Client) -> Result<Option<User>> {
    match who(client).await {
        Err(error) if error.is_denial() && !client.read(WHO.at(&[])).within_scope().await? => Ok(None),
        answer => answer,
    }
}
