//! Chooses between routes that do the same, by how much Indico would render for their replies.
//!
//! The unit is one entry of the timetable's export, which takes Indico about a millisecond.

use std::collections::HashMap;

use indico_agenda::{Key, Programme, SessionKey};
use indico_model::text::fold;

/// An entry on a management page, or in the reply of one of its dialogs.
const MANAGED_ENTRY: usize = 10;
/// A request with a small reply.
const REQUEST: usize = 30;
/// Creating a contribution without a slot, finding its id and scheduling it cost about as much as this many.
const DETOUR: usize = 9;
/// For fewer contributions, an import and the two reads after it gain nothing.
const FEWEST_IMPORTED: usize = 5;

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

/// Whether so many new contributions, with top-level slots and without any, are better imported. The timetable is then
/// read for the ids of those in it.
pub(super) fn should_import(after: &Programme, scheduled: usize, unscheduled: usize) -> bool {
    if !after.manages_event || scheduled + unscheduled < FEWEST_IMPORTED {
        return false;
    }
    let spared = (entries(after, lightest_session(after)) * MANAGED_ENTRY).min(DETOUR * REQUEST);
    scheduled == 0 || scheduled * spared > entries(after, None)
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
