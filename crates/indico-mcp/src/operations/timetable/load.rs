//! Reads a programme, each part only for the calls that need it.

use std::collections::{HashMap, HashSet};

use futures::future::try_join_all;
use indico::contributions::{self, Contribution, Parts};
use indico::events::{Event, EventType};
use indico::ids::{ContributionId, EventId, SessionId};
use indico::people::Directory;
use indico::text::{Format, fold, stored_to_markdown};
use indico::time::SignedDuration;
use indico::timetable::{self, Entry, EntryKind, SessionTraits, Timetable};
use indico::{Code, Result, if_allowed, sessions};
use indico_agenda::{Agenda, ItemKind, Key, Period, Programme, Session, SessionKey, Sub, Thing};

use super::Current;
use crate::operations::sessions::warn_if_partial;
use crate::operations::talks::with_session_ids;
use crate::registry::Call;

impl<'a> Current<'a> {
    /// What is scheduled.
    pub async fn read(call: &'a Call, event: EventId) -> Result<Self> {
        let client = call.client();
        let (event, timetable) = Timetable::read_for_editing(client, event).await?;
        // The timetable shows posters at their block's times, not at their own.
        let is_poster = |entry: &Entry| entry.parent.is_some() && entry.session.as_ref().is_some_and(|it| it.is_poster);
        let talks = match timetable.entries.iter().any(is_poster) {
            true => if_allowed(contributions::list(client, event.id).await)?,
            false => None,
        };
        let mut current = Self::of(call, event, timetable);
        current.merge(talks.into_iter().flatten().filter(|talk| talk.start.is_some()));
        Ok(current)
    }

    /// Also the unscheduled talks, and every talk's authors. In a draft, a coordinator gets only their timetable.
    pub async fn read_with_talks(call: &'a Call, event: EventId) -> Result<(Self, bool)> {
        let client = call.client();
        let talks = async { if_allowed(with_session_ids(client, event).await) };
        let ((event, timetable), talks) = tokio::try_join!(Timetable::read_for_editing(client, event), talks)?;
        warn_if_partial(call, &timetable);
        let (mut current, has_talks) = (Self::of(call, event, timetable), talks.is_some());
        current.merge(talks.into_iter().flatten());
        Ok((current, has_talks))
    }

    fn of(call: &'a Call, event: Event, timetable: Timetable) -> Self {
        let mut programme = Programme::new(event.zone.clone(), Period { start: event.start, end: event.end });
        programme.is_conference = event.kind == EventType::Conference;
        programme.manages_event = event.can_manage;
        programme.room = event.place.room_name.clone().unwrap_or_default();
        let (mut sessions, mut blocks, mut marked_up) = (HashMap::new(), HashMap::new(), HashSet::new());
        // Blocks come first, for their contents to refer to.
        let (outer, inner): (Vec<_>, Vec<_>) = timetable.entries.into_iter().partition(|entry| entry.parent.is_none());
        for entry in outer.into_iter().chain(inner) {
            let session = entry.session.as_ref().map(|session| {
                *sessions.entry(session.id).or_insert_with(|| {
                    let (id, is_poster, talk_length) = (Some(session.id), session.is_poster, session.talk_length);
                    programme.add_session(Session { id, is_poster, talk_length, ..Session::new(&session.title) })
                })
            });
            let is_block = entry.kind == EntryKind::SessionBlock;
            if let Some(session) = session.filter(|_| is_block && entry.inherits_place && entry.room != programme.room)
            {
                programme[session].room = Some(entry.room.clone());
            }
            let mut thing = Thing::new(entry.kind, &entry.title, entry.end.duration_since(entry.start));
            adopt_ids(&mut thing, &entry);
            (thing.start, thing.session, thing.has_material) = (Some(entry.start), session, entry.has_material);
            thing.parent = entry.parent.and_then(|parent| blocks.get(&parent).copied());
            thing.room = Some(entry.room).filter(|_| !entry.inherits_place);
            thing.description = match entry.kind {
                EntryKind::SessionBlock => String::new(),
                EntryKind::Contribution => stored_to_markdown(&entry.description),
                EntryKind::Break => Format::Markdown.read(&entry.description),
            };
            thing.people = entry.people;
            let key = programme.add(thing);
            blocks.insert(entry.id, key);
            marked_up.extend(Some(key).filter(|_| !is_block && has_markup(&entry.description)));
        }
        let (blanks, directory) = (Default::default(), Directory::new(event.id));
        Self { call, event, programme, drop_formatting: false, blanks, directory, marked_up }
    }

