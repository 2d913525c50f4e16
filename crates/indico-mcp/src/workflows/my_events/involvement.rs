//! What the caller has to do with an event. Indico says only that there is something, so this asks for the likeliest
//! and cheapest reasons first, and for the others only while it has found none.

use std::collections::{BTreeSet, HashSet};

use futures::future::try_join_all;
use indico::contents::Selection;
use indico::events::Event;
use indico::{Client, Route, registration, reviewing, timetable};
use indico_model::ids::EventId;
use indico_model::{EventType, Result};
use serde::Serialize;

use super::talks::{self, Talk};
use crate::workflows::speaker::Speaker;

pub(super) const ROUTES: Route =
    Route::group(&[registration::IS_REGISTERED, reviewing::IS_REVIEWER, timetable::MY_SESSIONS]);

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    Manager,
    Chair,
    Speaker,
    Author,
    Coordinator,
    Reviewer,
    Registrant,
    Favourite,
    /// Such as the author of an abstract.
    Other,
}

#[derive(Default)]
pub struct Involvement {
    pub roles: BTreeSet<Role>,
    /// By start, with the unscheduled last.
    pub talks: Vec<Talk>,
    /// Whether Indico may be keeping a talk of the caller's from them.
    pub may_lack_talks: bool,
    pub omits_subcontributions: bool,
}

impl Involvement {
    pub(super) async fn in_each(
        client: &Client,
        me: &Speaker,
        favourites: &HashSet<EventId>,
        events: &[&Event],
        mut exports: Vec<Selection>,
    ) -> Result<Vec<Self>> {
        let is_exported = |event: &Event| match event.kind {
            EventType::Conference => talks::is_short(event.start, event.end),
            EventType::Lecture => me.is_among(&event.chairs),
            EventType::Meeting => true,
        };
        let mut ids: Vec<_> = events.iter().filter(|event| is_exported(event)).map(|event| event.id).collect();
        ids.retain(|id| exports.iter().all(|export| export.event.id != *id));
        exports.extend(talks::exported(client, me, &ids).await?);
        let parts = events.iter().map(|event| {
            let export = exports.iter().find(|export| export.event.id == event.id);
            Self::in_event(client, me, event, favourites.contains(&event.id), export)
        });
        try_join_all(parts.collect::<Vec<_>>()).await
    }

    async fn in_event(
        client: &Client,
        me: &Speaker,
        event: &Event,
        is_favourite: bool,
        export: Option<&Selection>,
    ) -> Result<Self> {
        let mut part = Self::default();
        part.add(Role::Manager, event.can_manage);
        part.add(Role::Chair, event.kind != EventType::Lecture && me.is_among(&event.chairs));
        part.add(Role::Favourite, is_favourite);
        if let Some(export) = export {
            part.add_talks(talks::of_parts(client, &export.parts).await?);
        }
        let is_conference = event.kind == EventType::Conference;
        let may_be_draft = |export: &Selection| export.looks_empty && !event.can_manage;
        let wants_list = event.kind != EventType::Lecture
            && (is_conference || part.roles.is_empty() || export.is_some_and(may_be_draft));
        let wants_registration = is_conference || part.roles.is_empty();
        let (listed, is_registered) = tokio::try_join!(
            only_if(wants_list, talks::listed(client, me, event, &part.talks)),
            only_if(wants_registration, registration::is_registered(client, event.id))
        )?;
        part.add(Role::Registrant, is_registered);
        let is_list_refused = wants_list && listed.is_none();
        if let Some(listed) = listed {
            part.add(Role::Author, listed.is_author);
            part.add_talks(listed.talks);
            part.may_lack_talks = listed.has_closed;
        }
        if part.roles.is_empty() {
            let (sessions, is_reviewer) = tokio::try_join!(
                only_if(event.kind != EventType::Lecture, timetable::coordinated_sessions(client, event.id)),
                only_if(is_conference, reviewing::is_reviewer(client, event.id))
            )?;
            part.add(Role::Coordinator, !sessions.is_empty());
            part.add(Role::Reviewer, is_reviewer);
        }
        let mut late_export = None;
        if is_conference && export.is_none() && (is_list_refused || part.roles.is_empty()) {
            late_export = talks::exported(client, me, &[event.id]).await?.pop();
        }
        if let Some(export) = &late_export {
            part.add_talks(talks::of_parts(client, &export.parts).await?);
        }
        let export = export.or(late_export.as_ref());
        part.omits_subcontributions = is_conference && export.is_none();
        part.may_lack_talks |= is_list_refused && export.is_none_or(may_be_draft);
        part.add(Role::Other, part.roles.is_empty());
        Ok(part)
    }

    fn add(&mut self, role: Role, holds: bool) {
        self.roles.extend(holds.then_some(role));
    }

    fn add_talks(&mut self, talks: Vec<Talk>) {
        self.add(Role::Speaker, !talks.is_empty());
        self.talks.extend(talks);
        self.talks.sort_by_key(|talk| (talk.start.is_none(), talk.start, talk.owner.contribution()));
    }
}

async fn only_if<T: Default>(is_wanted: bool, read: impl Future<Output = Result<T>>) -> Result<T> {
    if is_wanted { read.await } else { Ok(T::default()) }
}
