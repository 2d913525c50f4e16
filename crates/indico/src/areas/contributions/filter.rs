//! The filter of the managers' list, with which many writes answer.

use indico_model::ids::EventId;
use indico_model::{Result, if_allowed};

use crate::http::{Client, Route, Verb, WebSession, list_filter};

pub(crate) const FILTER_LIST: Route = Route::new(Verb::ReadByPost, "event/{event}/manage/contributions/customize");

/// Those who manage only one contribution or session may not set a filter, and so get the list.
pub(crate) async fn without_list(client: &Client, event: EventId) -> Result<Option<WebSession>> {
    Ok(if_allowed(list_filter::matching_nothing(client, FILTER_LIST.at(&[&event]), "session").await)?.flatten())
}
