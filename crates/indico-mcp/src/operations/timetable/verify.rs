//! Compares Indico's timetable with what the steps should have made of it.

use std::collections::{BTreeSet, HashMap, HashSet};

use indico::http::only_new;
use indico::text::listed;
use indico::timetable::{Entry, Timetable};
use indico::{Error, Result, confirm};
use indico_agenda::{Key, Period, Programme, Step};

use super::step::{Made, Stage};

impl Stage<'_> {
    /// Most routes answer without saying where the entry went, so one read at the end checks them all.
    pub async fn verify(&self) -> Result<()> {
        let unconfirmed = |step: &&Step| step.changes_slot() && !matches!(step, Step::Create { .. });
        let moved: BTreeSet<Key> = self.plan.steps.iter().filter(unconfirmed).filter_map(Step::key).collect();
        if moved.is_empty() {
            return Ok(());
        }
        let sessions: BTreeSet<_> = moved.iter().map(|key| self.session_of(*key)).collect();
        let timetable = match Vec::from_iter(sessions).as_slice() {
            [Some(only)] => Timetable::read_session(self.client, self.event, *only).await,
            _ => Timetable::read(self.client, self.event).await,
        };
        let timetable = timetable.map_err(|error| error.about("Reading the result back failed"))?;
        let (programme, entries) = (self.programme(), timetable.entries.iter().map(|entry| (entry.id, entry)));
        let entries: HashMap<_, _> = entries.collect();
        let is_astray = |key: &&Key| match programme[**key].entry_id.and_then(|id| entries.get(&id)) {
            Some(entry) => !is_in_slot(programme, **key, entry),
            None => programme[**key].start.is_some(),
        };
        let astray: Vec<_> = moved.iter().filter(is_astray).map(|key| programme.describe(*key)).collect();
        if astray.is_empty() {
            return Ok(());
        }
        Err(Error::conflict(format!(
            "Indico accepted every step, but a fresh read does not show {}. Someone else may be editing the timetable.",
            listed(astray, 10)
        )))
    }

    /// Finds out whether a step whose answer was lost took effect.
    pub async fn look(&self, step: &Step, doubt: Error) -> Result<Made> {
        let Some(key) = step.key() else { return Err(doubt) };
        let mut expected = self.state.clone();
        expected.take(step);
        let (programme, thing) = (&expected.programme, &expected.programme[key]);
        let look = async {
            let entries = Timetable::read(self.client, self.event).await?.entries;
            if thing.start.is_none() {
                return Ok(entries.iter().all(|entry| Some(entry.id) != thing.entry_id).then_some(Made::Nothing));
            }
            let known: HashSet<_> = programme.things().filter_map(|(_, thing)| thing.entry_id).collect();
            let is_it = |entry: &Entry| match (step, thing.contribution_id) {
                (Step::Create { .. }, _) => !known.contains(&entry.id) && entry.title == thing.title,
                (_, Some(talk)) => entry.contribution_id() == Some(talk),
                _ => Some(entry.id) == thing.entry_id,
            };
            let mut found: Vec<_> =
                entries.into_iter().filter(|entry| is_it(entry) && is_in_slot(programme, key, entry)).collect();
            only_new(found.iter().map(|entry| entry.id).collect())?;
            Ok(found.pop().map(|entry| Made::Entry(entry.into())))
        };
        confirm(Err::<(), _>(doubt), look).await
    }
}

fn is_in_slot(programme: &Programme, key: Key, entry: &Entry) -> bool {
    let thing = &programme[key];
    let shows_own_times = !programme.is_poster(key);
    entry.kind == thing.kind
        && entry.session_id() == thing.session.and_then(|session| programme[session].id)
        && entry.parent == thing.parent.and_then(|block| programme[block].entry_id)
        && (!shows_own_times || thing.period() == Some(Period { start: entry.start, end: entry.end }))
}
