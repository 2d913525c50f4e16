//! Deleting the contributions, subcontributions and sessions that a change made, if nobody has touched them.

use std::collections::{BTreeMap, BTreeSet};

use futures::future::try_join_all;
use indico_model::ids::{ContributionId, EventId, SessionId, SubcontributionId};
use indico_model::{Changes, Error, Result};
use serde_json::json;

use super::unconfirmed::{RecordedCreation, ids_of};
use super::{ATTACHED, Attached, attached_to};
use crate::Owner;
use crate::contributions::{self, ContributionCreated, StoredContribution, SubcontributionCreated};
use crate::http::{Client, Route, Writer};
use crate::people::{self, ListedPerson};
use crate::sessions::{self, SessionCreated, TypeRemoval};
use crate::undo::{Record, Reversal, Undoing, added_under, as_conflict};

pub const REMOVE: Route = Route::group(&[
    Route::group(&[ATTACHED, contributions::LIST, contributions::DELETE_ALL, people::FORGET]),
    Route::group(&[sessions::LIST, sessions::READ_STORED, sessions::DELETE_ALL, sessions::REMOVE_TYPE]),
]);

/// What a change made and Indico still has, as we left it.
#[derive(Default)]
pub struct Removals {
    things: Vec<Removable>,
    session_types: Vec<TypeRemoval>,
}

struct Removable {
    owner: Owner,
    title: String,
    /// The addresses of those to whom we gave the right to submit.
    submitters: Vec<String>,
    /// The event persons that were made for it.
    new_persons: Vec<u64>,
    /// What it has gained that is no [`Attached`].
    additions: Vec<String>,
    /// The first of its own fields that has been changed.
    edit: Option<Error>,
}

impl Removable {
    fn new(owner: Owner, title: &str, [made, now]: [&[ListedPerson]; 2]) -> Self {
        let may_submit = |now: &&ListedPerson| made.iter().any(|made| made.may_submit() && made.is_same_person(now));
        Self {
            owner,
            title: title.to_owned(),
            submitters: now.iter().filter(may_submit).map(|listed| listed.email.clone()).collect(),
            new_persons: people::new_person_ids(made, now).collect(),
            additions: Vec::new(),
            edit: None,
        }
    }

    fn name(&self) -> String {
        match self.owner {
            Owner::Event(event) => format!("event {event}"),
            Owner::Session(_, id) => format!("session {id} {:?}", self.title),
            Owner::Contribution(_, id) => format!("talk {id} {:?}", self.title),
            Owner::Subcontribution(.., id) => format!("subcontribution {id} {:?}", self.title),
        }
    }
}

impl Removals {
    /// Gives `conflict` for any later work. A caller who looks after the timetable says which older contributions are
    /// `leaving` the new sessions, and checks the lengths, slots, sessions and blocks itself.
    pub async fn check(undoing: &Undoing, leaving: Option<&[ContributionId]>) -> Result<Self> {
        let client = &undoing.client;
        let checked = Box::pin(async {
            let (talks, parts, sessions) = (undoing.records()?, undoing.records()?, undoing.records()?);
            let (mut things, parts) =
                tokio::try_join!(new_talks(client, &talks, leaving.is_none()), new_parts(client, &parts))?;
            things.extend(parts);
            let going: Vec<_> = Self::ids(&things).chain(leaving.into_iter().flatten().copied()).collect();
            things.extend(new_sessions(client, &sessions, &going, leaving.is_none()).await?);
            let mut removals = Self { things, session_types: Vec::new() };
            removals.require_untouched(client).await?;
            for (event, made) in sessions.iter().filter_map(|it| Some((it.event, it.new_type.as_ref()?))) {
                let removal = made.removal(client, event, &removals.sessions()).await?;
                removals.session_types.extend(removal);
            }
            Ok(removals)
        });
        checked.await.map_err(|error| as_conflict("what this change made", error))
    }

