//! Deleting contributions and subcontributions.

use indico_model::Result;
use indico_model::ids::{ContributionId, EventId, SubcontributionId};

use super::read::explain_missing;
use super::subcontribution_edit::{self, EDIT_SUBCONTRIBUTION};
use super::subcontribution_forms::EMPTY_FORM;
use super::{Contribution, FILTER_LIST, READ, READ_STORED, StoredContribution, without_list};
use crate::http::{Client, Route, Verb, Writer, confirm, is_gone};

pub const DELETE: Route = Route::new(Verb::Delete, "event/{event}/manage/contributions/{contribution}").also(&[
    FILTER_LIST,
    READ,
    EMPTY_FORM,
]);

const DELETE_SOME: Route = Route::new(Verb::Post, "event/{event}/manage/contributions/delete");
pub const DELETE_SUBCONTRIBUTION: Route =
    Route::new(Verb::Delete, "event/{event}/manage/contributions/{contribution}/subcontributions/{subcontribution}")
        .also(&[EDIT_SUBCONTRIBUTION]);
pub const DELETE_ALL: Route = Route::group(&[DELETE, DELETE_SOME, DELETE_SUBCONTRIBUTION, READ_STORED]);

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

/// In one request for those who manage all of the event's contributions.
pub async fn delete_all(writer: &Writer, event: EventId, contributions: &[ContributionId]) -> Result<()> {
    if contributions.is_empty() {
        return Ok(());
    }
    let Some(session) = without_list(writer, event).await? else {
        for contribution in contributions {
            delete(writer, event, *contribution).await?;
        }
        return Ok(());
    };
    let request = writer.write(DELETE_SOME.at(&[&event]), format!("deleting {} talk(s)", contributions.len()));
    let sent = request.field_for_each("contribution_id", contributions).session(Some(&session)).done().await;
    let look = async { Ok(StoredContribution::read_all(writer, event, contributions).await?.is_empty().then_some(())) };
    confirm(sent, look).await
}

pub async fn delete_subcontribution(
    writer: &Writer,
    event: EventId,
    contribution: ContributionId,
    id: SubcontributionId,
) -> Result<()> {
    let request = writer
        .write(DELETE_SUBCONTRIBUTION.at(&[&event, &contribution, &id]), format!("deleting subcontribution {id}"));
    let form = subcontribution_edit::load_form(writer, event, contribution, id);
    confirm(request.done().await, is_gone(form)).await
}