    fn talks_by_id(&self) -> HashMap<ContributionId, Key> {
        self.programme.things().filter_map(|(key, thing)| Some((thing.contribution_id?, key))).collect()
    }

    fn merge(&mut self, talks: impl Iterator<Item = Contribution>) {
        let known = self.talks_by_id();
        for talk in talks {
            let key = match known.get(&talk.id) {
                Some(key) => *key,
                None if talk.start.is_none() => self.add_unscheduled(&talk),
                // Scheduled between the two reads.
                None => continue,
            };
            if self.programme.is_poster(key) && talk.start.is_some() {
                (self.programme[key].start, self.programme[key].length) = (talk.start, talk.duration);
            }
            self.programme[key].people = talk.people;
        }
    }

    fn add_unscheduled(&mut self, talk: &Contribution) -> Key {
        let title = talk.session_title.as_deref().unwrap_or_default();
        let key = self.programme.add(Thing {
            contribution_id: Some(talk.id),
            public_id: Some(talk.public_id),
            description: stored_to_markdown(&talk.description),
            ..Thing::new(EntryKind::Contribution, &talk.title, talk.duration)
        });
        self.marked_up.extend(Some(key).filter(|_| has_markup(&talk.description)));
        self.programme[key].session = talk.session_id.map(|id| self.session_called(id, title));
        self.programme[key].room = talk.place.room_name.clone().filter(|room| !self.programme.is_in_room(key, room));
        key
    }

    fn session_called(&mut self, id: SessionId, title: &str) -> SessionKey {
        let known = self.programme.session(id);
        known.unwrap_or_else(|_| self.programme.add_session(Session { id: Some(id), ..Session::new(title) }))
    }

    /// A session, be it one without blocks.
    pub async fn session(&mut self, id: SessionId) -> Result<SessionKey> {
        if let Ok(key) = self.programme.session(id) {
            return Ok(key);
        }
        let traits = SessionTraits::read(self.call.client(), self.event.id, id).await?;
        let key = self.session_called(id, &traits.title);
        self.learn(key, traits);
        Ok(key)
    }

    fn learn(&mut self, session: SessionKey, traits: SessionTraits) {
        self.programme[session].is_poster = traits.is_poster;
        self.programme[session].room = traits.room.filter(|room| *room != self.programme.room);
    }

    /// A talk, be it one without a slot. Its length is zero if the caller may not know it.
    pub async fn talk(&mut self, id: ContributionId) -> Result<Key> {
        if let Ok(key) = self.programme.talk(id) {
            return Ok(key);
        }
        let (client, event) = (self.call.client(), self.event.id);
        let error = match Contribution::read(client, event, id).await {
            Ok(talk) => return Ok(self.add_unscheduled(&talk)),
            Err(error) if !self.event.can_manage && (error.is_denial() || error.code == Code::NotFound) => error,
            Err(error) => return Err(error),
        };
        let blocks: HashMap<_, _> = self.programme.things().filter_map(|(_, it)| it.session.zip(it.block_id)).collect();
        for (session, block) in blocks {
            let Some(session_id) = self.programme[session].id else { continue };
            let waiting = if_allowed(timetable::waiting(client, event, session_id, block).await)?;
            if let Some(talk) = waiting.into_iter().flatten().find(|talk| talk.id == id) {
                let thing = Thing::new(EntryKind::Contribution, &talk.title, SignedDuration::ZERO);
                return Ok(self.programme.add(Thing { contribution_id: Some(id), session: Some(session), ..thing }));
            }
        }
        Err(error)
    }

