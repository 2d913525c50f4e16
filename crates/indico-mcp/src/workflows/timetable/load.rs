//! Reads a programme, each part only for the calls that need it.

use std::collections::{HashMap, HashSet};

use indico::Client;
use indico::contributions::{self, Contribution};
use indico::events::Event;
use indico::people::Directory;
use indico::sessions::{self, SessionTraits};
use indico::timetable::{Entry, Timetable};
use indico_agenda::{Activity, Key, Labels, Period, Programme, Session, SessionKey};
use indico_model::ids::{ContributionId, EntryId, EventId, SessionId};
use indico_model::text::{Format, stored_to_markdown};
use indico_model::time::SignedDuration;
use indico_model::{Code, EntryKind, EventType, Result, if_allowed, if_visible};

use super::{LiveProgramme, classic};
use crate::workflows::contribution_lists::with_session_ids;
use crate::workflows::sessions::warn_if_partial;

impl LiveProgramme {
    /// What is scheduled.
    pub async fn read(client: &Client, event: EventId) -> Result<Self> {
        let (event, timetable) = Timetable::read_for_editing(client, event).await?;
        // The timetable shows posters at their block's times, not at their own.
        let is_poster = |entry: &Entry| entry.parent.is_some() && entry.session.as_ref().is_some_and(|it| it.is_poster);
        let has_posters = timetable.entries.iter().any(is_poster);
        let contributions = match has_posters {
            true => if_allowed(contributions::list(client, event.id).await)?,
            false => None,
        };
        let mut live = Self::of(client, event, timetable);
        live.hides_poster_times = has_posters && contributions.is_none();
        live.merge(contributions.into_iter().flatten().filter(|contribution| contribution.start.is_some()));
        Ok(live)
    }

    /// Also the unscheduled contributions, and every contribution's authors. In a draft, a coordinator gets only their
    /// timetable.
    pub async fn read_with_contributions(client: &Client, event: EventId) -> Result<(Self, bool)> {
        let contributions = async { if_allowed(with_session_ids(client, event).await) };
        let ((event, timetable), contributions) =
            tokio::try_join!(Timetable::read_for_editing(client, event), contributions)?;
        warn_if_partial(client, &timetable);
        let (mut live, has_contributions) = (Self::of(client, event, timetable), contributions.is_some());
        live.merge(contributions.into_iter().flatten());
        Ok((live, has_contributions))
    }

    /// For taking an entry out, which needs no new time.
    pub async fn read_for_removing(client: &Client, event: EventId, entry: EntryId) -> Result<(Self, Key)> {
        let (event, timetable) = Timetable::read_with_event(client, event).await?;
        let mut live = Self::of(client, event, timetable);
        let key = live.programme.entry(entry)?;
        // An undo needs a poster's own time.
        if let Some(poster) = live.programme[key].contribution_id.filter(|_| live.programme.is_poster(key)) {
            let poster = if_visible(Contribution::read(client, live.event.id, poster).await)?;
            live.hides_poster_times = poster.is_none();
            live.merge(poster.into_iter());
        }
        // Unscheduled contributions lose their session's protection when it goes.
        if live.programme.session_ending_with(key).is_some() {
            let contributions = contributions::list(client, live.event.id).await?;
            live.merge(contributions.into_iter().filter(|contribution| contribution.start.is_none()));
        }
        Ok((live, key))
    }

    pub(super) fn of(client: &Client, event: Event, timetable: Timetable) -> Self {
        let mut programme = Programme::new(event.zone.clone(), Period { start: event.start, end: event.end });
        programme.event_id = Some(event.id);
        programme.is_conference = event.kind == EventType::Conference;
        programme.manages_event = event.can_manage;
        programme.room = event.place.room_name.clone().unwrap_or_default();
        let (mut sessions, mut blocks, mut marked_up) = (HashMap::new(), HashMap::new(), HashSet::new());
        // Blocks come first, for their contents to refer to.
        let (outer, inner): (Vec<_>, Vec<_>) = timetable.entries.into_iter().partition(|entry| entry.parent.is_none());
        for entry in outer.into_iter().chain(inner) {
            let session = entry.session.as_ref().map(|session| {
                *sessions.entry(session.id).or_insert_with(|| {
                    let (id, is_poster, contribution_length) =
                        (Some(session.id), session.is_poster, session.contribution_length);
                    programme.add_session(Session {
                        id,
                        is_poster,
                        contribution_length,
                        ..Session::new(&session.title)
                    })
                })
            });
            let is_block = entry.kind == EntryKind::SessionBlock;
            if let Some(session) = session.filter(|_| is_block && entry.inherits_place && entry.room != programme.room)
            {
                programme[session].room = Some(entry.room.clone());
            }
            let mut activity = Activity::new(entry.kind, &entry.title, entry.end.duration_since(entry.start));
            adopt_ids(&mut activity, &entry);
            (activity.start, activity.session, activity.has_material) =
                (Some(entry.start), session, entry.has_material);
            activity.parent = entry.parent.and_then(|parent| blocks.get(&parent).copied());
            activity.room = Some(entry.room).filter(|_| !entry.inherits_place);
            activity.description = match entry.kind {
                EntryKind::SessionBlock => String::new(),
                EntryKind::Contribution => stored_to_markdown(&entry.description),
                EntryKind::Break => Format::Markdown.read(&entry.description),
            };
            activity.people = entry.people;
            let key = programme.add(activity);
            blocks.insert(entry.id, key);
            marked_up.extend(Some(key).filter(|_| !is_block && has_markup(&entry.description)));
        }
        Self {
            client: client.clone(),
            directory: Directory::new(event.id),
            event,
            programme,
            drop_formatting: false,
            creation_forms: Default::default(),
            tracks: Vec::new(),
            marked_up,
            hides_poster_times: false,
            restorations: HashMap::new(),
        }
    }