    async fn require_untouched(&self, client: &Client) -> Result<()> {
        let Some(event) = self.event() else { return Ok(()) };
        let owners: Vec<_> = self.things.iter().map(|thing| thing.owner).collect();
        let mut all = attached_to(client, event, &owners).await?;
        let check = |thing: &Removable| {
            let Attached { material, subcontributions, submitters, others } =
                all.remove(&thing.owner).unwrap_or_default();
            let is_ours = |id| owners.iter().any(|it| matches!(it, Owner::Subcontribution(.., ours) if *ours == id));
            let parts = subcontributions.into_iter().filter(|(id, _)| !is_ours(*id));
            // An account is listed under its main address, which need not be the one that its person has.
            let (ours, mut strangers): (Vec<_>, Vec<_>) = submitters
                .into_iter()
                .partition(|it| it.email.as_ref().is_some_and(|it| thing.submitters.contains(it)));
            if strangers.iter().all(|it| it.user_id().is_some())
                && ours.len() + strangers.len() <= thing.submitters.len()
            {
                strangers.clear();
            }
            let additions = (material.iter().map(|title| format!("the material {title:?}")))
                .chain(parts.map(|(_, title)| format!("the subcontribution {title:?}")))
                .chain(strangers.iter().map(|principal| format!("rights for {}", principal.name)))
                .chain(others)
                .chain(thing.additions.clone());
            thing.edit.clone().into_iter().chain(added_under(thing.name(), additions.collect()).err())
        };
        let conflicts = self.things.iter().flat_map(check).take(10);
        conflicts.reduce(|all, next| all.and(next.message)).map_or(Ok(()), Err)
    }

    fn event(&self) -> Option<EventId> {
        self.things.first().map(|thing| thing.owner.event())
    }

    fn ids(things: &[Removable]) -> impl Iterator<Item = ContributionId> {
        things.iter().filter_map(|thing| if let Owner::Contribution(_, id) = thing.owner { Some(id) } else { None })
    }

    pub fn contributions(&self) -> Vec<ContributionId> {
        Self::ids(&self.things).collect()
    }

    pub fn sessions(&self) -> Vec<SessionId> {
        let id = |thing: &Removable| if let Owner::Session(_, id) = thing.owner { Some(id) } else { None };
        self.things.iter().filter_map(id).collect()
    }

    pub fn is_empty(&self) -> bool {
        self.things.is_empty() && self.session_types.is_empty()
    }

    pub fn changes(&self) -> Vec<(String, Changes)> {
        let things = self.things.iter().map(|thing| (thing.name(), Changes::removing(json!({"title": thing.title}))));
        things.chain(self.session_types.iter().map(TypeRemoval::changes)).collect()
    }

    /// Deletes the contributions with their slots, the subcontributions, and the event persons that only they had.
    pub async fn delete_contributions(&self, writer: &Writer) -> Result<()> {
        let (Some(event), talks) = (self.event(), self.contributions()) else { return Ok(()) };
        contributions::delete_all(writer, event, &talks).await?;
        for thing in &self.things {
            if let Owner::Subcontribution(_, talk, id) = thing.owner
                && !talks.contains(&talk)
            {
                contributions::delete_subcontribution(writer, event, talk, id).await?;
            }
        }
        people::forget(writer, event, self.things.iter().flat_map(|it| it.new_persons.clone()).collect()).await;
        Ok(())
    }

    /// Their blocks and breaks go too, and in a meeting the contributions in those blocks.
    pub async fn delete_sessions(&self, writer: &Writer) -> Result<()> {
        let Some(event) = self.event() else { return Ok(()) };
        sessions::delete_all(writer, event, &self.sessions()).await
    }

    /// Comes after the sessions are gone.
    pub async fn delete_session_types(&self, writer: &Writer) -> Result<()> {
        for removal in &self.session_types {
            removal.apply(writer).await?;
        }
        Ok(())
    }
}

async fn new_talks(client: &Client, records: &[ContributionCreated], are_unplaced: bool) -> Result<Vec<Removable>> {
    let Some(event) = records.first().map(|record| record.event) else { return Ok(Vec::new()) };
    let present = match records.iter().any(|record| record.id.is_none()) {
        true => contributions::list(client, event).await?.into_iter().map(|it| (it.id, it.title)).collect(),
        false => Vec::new(),
    };
    let sought = records.iter().map(|it| RecordedCreation { id: it.id, title: &it.made.title, older: &it.namesakes });
    let ids = ids_of(&sought.collect::<Vec<_>>(), present)?;
    let stored = StoredContribution::read_all(client, event, &Vec::from_iter(ids.iter().flatten().copied())).await?;
    let stored: BTreeMap<_, _> = stored.into_iter().map(|talk| (talk.id, talk)).collect();
    let check = |(record, now): (&ContributionCreated, &StoredContribution)| {
        let thing =
            Removable::new(Owner::Contribution(event, now.id), &now.title, [&record.made.people, &now.people()]);
        Removable { edit: record.require_unchanged(&thing.name(), now, are_unplaced).err(), ..thing }
    };
    Ok(records.iter().zip(ids).filter_map(|(record, id)| Some((record, stored.get(&id?)?))).map(check).collect())
}

