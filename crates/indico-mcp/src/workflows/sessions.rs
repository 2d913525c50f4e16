//! An event's sessions with their blocks. Indico has no one route for that.

use std::collections::BTreeSet;

use futures::future::try_join_all;
use indico::sessions::{self, Session};
use indico::timetable::{self, Timetable};
use indico::{Client, Route};
use indico_model::Result;
use indico_model::ids::{EventId, SessionId};

pub const ROUTES: Route = Route::group(&[timetable::READ, sessions::LIST, sessions::READ_TYPE]);

/// The timetable, which has the blocks, and for managers every session, also those without one.
pub async fn with_timetable(client: &Client, event: EventId) -> Result<(Timetable, Vec<Session>)> {
    let (timetable, managed) =
        tokio::try_join!(Timetable::read(client, event), client.if_entitled(sessions::list(client, event)))?;
    warn_if_partial(client, &timetable);
    Ok((timetable, managed.unwrap_or_default()))
}

/// The poster sessions. The timetable marks those that have a block; for the rest, their types are read.
pub async fn for_posters(
    client: &Client,
    event: EventId,
    timetable: &Timetable,
    managed: &[Session],
) -> Result<BTreeSet<SessionId>> {
    let shown = || timetable.entries.iter().filter_map(|entry| entry.session.as_ref());
    let unshown = managed.iter().filter(|session| shown().all(|it| it.id != session.id));
    let types: BTreeSet<_> = unshown.filter_map(|session| session.type_id).collect();
    let marks = try_join_all(types.iter().map(|id| sessions::is_poster_type(client, event, *id))).await?;
    let types: Vec<_> = types.into_iter().zip(marks).filter_map(|(id, is_poster)| is_poster.then_some(id)).collect();
    let typed = managed.iter().filter(|session| session.type_id.is_some_and(|id| types.contains(&id)));
    Ok(shown().filter(|it| it.is_poster).map(|it| it.id).chain(typed.map(|it| it.id)).collect())
}

/// For a filter by session that matched nothing: an empty list must not hide a wrong id.
pub async fn require_known(client: &Client, event: EventId, session: SessionId) -> Result<()> {
    let is_known = match client.if_entitled(sessions::list(client, event)).await? {
        Some(sessions) => sessions.iter().any(|known| known.id == session),
        None => Timetable::read(client, event).await?.entries.iter().any(|entry| entry.session_id() == Some(session)),
    };
    if is_known { Ok(()) } else { Err(sessions::missing(event, session)) }
}

pub fn warn_if_partial(client: &Client, timetable: &Timetable) {
    if timetable.is_partial {
        client.warn("The programme is a draft, so this shows only the sessions that you coordinate.");
    }
}
