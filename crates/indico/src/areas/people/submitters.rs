//! A list of people decides who of them may submit, and so takes that right from one who had it before they joined.

use indico_model::{Result, if_allowed};
use serde::{Deserialize, Serialize};

use super::restore::ListRecorder;
use crate::Owner;
use crate::form::{Edit, Form};
use crate::http::{Route, Writer};
use crate::users::principals::Principal;

const OF_EVENT: Route = Route::get("event/{event}/manage/protection");
const OF_CONTRIBUTION: Route = Route::get("event/{event}/manage/contributions/{contribution}/protection");
pub const KEEP_SUBMITTERS: Route = Route::group(&[OF_EVENT, OF_CONTRIBUTION]);
pub(crate) const SUBMIT: &str = "submit";

/// Newcomers to a list who could submit already. It is reversed by the area `reversals`.
#[derive(Serialize, Deserialize)]
pub struct SubmittersJoined {
    pub(crate) owner: Owner,
    /// As access lists name them.
    pub(crate) principals: Vec<String>,
}

/// The writer to save an edit of an event's or a contribution's people with. It reads the access list only if someone
/// joins whom Indico knows.
pub async fn keeping_submitters(writer: &Writer, owner: Owner, edit: &Edit) -> Result<Writer> {
    let edits = ListRecorder::plain("person_link_data").take(&mut edit.intended());
    let known: Vec<_> =
        edits.newcomers().filter(|it| it.person_id.or(it.user_id).is_some() && !it.email.is_empty()).collect();
    let (target, prefix) = match owner {
        _ if known.is_empty() || !writer.keeps_records() => return Ok(writer.clone()),
        Owner::Contribution(event, id) => (OF_CONTRIBUTION.at(&[&event, &id]), "contribution-protection-"),
        _ => (OF_EVENT.at(&[&owner.event()]), ""),
    };
    let Some(form) = if_allowed(Form::load(writer, target).await)? else { return Ok(writer.clone()) };
    let joins = |principal: &Principal| {
        let user_id = principal.user_id().map(|id| u64::from(id.0));
        known.iter().any(|it| principal.email.as_ref() == Some(&it.email) || user_id.is_some() && user_id == it.user_id)
    };
    let entries = form.json::<Vec<(Principal, Vec<String>)>>(&format!("{prefix}permissions"))?.into_iter();
    let entries = entries.filter(|(principal, rights)| rights.iter().any(|right| right == SUBMIT) && joins(principal));
    let principals: Vec<_> = entries.map(|(principal, _)| principal.identifier).collect();
    match principals.is_empty() {
        true => Ok(writer.clone()),
        false => Ok(Writer::clone(&writer.recording(&SubmittersJoined { owner, principals }))),
    }
}
