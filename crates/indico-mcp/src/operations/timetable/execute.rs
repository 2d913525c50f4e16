//! Carries out a plan, batch by batch.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use futures::StreamExt;
use indico::events::{EventType, ProtectionMode};
use indico::http::REQUESTS_PER_TOKEN;
use indico::{Changes, Client, Error, Result, sessions};
use indico_agenda::{Key, Plan, Programme, State, Step};

use super::Current;
use super::load::adopt_ids;
use super::step::{Made, Stage};
use crate::operations::protection::keep_protected;

/// The programme after a plan, with the ids that Indico gave.
pub struct Done {
    pub programme: Programme,
    /// What each edited form reported.
    pub(super) changes: BTreeMap<Key, Changes>,
}

impl Current<'_> {
    /// Warns of the plan's side effects once it is done. `client` decides whether a cancelled call stops halfway.
    pub async fn execute(&self, plan: &Plan, client: &Client) -> Result<Done> {
        self.protect(plan).await?;
        if self.event.kind == EventType::Lecture && !plan.steps.is_empty() {
            self.call
                .warn("This event is a lecture, whose page shows no timetable. Its type can be changed in Indico.");
        }
        let (mut state, mut changes) = (plan.start(), BTreeMap::<Key, Changes>::new());
        let done = AtomicU64::new(0);
        for batch in plan.batches() {
            let stage =
                Stage { call: self.call, client, event: self.event.id, plan, state: &state, blanks: &self.blanks };
            let failed = AtomicBool::new(false);
            // After a failure no step starts, but those under way finish, so that the error can tell what was done.
            let take = async |step: &Step| {
                if failed.load(Ordering::Relaxed) {
                    return None;
                }
                let made = stage.take(step).await.inspect_err(|_| failed.store(true, Ordering::Relaxed));
                let count = done.fetch_add(1, Ordering::Relaxed) + 1;
                self.call.progress(count, plan.steps.len() as u64, plan.describe(step));
                Some(made)
            };
            let running: Vec<_> = batch.iter().map(|step| take(step)).collect();
            let made: Vec<_> = futures::stream::iter(running).buffered(REQUESTS_PER_TOKEN).collect().await;
            for (step, made) in batch.into_iter().zip(made).filter_map(|(step, made)| Some((step, made?))) {
                let made = made.map_err(|error| error.about(format_args!("Could not {}", plan.describe(step))))?;
                state.take(step);
                record(&mut state, &mut changes, step, made);
            }
        }
        Stage { call: self.call, client, event: self.event.id, plan, state: &state, blanks: &self.blanks }
            .verify()
            .await?;
        self.call.warn_of(plan.warnings(&state.programme));
        Ok(Done { programme: state.programme, changes })
    }

    /// What changes session must not become visible to more people.
    async fn protect(&self, plan: &Plan) -> Result<()> {
        let id = |programme: &Programme, key: Key| programme[programme[key].session?].id;
        let mut moving = BTreeMap::<_, Vec<Key>>::new();
        for (key, _) in plan.before.things().filter(|(key, old)| old.session != plan.after[*key].session) {
            moving.entry((id(&plan.before, key), id(&plan.after, key))).or_default().push(key);
        }
        if moving.is_empty() {
            return Ok(());
        }
        let sessions = sessions::list(self.call.client(), self.event.id).await?;
        let protected = sessions.iter().filter(|session| session.protection == ProtectionMode::Protected);
        for session in protected {
            let leaving = moving.iter().filter(|((from, _), _)| *from == Some(session.id)).flat_map(|(_, keys)| keys);
            if let Some(key) = leaving.into_iter().find(|key| !plan.before[**key].is_talk()) {
                return Err(Error::conflict(format!(
                    "Outside the protected session {:?}, more people would see the {}. Add a new break instead.",
                    session.title,
                    plan.before.name(*key)
                )));
            }
        }
        for ((from, to), keys) in moving {
            let talks: Vec<_> = keys.iter().filter_map(|key| plan.before[*key].contribution_id).collect();
            keep_protected(self.call, &self.event, &sessions, &talks, from, to).await?;
        }
        Ok(())
    }
}

fn record(state: &mut State, changes: &mut BTreeMap<Key, Changes>, step: &Step, made: Made) {
    let programme = &mut state.programme;
    match (made, step, step.key()) {
        (Made::Session(id), Step::CreateSession(session), _) => programme[*session].id = Some(id),
        (Made::Sub(id), Step::WriteSub { talk, position, .. }, _) => {
            programme[*talk].subs.get_mut(*position).into_iter().for_each(|sub| sub.id = Some(id));
        }
        (Made::Entry(entry), _, Some(key)) => adopt_ids(&mut programme[key], &entry),
        (Made::Talk(talk, entry), _, Some(key)) => {
            let thing = &mut programme[key];
            (thing.contribution_id, thing.public_id, thing.entry_id) =
                (Some(talk.id), Some(talk.public_id), Some(entry));
        }
        (Made::Slot(id, length), _, Some(key)) => (programme[key].entry_id, programme[key].length) = (Some(id), length),
        (Made::Changes(made), _, Some(key)) => changes.entry(key).or_default().merge(made),
        _ => {}
    }
}
