//! Deleting a contribution.

use indico_model::Result;
use indico_model::ids::{ContributionId, EventId};

use super::read::explain_missing;
use super::subcontribution_forms::EMPTY_FORM;
use super::{Contribution, FILTER_LIST, READ, without_list};
use crate::http::{Client, Route, Verb, Writer, confirm, is_gone};

pub const DELETE: Route = Route::new(Verb::Delete, "event/{event}/manage/contributions/{contribution}").also(&[
    FILTER_LIST,
    READ,
    EMPTY_FORM,
]);

/// Opens the lightest dialog that takes the same right.
pub async fn require_right_to_delete(client: &Client, event: EventId, contribution: ContributionId) -> Result<()> {
    client.read(EMPTY_FORM.at(&[&event, &contribution])).page().await.map(drop)
}

pub async fn delete(writer: &Writer, event: EventId, contribution: ContributionId) -> Result<()> {
    let session = without_list(writer, event).await?;
    let request = writer
        .write(DELETE.at(&[&event, &contribution]), format!("deleting talk {contribution}"))
        .session(session.as_ref());
    let sent = request.done().await.map_err(|error| explain_missing(error, event, contribution));
    confirm(sent, is_gone(Contribution::read(writer, event, contribution))).await
}