async fn new_parts(client: &Client, records: &[SubcontributionCreated]) -> Result<Vec<Removable>> {
    let mut found = Vec::<(&SubcontributionCreated, SubcontributionId)>::new();
    for (event, talk) in records.iter().map(|it| (it.event, it.contribution)).collect::<BTreeSet<_>>() {
        let records: Vec<_> = records.iter().filter(|record| record.contribution == talk).collect();
        let is_unconfirmed = records.iter().any(|record| record.id.is_none());
        let present = match is_unconfirmed && !StoredContribution::read_all(client, event, &[talk]).await?.is_empty() {
            true => contributions::subcontributions_of(client, event, talk, None).await?,
            false => Vec::new(),
        };
        let sought =
            records.iter().map(|it| RecordedCreation { id: it.id, title: &it.made.title, older: &it.siblings });
        let ids = ids_of(&sought.collect::<Vec<_>>(), present.into_iter().map(|it| (it.id, it.title)).collect())?;
        found.extend(records.into_iter().zip(ids).filter_map(|(record, id)| Some((record, id?))));
    }
    let check = async |(record, id): (&SubcontributionCreated, SubcontributionId)| {
        let (owner, made) = (Owner::Subcontribution(record.event, record.contribution, id), &record.made);
        let now = record.if_unchanged(client, id).await?;
        Ok::<_, Error>(now.map(|now| Removable::new(owner, &made.title, [&made.people, &now])))
    };
    Ok(try_join_all(found.into_iter().map(check).collect::<Vec<_>>()).await?.into_iter().flatten().collect())
}

/// `going` are the contributions that the undo deletes or moves.
async fn new_sessions(
    client: &Client,
    records: &[SessionCreated],
    going: &[ContributionId],
    have_no_blocks: bool,
) -> Result<Vec<Removable>> {
    let Some(event) = records.first().map(|record| record.event) else { return Ok(Vec::new()) };
    let titles: Vec<_> = records.iter().map(SessionCreated::title).collect();
    let (present, mut talks, tracks) = tokio::try_join!(
        sessions::list(client, event),
        contributions::list(client, event),
        sessions::defaults_of_tracks(client, event, &titles)
    )?;
    let sought = records.iter().map(|it| RecordedCreation { id: it.id, title: it.title(), older: &it.namesakes });
    let ids = ids_of(&sought.collect::<Vec<_>>(), present.iter().map(|it| (it.id, it.title.clone())).collect())?;
    // On older releases the list names a contribution's session, but has no id for it.
    talks.retain(|talk| {
        !going.contains(&talk.id) && talk.session_title.as_deref().is_some_and(|it| titles.contains(&it))
    });
    let members = StoredContribution::read_all(client, event, &Vec::from_iter(talks.iter().map(|it| it.id))).await?;

    let check = async |record: &SessionCreated, id: SessionId| {
        let mut thing = Removable::new(Owner::Session(event, id), record.title(), [&[], &[]]);
        record.require_unchanged(client, &thing.name(), id).await?;
        let members = members.iter().filter(|talk| talk.session_id() == Some(id));
        thing.additions.extend(members.map(|talk| format!("the talk {:?}", talk.title)));
        let tracks = tracks.iter().filter(|(session, _)| *session == Some(id));
        thing.additions.extend(tracks.map(|(_, title)| format!("a place as the default of the track {title:?}")));
        if have_no_blocks && sessions::count_blocks(client, event, id).await? > 0 {
            thing.additions.push("a block".to_owned());
        }
        Ok::<_, Error>(thing)
    };
    let ids = ids.into_iter().map(|id| id.filter(|id| present.iter().any(|session| session.id == *id)));
    try_join_all(records.iter().zip(ids).filter_map(|(record, id)| Some(check(record, id?))).collect::<Vec<_>>()).await
}

/// For a change that makes one thing, outside the timetable.
async fn removing(undoing: &Undoing) -> Result<Reversal> {
    let removals = Removals::check(undoing, None).await?;
    if removals.is_empty() {
        return Ok(Reversal::default());
    }
    Ok(Reversal::new(removals.changes(), async move |writer| {
        removals.delete_contributions(&writer).await?;
        removals.delete_sessions(&writer).await?;
        removals.delete_session_types(&writer).await
    }))
}

macro_rules! removed_together {
    ($($record:ty: $kind:literal,)*) => {$(
        impl Record for $record {
            const KIND: &'static str = $kind;
            const ROUTES: Route = REMOVE;

            async fn reverse(self, undoing: &Undoing) -> Result<Reversal> {
                removing(undoing).await
            }
        }
    )*};
}

removed_together! {
    ContributionCreated: "contribution_created",
    SubcontributionCreated: "subcontribution_created",
    SessionCreated: "session_created",
}
