//! No call lets more people see something unless it asked for that.

use indico::access::{self, Access, Entry, Guarded};
use indico::events::{Event, ProtectionMode};
use indico::ids::{ContributionId, SessionId};
use indico::sessions::{self, Session};
use indico::text::listed;
use indico::{Error, Owner, Result, Route};

use crate::registry::Call;

pub const ROUTES: Route = Route::group(&[sessions::LIST, access::FORMS, access::PROTECT_TALKS]);

/// What a change of session does to the audience of a talk or break that inherits its protection.
pub enum Opening {
    None,
    /// To all who may see the event, or to everyone.
    Wide,
    /// To readers of the new session that were not let in before.
    ToReaders {
        outsiders: Vec<Entry>,
        /// The new session's other readers, if it admits only its own. `None` if it also admits the event's.
        insiders: Option<Vec<Entry>>,
    },
}

impl Opening {
    /// Those who run the new session must see what is in it, so they are only named, in a warning.
    pub async fn of(
        call: &Call,
        event: &Event,
        sessions: &[Session],
        from: Option<SessionId>,
        to: Option<SessionId>,
    ) -> Result<Self> {
        let mode = |id: Option<SessionId>| {
            sessions.iter().find(|it| Some(it.id) == id).map_or(ProtectionMode::Inheriting, |it| it.protection)
        };
        let target = match (mode(from), mode(to), to) {
            _ if from == to => return Ok(Self::None),
            (ProtectionMode::Public, ..) => return Ok(Self::None),
            (ProtectionMode::Inheriting, ..) if !event.is_protected => return Ok(Self::None),
            (_, ProtectionMode::Public, _) | (ProtectionMode::Protected, ProtectionMode::Inheriting, _) => {
                return Ok(Self::Wide);
            }
            (.., None) => return Ok(Self::None),
            (.., Some(target)) => target,
        };
        let list = async |owner: Option<Owner>| match owner {
            Some(owner) => Ok(Access::load(call.client(), Guarded::InEvent(owner)).await?.stored().entries.clone()),
            None => Ok::<_, Error>(Vec::new()),
        };
        let newcomers = list(Some(Owner::Session(event.id, target))).await?;
        if newcomers.is_empty() {
            return Ok(Self::None);
        }
        let (mut admitted, of_event) = tokio::try_join!(
            list(from.map(|from| Owner::Session(event.id, from))),
            list(Some(Owner::Event(event.id)))
        )?;
        admitted
            .extend(of_event.into_iter().filter(|entry| mode(from) == ProtectionMode::Inheriting || entry.manages()));
        let is_admitted =
            |entry: &Entry| admitted.iter().any(|it| it.principal.identifier == entry.principal.identifier);
        let (mut insiders, outsiders): (Vec<_>, Vec<_>) = newcomers.into_iter().partition(is_admitted);
        let (outsiders, staff): (Vec<_>, Vec<_>) = outsiders.into_iter().partition(Entry::only_reads);
        if !staff.is_empty() {
            call.warn(format!("Those who run session {target} get to see what moves into it: {}.", names(&staff)));
        }
        insiders.extend(staff);
        let insiders = (mode(to) == ProtectionMode::Protected).then_some(insiders);
        Ok(if outsiders.is_empty() { Self::None } else { Self::ToReaders { outsiders, insiders } })
    }

    /// Call this before talks change session. Those that would become visible to more people get a protection of
    /// their own.
    pub async fn prevent(self, call: &Call, event: &Event, talks: &[ContributionId]) -> Result<()> {
        let client = call.client();
        let readers = match self {
            _ if talks.is_empty() => return Ok(()),
            Self::None => return Ok(()),
            Self::Wide => Vec::new(),
            Self::ToReaders { insiders: Some(insiders), .. } => insiders,
            // A protection of their own would take the talks from all the event's readers.
            Self::ToReaders { outsiders, insiders: None } => {
                for talk in talks {
                    let access = Access::load(client, Guarded::InEvent(Owner::Contribution(event.id, *talk))).await?;
                    if access.stored().mode == ProtectionMode::Inheriting {
                        return Err(Error::conflict(format!(
                            "In its new session, talk {talk} would be open to {}, who are not on the event's access \
                             list. With update_access, first let them read the event, or protect the talk.",
                            names(&outsiders)
                        )));
                    }
                }
                return Ok(());
            }
        };
        let protected = access::protect_talks(client, event.id, talks, &readers, |effect| call.warn(effect)).await?;
        if !protected.is_empty() {
            call.warn(format!(
                "So that no more people see them than before, these talks are now protected themselves (contribution_id {}). \
                 Only managers and those on each talk's own access list can open them; update_access changes that.",
                listed(protected, 30)
            ));
        }
        Ok(())
    }
}

fn names(entries: &[Entry]) -> String {
    listed(entries.iter().map(|entry| &entry.principal.name), 10)
}

/// Call this before talks change session.
pub async fn keep_protected(
    call: &Call,
    event: &Event,
    sessions: &[Session],
    talks: &[ContributionId],
    from: Option<SessionId>,
    to: Option<SessionId>,
) -> Result<()> {
    if talks.is_empty() {
        return Ok(());
    }
    Opening::of(call, event, sessions, from, to).await?.prevent(call, event, talks).await
}
