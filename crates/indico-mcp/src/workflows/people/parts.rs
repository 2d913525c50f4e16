//! Who has which part in an event. Indico keeps each role in another place.

use std::sync::Arc;

use indico::contributions::{self, Contribution, Slots};
use indico::events::{self, Event};
use indico::letters::Talk;
use indico::timetable::{self, Timetable};
use indico::users::principals::Principal;
use indico::{Client, Right, Route, abstracts, papers};
use indico_model::ids::EventId;
use indico_model::people::{AuthorType, Role, StoredPerson};
use indico_model::reviewing::AbstractState;
use indico_model::text::comma_list;
use indico_model::{Code, EventType, Result};

use super::{Duty, Participation};
use crate::workflows::contribution_lists;

pub const ROUTES: Route = Route::group(&[
    Route::group(&[events::READ, timetable::READ]),
    Route::group(&[contributions::LIST, contributions::SLOTS, contributions::ANY_SUBCONTRIBUTIONS]),
    Route::group(&[abstracts::REVIEWERS, abstracts::EXPORT, papers::REVIEWERS]),
]);

pub struct Participations {
    pub event: Event,
    pub all: Vec<Participation>,
    /// Also those that have nobody.
    pub talks: Vec<Arc<Talk>>,
}

impl Participations {
    /// Those in `roles`. Talks are read for speakers and authors, or if `needs_talks`.
    pub async fn read(client: &Client, id: EventId, roles: &[Role], needs_talks: bool) -> Result<Self> {
        client.require_token()?;
        let wants = |role| roles.contains(&role);
        let needs_talks = needs_talks || wants(Role::Speakers) || wants(Role::Authors);
        let listed = async {
            if needs_talks { contributions::list_with_subcontributions(client, id).await } else { Ok(Vec::new()) }
        };
        let ((event, posters), listed, conveners, reviewers) = tokio::try_join!(
            biased;
            Slots::with_event(client, id, needs_talks),
            listed,
            async { if wants(Role::Conveners) { conveners(client, id).await } else { Ok(Vec::new()) } },
            async { if wants(Role::Reviewers) { reviewers(client, id, roles.len() == 1).await } else { Ok(Vec::new()) } },
        )?;
        let mut listed = contribution_lists::add_session_ids(client, id, listed).await?;
        posters.apply_to(&mut listed, &event.zone);
        contribution_lists::sort(&mut listed);
        let talks: Vec<_> = listed.iter().flat_map(|it| talks_of(it, client, &event, &posters)).map(Arc::new).collect();

        let heading = if event.kind == EventType::Lecture { Role::Speakers } else { Role::Chairs };
        let heads = event.chairs.iter().map(|who| part(who, heading, Duty::General));
        let in_talks = talks.iter().flat_map(|talk| parts_in(&talk.people, || Duty::Talk(talk.clone())));
        let mut all: Vec<_> = in_talks.chain(conveners).chain(heads).chain(reviewers).collect();
        all.retain(|part| part.role.is_some_and(wants));
        if all.iter().any(|part| part.who.email.is_none() && part.who.email_hash.is_some()) {
            return Err(
                Right::ManageEvent.refusal(format!("Indico shows the addresses in event {id} only to its managers."))
            );
        }
        Ok(Self { event, all, talks })
    }

    /// The speakers and authors of the abstracts in a state, as far as they are among `roles`.
    pub async fn of_abstracts(client: &Client, id: EventId, roles: &[Role], state: AbstractState) -> Result<Self> {
        client.require_token()?;
        let (event, mut exported) = tokio::try_join!(biased; Event::read(client, id), abstracts::export(client, id))?;
        exported.sort_by_key(|it| it.heading.public_id);
        let (mut all, mut unreached) = (Vec::new(), Vec::new());
        for it in exported.into_iter().filter(|it| it.state == state).map(Arc::new) {
            let mut parts = parts_in(&it.persons, || Duty::Abstract(it.clone()));
            parts.retain(|part| part.role.is_some_and(|role| roles.contains(&role)));
            unreached.extend(parts.is_empty().then(|| format!("{:?}", it.heading.title)));
            all.extend(parts);
        }
        if !unreached.is_empty() {
            client.warn(format!("These abstracts list nobody in that role: {}.", comma_list(unreached, 20)));
        }
        Ok(Self { event, all, talks: Vec::new() })
    }
}

