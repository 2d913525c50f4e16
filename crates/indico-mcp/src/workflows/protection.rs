//! No call lets more people see something unless it asked for that.

use indico::access::{self, Access, Entry, Guarded};
use indico::events::Event;
use indico::sessions::{self, Session};
use indico::{Client, Owner, Route};
use indico_model::ids::{ContributionId, SessionId};
use indico_model::text::comma_list;
use indico_model::{Error, ProtectionMode, Result};

pub const ROUTES: Route = Route::group(&[sessions::LIST, access::FORMS, access::PROTECT_CONTRIBUTIONS]);

/// What a change of session does to the audience of a contribution or break that inherits its protection.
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
        client: &Client,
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
            Some(owner) => Ok(Access::load(client, Guarded::InEvent(owner)).await?.stored().entries.clone()),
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
            client.warn(format!("Those who run session {target} get to see what moves into it: {}.", names(&staff)));
        }
        insiders.extend(staff);
        let insiders = (mode(to) == ProtectionMode::Protected).then_some(insiders);
        Ok(if outsiders.is_empty() { Self::None } else { Self::ToReaders { outsiders, insiders } })
    }

    /// Call this before contributions change session. Those that would become visible to more people get a protection
    /// of their own.
    pub async fn prevent(self, client: &Client, event: &Event, contributions: &[ContributionId]) -> Result<()> {
        let readers = match self {
            _ if contributions.is_empty() => return Ok(()),
            Self::None => return Ok(()),
            Self::Wide => Vec::new(),
            Self::ToReaders { insiders: Some(insiders), .. } => insiders,
            // A protection of their own would take the contributions from all the event's readers.
            Self::ToReaders { outsiders, insiders: None } => {
                for contribution in contributions {
                    let access =
                        Access::load(client, Guarded::InEvent(Owner::Contribution(event.id, *contribution))).await?;
                    if access.stored().mode == ProtectionMode::Inheriting {
                        return Err(Error::conflict(format!(
                            "In its new session, talk {contribution} would be open to {}, who are not on the event's access \
                             list. With update_access, first let them read the event, or protect the talk.",
                            names(&outsiders)
                        )));
                    }
                }
                return Ok(());
            }
        };
        let protected = access::protect_contributions(client.old_writer(), event.id, contributions, &readers).await?;
        if !protected.is_empty() {
            client.warn(format!(
                "So that no more people see them than before, these talks are now protected themselves (contribution_id {}). \
                 Only managers and those on each talk's own access list can open them; update_access changes that.",
                comma_list(protected, 30)
            ));
        }
        Ok(())
    }
}

fn names(entries: &[Entry]) -> String {
    comma_list(entries.iter().map(|entry| &entry.principal.name), 10)
}

/// Call this before contributions change session.
pub async fn keep_protected(
    client: &Client,
    event: &Event,
    sessions: &[Session],
    contributions: &[ContributionId],
    from: Option<SessionId>,
    to: Option<SessionId>,
) -> Result<()> {
    if contributions.is_empty() {
        return Ok(());
    }
    Opening::of(client, event, sessions, from, to).await?.prevent(client, event, contributions).await
}
