//! The managers' lists of contributions, abstracts and papers. Many writes answer with a whole one, which can be 16 MB.

use indico_model::Result;

use crate::http::{Client, Target, WebSession};

/// A web session in which a list is filtered down to nothing, by an id that no `column` has. `filter` is the list's
/// dialog for that.
pub(crate) async fn matching_nothing(client: &Client, filter: Target, column: &str) -> Result<Option<WebSession>> {
    let request = client.read(filter).field(&format!("field_{column}"), i32::MAX).field("visible_items", "[]");
    request.parse(|reply| Ok(reply.session.clone())).await
}