fn part(who: &StoredPerson, role: Role, duty: Duty) -> Participation {
    Participation { who: who.clone(), account: None, role: Some(role), duty }
}

/// A contribution, and then its subcontributions.
fn talks_of(contribution: &Contribution, client: &Client, event: &Event, posters: &Slots) -> Vec<Talk> {
    let whole = || Talk {
        contribution: contribution.id,
        subcontribution: None,
        public_id: contribution.public_id,
        title: contribution.title.clone(),
        code: contribution.code.clone(),
        board_number: contribution.board_number.clone(),
        start: contribution.start.map(|start| event.zone.local(start)),
        minutes: Some(contribution.duration.as_mins()),
        is_poster: posters.get(contribution.id).is_some(),
        session: contribution.session_id,
        people: contribution.people.clone(),
        url: contributions::url(client, event.id, contribution.id),
    };
    let inner = contribution.subcontributions.iter().map(|inner| Talk {
        subcontribution: Some(inner.id),
        title: inner.title.clone(),
        minutes: inner.minutes.map(i64::from),
        people: inner.speakers.iter().map(|who| StoredPerson { speaker: Some(true), ..who.clone() }).collect(),
        url: contributions::subcontribution_url(client, event.id, contribution.id, inner.id),
        ..whole()
    });
    [whole()].into_iter().chain(inner).collect()
}

fn parts_in(people: &[StoredPerson], duty: impl Fn() -> Duty) -> Vec<Participation> {
    let speakers = people.iter().filter(|who| who.speaker == Some(true)).map(|who| (who, Role::Speakers));
    let authors = people.iter().filter(|who| who.author_type != AuthorType::None).map(|who| (who, Role::Authors));
    speakers.chain(authors).map(|(who, role)| part(who, role, duty())).collect()
}

async fn conveners(client: &Client, event: EventId) -> Result<Vec<Participation>> {
    let mut parts = Vec::new();
    for entry in Timetable::read(client, event).await?.entries.iter().filter(|entry| entry.contribution.is_none()) {
        let Some(session) = entry.session_id() else { continue };
        let duty = || Duty::Block { entry: entry.id, session, title: entry.shown_title().to_owned() };
        parts.extend(entry.people.iter().map(|who| part(who, Role::Conveners, duty())));
    }
    Ok(parts)
}

/// A call that is off has none. One that the caller may not manage is an error only if nothing else is left to show.
async fn reviewers(client: &Client, event: EventId, is_only_role: bool) -> Result<Vec<Participation>> {
    let (of_abstracts, of_papers) = tokio::join!(abstract_reviewers(client, event), paper_reviewers(client, event));
    let has_more = !is_only_role || of_abstracts.is_ok() || of_papers.is_ok();
    let mut parts = Vec::new();
    for (call, read) in [("abstracts", of_abstracts), ("papers", of_papers)] {
        match read {
            Err(error) if error.code == Code::Disabled => {}
            Err(error) if error.is_denial() && has_more => {
                client.warn(format!("Any reviewers of {call} are left out. {}", error.message));
            }
            read => parts.extend(read?),
        }
    }
    Ok(parts)
}

async fn abstract_reviewers(client: &Client, event: EventId) -> Result<Vec<Participation>> {
    let reviewers = abstracts::Reviewers::read(client, event).await?;
    let mut parts: Vec<_> = reviewers.all().into_iter().map(|who| reviewing(who, Duty::General)).collect();
    let mut exported = if parts.is_empty() { Vec::new() } else { abstracts::export(client, event).await? };
    exported.sort_by_key(|it| it.heading.public_id);
    for it in &exported {
        let duty = || Duty::OwedAbstract(it.heading.id, it.heading.title.clone());
        parts.extend(reviewers.owing(it).into_iter().map(|who| reviewing(who, duty())));
    }
    Ok(parts)
}

async fn paper_reviewers(client: &Client, event: EventId) -> Result<Vec<Participation>> {
    let mut parts = Vec::new();
    for papers::Reviewer { who, owes } in papers::reviewers(client, event).await? {
        let owed = owes.into_iter().map(|(id, title)| Duty::OwedPaper(id, title));
        parts.extend([Duty::General].into_iter().chain(owed).map(|duty| reviewing(&who, duty)));
    }
    Ok(parts)
}

fn reviewing(who: &Principal, duty: Duty) -> Participation {
    Participation { who: who.as_person(), account: Some(who.identifier.clone()), role: Some(Role::Reviewers), duty }
}
