//! No call lets more people see something unless it asked for that.

use futures::future::try_join_all;
use indico::access::{self, Access, Entry};
use indico::events::Event;
use indico::sessions::{self, Session};
use indico::{Client, Owner, Route, Writer};
use indico_model::ids::{ContributionId, EventId, SessionId};
use indico_model::text::comma_list;
use indico_model::{Cause, Error, ProtectionMode, Result, Warning};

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
        let (opening, to_staff) = Self::with_staff(client, event, sessions, from, to).await?;
        client.warn_of(to_staff);
        Ok(opening)
    }

    /// Also a sentence that names those of the new session's staff who were not let in before.
    async fn with_staff(
        client: &Client,
        event: &Event,
        sessions: &[Session],
        from: Option<SessionId>,
        to: Option<SessionId>,
    ) -> Result<(Self, Option<String>)> {
        let mode = |id: Option<SessionId>| {
            sessions.iter().find(|it| Some(it.id) == id).map_or(ProtectionMode::Inheriting, |it| it.protection)
        };
        let target = match (mode(from), mode(to), to) {
            _ if from == to => return Ok((Self::None, None)),
            (ProtectionMode::Public, ..) => return Ok((Self::None, None)),
            (ProtectionMode::Inheriting, ..) if !event.is_protected => return Ok((Self::None, None)),
            (_, ProtectionMode::Public, _) | (ProtectionMode::Protected, ProtectionMode::Inheriting, _) => {
                return Ok((Self::Wide, None));
            }
            (.., None) => return Ok((Self::None, None)),
            (.., Some(target)) => target,
        };
        let list = async |owner: Option<Owner>| match owner {
            Some(owner) => Ok(Access::load(client, owner).await?.stored().entries.clone()),
            None => Ok::<_, Error>(Vec::new()),
        };
        let newcomers = list(Some(Owner::Session(event.id, target))).await?;
        if newcomers.is_empty() {
            return Ok((Self::None, None));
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
        let to_staff = (!staff.is_empty())
            .then(|| format!("Those who run session {target} get to see what moves into it: {}.", names(&staff)));
        insiders.extend(staff);
        let insiders = (mode(to) == ProtectionMode::Protected).then_some(insiders);
        Ok((if outsiders.is_empty() { Self::None } else { Self::ToReaders { outsiders, insiders } }, to_staff))
    }

    /// What must be done before these contributions change session. It fails if nothing can be.
    pub async fn precaution(
        self,
        client: &Client,
        event: EventId,
        contributions: Vec<ContributionId>,
    ) -> Result<Precaution> {
        let readers = match self {
            Self::None => return Ok(Precaution::none(event)),
            Self::Wide => Vec::new(),
            Self::ToReaders { insiders: Some(insiders), .. } => insiders,
            // A protection of their own would take the contributions from all the event's readers.
            Self::ToReaders { outsiders, insiders: None } => {
                for contribution in contributions {
                    let access = Access::load(client, Owner::Contribution(event, contribution)).await?;
                    if access.stored().mode == ProtectionMode::Inheriting {
                        return Err(Error::conflict(format!(
                            "In its new session, talk {contribution} would be open to {}, who are not on the event's \
                             access list.",
                            names(&outsiders)
                        ))
                        .because(Cause::OpenToOutsiders));
                    }
                }
                return Ok(Precaution::none(event));
            }
        };
        Ok(Precaution { event, contributions, readers })
    }
}

/// Who gains what if an undo moves these contributions back, which it does without a precaution.
pub async fn reopenings(
    client: &Client,
    event: &Event,
    sessions: &[Session],
    contributions: &[ContributionId],
    from: Option<SessionId>,
    to: Option<SessionId>,
) -> Result<Vec<String>> {
    if contributions.is_empty() {
        return Ok(Vec::new());
    }
    let (opening, to_staff) = Opening::with_staff(client, event, sessions, from, to).await?;
    let is_public = sessions.iter().any(|it| Some(it.id) == to && it.protection == ProtectionMode::Public);
    let who = match opening {
        Opening::None => return Ok(Vec::from_iter(to_staff)),
        Opening::Wide if is_public || !event.is_protected => "Everyone".to_owned(),
        Opening::Wide => "All who may open the event".to_owned(),
        Opening::ToReaders { outsiders, .. } => names(&outsiders),
    };
    let if_inheriting = async |id: &ContributionId| {
        let access = Access::load(client, Owner::Contribution(event.id, *id)).await?;
        Ok::<_, Error>((access.stored().mode == ProtectionMode::Inheriting).then_some(*id))
    };
    let opened = try_join_all(contributions.iter().map(if_inheriting).collect::<Vec<_>>()).await?;
    let opened: Vec<_> = opened.into_iter().flatten().collect();
    let to_readers = (!opened.is_empty()).then(|| format!("{who} can open talk {} again.", comma_list(opened, 30)));
    Ok(to_readers.into_iter().chain(to_staff).collect())
}

fn names(entries: &[Entry]) -> String {
    comma_list(entries.iter().map(|entry| &entry.principal.name), 10)
}

/// Contributions that get a protection of their own, with these readers, unless they have one.
pub struct Precaution {
    event: EventId,
    contributions: Vec<ContributionId>,
    readers: Vec<Entry>,
}

impl Precaution {
    fn none(event: EventId) -> Self {
        Self { event, contributions: Vec::new(), readers: Vec::new() }
    }

    pub async fn for_move(
        client: &Client,
        event: &Event,
        sessions: &[Session],
        contributions: Vec<ContributionId>,
        from: Option<SessionId>,
        to: Option<SessionId>,
    ) -> Result<Self> {
        if contributions.is_empty() {
            return Ok(Self::none(event.id));
        }
        Opening::of(client, event, sessions, from, to).await?.precaution(client, event.id, contributions).await
    }

    /// For a preview.
    pub fn announce(&self, client: &Client) {
        warn_of_protection(client, "get a protection of their own, unless they have one", &self.contributions);
    }

    /// Call this before the contributions change session.
    pub async fn take(&self, writer: &Writer) -> Result<()> {
        if !self.contributions.is_empty() {
            let protected =
                access::protect_contributions(writer, self.event, &self.contributions, &self.readers).await?;
            warn_of_protection(writer, "are now protected themselves", &protected);
        }
        Ok(())
    }
}

fn warn_of_protection(client: &Client, what: &str, contributions: &[ContributionId]) {
    if !contributions.is_empty() {
        let message = format!(
            "So that no more people see them than before, these talks {what} (contribution_id {}). Only managers and \
             those on each talk's own access list can open them.",
            comma_list(contributions, 30)
        );
        client.warn(Warning::because(Cause::NowProtected, message));
    }
}
