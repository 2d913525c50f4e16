//! Whether the talks that acceptances made are as Indico made them. Nothing is recorded of them, as a call may make
//! thousands: an accepted abstract cannot be edited, and so is the pattern, and the log has the rest.

use futures::future::try_join_all;
use indico::abstracts::{self, ExportedAbstract, TalkHistory, Verdict};
use indico::contributions::{self, Contribution};
use indico::events::log;
use indico::reversals::{self, Attached};
use indico::undo::{added_under, changed_since};
use indico::{Client, Owner, Route};
use indico_model::ids::{EventId, SessionId};
use indico_model::{Error, Result};
use serde_json::json;

pub(super) const ROUTES: Route = Route::group(&[
    abstracts::FIND_CONTRIBUTIONS,
    abstracts::COMPARE_PEOPLE,
    contributions::READ,
    contributions::DELETE_ALL,
    log::READ,
    reversals::ATTACHED,
]);

pub(super) fn name(talk: &Contribution) -> String {
    format!("talk {} {:?}", talk.id, talk.title)
}

/// The talks that these acceptances made and that are still there, or a conflict.
pub(super) async fn untouched(
    client: &Client,
    event: EventId,
    accepted: &[Verdict],
    session: Option<SessionId>,
) -> Result<Vec<Contribution>> {
    let ids: Vec<_> = accepted.iter().map(|verdict| verdict.heading.id).collect();
    let found = abstracts::find_contributions(client, event, &ids).await?;
    let mut reads = Vec::new();
    for verdict in accepted {
        let pattern = verdict.exported.as_ref().ok_or_else(|| Error::forbidden("You no longer manage the event."))?;
        let Some((talk, judged)) = found.get(&verdict.heading.id).copied().zip(verdict.judged) else { continue };
        reads.push(async move {
            let (talk, history) =
                tokio::try_join!(Contribution::read(client, event, talk), TalkHistory::read(client, event, talk))?;
            if !history.begins_after(judged) {
                return Ok(None);
            }
            require_unedited(&talk, pattern, session, &history).map(|()| Some((talk, pattern)))
        });
    }
    let made: Vec<_> = try_join_all(reads).await?.into_iter().flatten().collect();
    let pairs = made.iter().map(|(talk, pattern)| (pattern.heading.id, talk.id)).collect();
    abstracts::require_same_people(client, event, &pairs).await?;
    let owner = |talk: &Contribution| Owner::Contribution(event, talk.id);
    let mut attached =
        reversals::attached_to(client, event, &Vec::from_iter(made.iter().map(|(talk, _)| owner(talk)))).await?;
    for (talk, pattern) in &made {
        added_under(name(talk), additions(talk, pattern, attached.remove(&owner(talk)).unwrap_or_default()))?;
    }
    Ok(made.into_iter().map(|(talk, _)| talk).collect())
}

fn require_unedited(
    talk: &Contribution,
    pattern: &ExportedAbstract,
    session: Option<SessionId>,
    history: &TalkHistory,
) -> Result<()> {
    // Indico changes the last two without a word in the talk's log.
    let fields = [
        ("title", json!(talk.title), json!(pattern.heading.title)),
        ("session_id", json!(talk.session_id), json!(session)),
        ("code", json!(talk.code), json!("")),
    ];
    let differing = fields.iter().find(|(_, now, made)| now != made).map(|(field, now, _)| (*field, now));
    match differing.or_else(|| history.lasting_edit()) {
        Some((field, now)) => Err(changed_since(name(talk), field, now)),
        None => Ok(()),
    }
}

/// An event may have Indico copy an abstract's files to its talk, and let its authors add more.
fn additions(talk: &Contribution, pattern: &ExportedAbstract, attached: Attached) -> Vec<String> {
    let Attached { mut material, subcontributions, mut submitters, mut others } = attached;
    for file in &pattern.files {
        let copy = material.iter().position(|title| *title == file.filename);
        copy.into_iter().for_each(|copy| _ = material.remove(copy));
    }
    submitters.retain(|submitter| talk.people.iter().all(|person| person.email != submitter.email));
    others.extend(talk.start.map(|_| "a slot in the timetable".to_owned()));
    others.extend(material.iter().map(|title| format!("the material {title:?}")));
    others.extend(subcontributions.iter().map(|(_, title)| format!("the subcontribution {title:?}")));
    others.extend(submitters.iter().map(|submitter| format!("{} as a submitter", submitter.name)));
    others
}
