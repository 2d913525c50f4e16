//! Chooses between routes that do the same, by how much Indico would render for their replies.
//!
//! The unit is one entry of the timetable's export, which takes Indico about a millisecond.

use std::collections::HashMap;

use indico_agenda::{Key, Plan, Programme, SessionKey};
use indico_model::text::fold;

/// An entry on a management page, or in the reply of one of its dialogs.
const MANAGED_ENTRY: usize = 10;
/// A request with a small reply.
const REQUEST: usize = 30;
/// Creating a contribution without a slot, finding its id and scheduling it cost about as much as this many.
const DETOUR: usize = 9;
/// For fewer contributions, an import and the two reads after it gain nothing.
const FEWEST_IMPORTED: usize = 4;
/// Up to this many entries in its reply, a dialog is as quick as an import and the form that follows it.
const SHORT_REPLY: usize = 15;

fn entries(programme: &Programme, session: Option<SessionKey>) -> usize {
    programme.scheduled().filter(|(_, activity, _)| session.is_none() || activity.session == session).count()
}

/// The session with the fewest entries. Without a block, any session's dialog makes a top-level entry, and answers with
/// only that session. The event's own dialog answers with everything.
pub(super) fn lightest_session(programme: &Programme) -> Option<SessionKey> {
    let mut sizes = HashMap::<_, usize>::new();
    programme.scheduled().for_each(|(_, activity, _)| *sizes.entry(activity.session).or_default() += 1);
    let sessions = programme.sessions().map(|(key, _)| key).filter(|_| programme.manages_event);
    sessions.min_by_key(|key| sizes.get(&Some(*key)))
}

/// Whether a new top-level contribution is better created without a slot, and then given one. Its title must be unique,
/// for a run that is cut short between the two leaves nothing else to know it by.
pub(super) fn should_create_unscheduled(after: &Programme, contribution: Key) -> bool {
    let title = fold(&after[contribution].title);
    after.manages_event
        && entries(after, lightest_session(after)) * MANAGED_ENTRY > DETOUR * REQUEST
        && after.activities().all(|(key, other)| key == contribution || fold(&other.title) != title)
}

/// Whether these new contributions outside any session are better imported. The whole timetable is then read, if any
/// has a slot.
pub(super) fn should_import(plan: &Plan, contributions: &[Key]) -> bool {
    let after = &plan.after;
    if !after.manages_event || contributions.len() < FEWEST_IMPORTED {
        return false;
    }
    let reply = entries(after, lightest_session(after));
    let has_slot = |key: &Key| after[*key].start.is_some();
    let has_details = |key: &Key| plan.details(*key).fields().iter().any(|field| *field != "title");
    let gaining = contributions.iter().filter(|key| reply > SHORT_REPLY || !has_slot(key) || !has_details(key)).count();
    let gain = gaining * (reply * MANAGED_ENTRY).clamp(REQUEST, DETOUR * REQUEST);
    gaining >= FEWEST_IMPORTED && (gain > entries(after, None) || !contributions.iter().any(has_slot))
}

/// Where to see that entries are in their slots.
pub(super) enum Evidence {
    EachContribution,
    Session(SessionKey),
    Everything,
}

pub(super) fn cheapest_evidence(programme: &Programme, moved: &[Key]) -> Evidence {
    // In a draft, only the event's managers may read a contribution by itself.
    let are_contributions = programme.manages_event && moved.iter().all(|key| programme[*key].is_contribution());
    let each_contribution = are_contributions.then_some((moved.len() * REQUEST, Evidence::EachContribution));
    let session = moved.first().and_then(|key| programme[*key].session);
    let session = session.filter(|_| moved.iter().all(|key| programme[*key].session == session));
    // In a draft, a coordinator's whole timetable is put together from their sessions, so for them one never costs
    // more.
    let cost =
        |session| if programme.manages_event { REQUEST + entries(programme, Some(session)) * MANAGED_ENTRY } else { 0 };
    let session = session.map(|session| (cost(session), Evidence::Session(session)));
    let everything = (REQUEST + entries(programme, None), Evidence::Everything);
    let choices = each_contribution.into_iter().chain(session).chain([everything]);
    choices.min_by_key(|(cost, _)| *cost).map_or(Evidence::Everything, |(_, evidence)| evidence)
}