    pub(super) fn contributions_by_id(&self) -> HashMap<ContributionId, Key> {
        self.programme.activities().filter_map(|(key, activity)| Some((activity.contribution_id?, key))).collect()
    }

    pub(super) fn merge(&mut self, contributions: impl Iterator<Item = Contribution>) {
        let known = self.contributions_by_id();
        for contribution in contributions {
            let key = match known.get(&contribution.id) {
                Some(key) => *key,
                None if contribution.start.is_none() => self.add_unscheduled(&contribution),
                // Scheduled between the two reads.
                None => continue,
            };
            if self.programme.is_poster(key) && contribution.start.is_some() {
                (self.programme[key].start, self.programme[key].length) = (contribution.start, contribution.duration);
            }
            self.programme[key].people = contribution.people;
            self.programme[key].labels = Labels {
                track: contribution.track.unwrap_or_default(),
                kind: contribution.kind.unwrap_or_default(),
                board_number: contribution.board_number,
            };
        }
    }

    fn add_unscheduled(&mut self, contribution: &Contribution) -> Key {
        let title = contribution.session_title.as_deref().unwrap_or_default();
        let key = self.programme.add(Activity {
            contribution_id: Some(contribution.id),
            public_id: Some(contribution.public_id),
            description: stored_to_markdown(&contribution.description),
            ..Activity::new(EntryKind::Contribution, &contribution.title, contribution.duration)
        });
        self.marked_up.extend(Some(key).filter(|_| has_markup(&contribution.description)));
        self.programme[key].session = contribution.session_id.map(|id| self.session_called(id, title));
        self.programme[key].room =
            contribution.place.room_name.clone().filter(|room| !self.programme.is_in_room(key, room));
        key
    }

    pub(super) fn session_called(&mut self, id: SessionId, title: &str) -> SessionKey {
        let known = self.programme.session(id);
        known.unwrap_or_else(|_| self.programme.add_session(Session { id: Some(id), ..Session::new(title) }))
    }

    /// A session, be it one without blocks.
    pub async fn session(&mut self, id: SessionId) -> Result<SessionKey> {
        if let Ok(key) = self.programme.session(id) {
            return Ok(key);
        }
        let traits = SessionTraits::read(&self.client, self.event.id, id).await?;
        let key = self.session_called(id, &traits.title);
        self.learn(key, traits);
        Ok(key)
    }

    pub(super) fn learn(&mut self, session: SessionKey, traits: SessionTraits) {
        self.programme[session].is_poster = traits.is_poster;
        self.programme[session].room = traits.room.filter(|room| *room != self.programme.room);
    }

    /// A contribution, be it one without a slot. Its length is zero if the caller may not know it.
    pub async fn contribution(&mut self, id: ContributionId) -> Result<Key> {
        if let Ok(key) = self.programme.contribution(id) {
            return Ok(key);
        }
        let (client, event) = (&self.client, self.event.id);
        let error = match Contribution::read(client, event, id).await {
            Ok(contribution) => return Ok(self.add_unscheduled(&contribution)),
            Err(error) if !self.event.can_manage && (error.is_denial() || error.code == Code::NotFound) => error,
            Err(error) => return Err(error),
        };
        let blocks: HashMap<_, _> =
            self.programme.activities().filter_map(|(_, it)| it.session.zip(it.block_id)).collect();
        for (session, block) in blocks {
            let Some(session_id) = self.programme[session].id else { continue };
            let unscheduled = if_allowed(sessions::unscheduled(client, event, session_id, block).await)?;
            if let Some(contribution) = unscheduled.into_iter().flatten().find(|contribution| contribution.id == id) {
                let activity = Activity::new(EntryKind::Contribution, &contribution.title, SignedDuration::ZERO);
                return Ok(self.programme.add(Activity {
                    contribution_id: Some(id),
                    session: Some(session),
                    ..activity
                }));
            }
        }
        Err(error)
    }

    /// Reads the event's default length for contributions.
    pub async fn learn_contribution_length(&mut self) -> Result<()> {
        let day = *self.programme.days().start();
        let length = classic::contribution_length(&self.client, self.event.id, day, &self.creation_forms).await;
        self.programme.contribution_length =
            if_allowed(length)?.flatten().unwrap_or(self.programme.contribution_length);
        Ok(())
    }
}

fn has_markup(stored: &str) -> bool {
    stored.contains('<') || stored.contains("data:")
}

pub(super) fn adopt_ids(activity: &mut Activity, entry: &Entry) {
    activity.entry_id = Some(entry.id);
    (activity.contribution_id, activity.public_id) = entry.contribution.unzip();
    activity.block_id = entry.block.filter(|_| activity.is_block());
}