    /// Reads the event's default length for talks.
    pub async fn learn_talk_length(&mut self) -> Result<()> {
        let day = *self.programme.days().start();
        let length = timetable::talk_length(self.call.client(), self.event.id, day, &self.blanks).await;
        self.programme.talk_length = if_allowed(length)?.flatten().unwrap_or(self.programme.talk_length);
        Ok(())
    }

    /// Reads what else it takes to plan this agenda.
    pub async fn prepare_for(&mut self, agenda: &mut Agenda) -> Result<()> {
        let is_talk = |item: &&indico_agenda::Item| item.kind.is_none_or(|kind| kind == ItemKind::Contribution);
        let mut talks = agenda.items.iter().filter(is_talk).filter(|item| item.contribution_id.is_none());
        if talks.any(|item| {
            item.duration_minutes.is_none() && item.session.as_deref().is_none_or(|it| it.trim().is_empty())
        }) {
            self.learn_talk_length().await?;
        }
        self.learn_sessions(agenda).await?;
        self.learn_subs(agenda).await?;
        self.recognise_people(agenda).await
    }

    /// The sessions that an agenda may need and that have no block yet.
    async fn learn_sessions(&mut self, agenda: &Agenda) -> Result<()> {
        let (client, event) = (self.call.client(), self.event.id);
        let named: HashSet<_> = agenda.items.iter().filter_map(indico_agenda::Item::session_title).map(fold).collect();
        let in_timetable: HashSet<_> = self.programme.scheduled().filter_map(|(_, thing, _)| thing.session).collect();
        let known: HashSet<_> = in_timetable.iter().map(|session| fold(&self.programme[*session].title)).collect();
        if named.is_subset(&known) || !self.event.can_manage {
            return Ok(());
        }
        let missing = |session: &sessions::Session| {
            named.contains(&fold(&session.title)) && !known.contains(&fold(&session.title))
        };
        let reads = sessions::list(client, event).await?.into_iter().filter(missing).map(|session| async move {
            let read = tokio::try_join!(
                SessionTraits::read(client, event, session.id),
                sessions::talk_length(client, event, session.id)
            );
            read.map(|(traits, length)| (session.id, traits, length))
        });
        for (id, traits, length) in try_join_all(reads).await? {
            let key = self.session_called(id, &traits.title);
            self.learn(key, traits);
            if let Some(length) = length {
                self.programme[key].talk_length = length.duration();
            }
        }
        Ok(())
    }

    async fn learn_subs(&mut self, agenda: &Agenda) -> Result<()> {
        let wanted: Vec<_> = agenda.items.iter().filter(|item| item.kind == Some(ItemKind::Subcontribution)).collect();
        let talks = self.talks_by_id();
        if wanted.is_empty() || talks.is_empty() {
            return Ok(());
        }
        let described = wanted.iter().filter(|item| item.description.is_some() || item.description_edit.is_some());
        let described: HashSet<_> = described.filter_map(|item| item.title.as_deref()).map(fold).collect();
        let (client, event) = (self.call.client(), self.event.id);
        for talk in contributions::list_from_export(client, event, true).await? {
            let Some(key) = talks.get(&talk.id) else { continue };
            for part in talk.subcontributions {
                let description = match described.contains(&fold(&part.title)) {
                    true => {
                        Parts { client, event, talk: talk.id, directory: &self.directory }.description(part.id).await?
                    }
                    false => String::new(),
                };
                let length = SignedDuration::from_mins(part.minutes.unwrap_or_default().into());
                let sub = Sub { id: Some(part.id), title: part.title, length, people: part.speakers, description };
                self.programme[*key].subs.push(sub);
            }
        }
        Ok(())
    }
}

fn has_markup(stored: &str) -> bool {
    stored.contains('<') || stored.contains("data:")
}

pub(super) fn adopt_ids(thing: &mut Thing, entry: &Entry) {
    thing.entry_id = Some(entry.id);
    (thing.contribution_id, thing.public_id) = entry.contribution.unzip();
    thing.block_id = entry.block.filter(|_| thing.is_block());
}
