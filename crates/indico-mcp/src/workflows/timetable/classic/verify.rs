//! Compares Indico's timetable with what the steps should have made of it.

use std::collections::{BTreeSet, HashMap, HashSet};

use futures::future::try_join_all;
use indico::confirm;
use indico::contributions::Contribution;
use indico::http::only_new;
use indico::timetable::{Entry, Timetable};
use indico_agenda::{Key, Period, Programme, Step};
use indico_model::text::comma_list;
use indico_model::{Error, Result};

use super::cost::{Evidence, cheapest_evidence};
use super::forms::known;
use super::step::{StepOutcome, StepRunner};
use crate::workflows::timetable::session_id;

impl StepRunner<'_> {
    /// Most routes answer without saying where the entry went, so one read at the end checks them all.
    pub async fn verify(&self) -> Result<()> {
        let unconfirmed = |step: &&Step| step.changes_slot() && !matches!(step, Step::Create { .. } | Step::Remove(_));
        let moved: BTreeSet<Key> = self.plan.steps.iter().filter(unconfirmed).filter_map(Step::key).collect();
        if moved.is_empty() {
            return Ok(());
        }
        let misplaced = self.misplaced(Vec::from_iter(moved)).await;
        let misplaced = misplaced.map_err(|error| error.about("Reading the result back failed"))?;
        if misplaced.is_empty() {
            return Ok(());
        }
        Err(Error::conflict(format!(
            "Indico accepted every step, but a fresh read does not show {}. Someone else may be editing the timetable.",
            comma_list(misplaced.into_iter().map(|key| self.programme().describe(key)), 10)
        )))
    }

    /// Those of the activities that Indico does not have where we do.
    async fn misplaced(&self, mut activities: Vec<Key>) -> Result<Vec<Key>> {
        let (client, event, programme) = (self.writer, self.event, self.programme());
        let timetable = match cheapest_evidence(programme, &activities) {
            Evidence::EachContribution => {
                let check = async |key: Key| {
                    let contribution =
                        Contribution::read(client, event, known(programme[key].contribution_id)?).await?;
                    Ok::<_, Error>((!has_its_slot(programme, key, &contribution)).then_some(key))
                };
                return Ok(try_join_all(activities.into_iter().map(check)).await?.into_iter().flatten().collect());
            }
            Evidence::Session(session) => {
                Timetable::read_session_in(client, event, known(programme[session].id)?, &programme.zone).await?
            }
            Evidence::Everything => Timetable::read_in(client, event, &programme.zone).await?,
        };
        let entries: HashMap<_, _> = timetable.entries.iter().map(|entry| (entry.id, entry)).collect();
        activities.retain(|key| match programme[*key].entry_id.and_then(|id| entries.get(&id)) {
            Some(entry) => !is_in_slot(programme, *key, entry),
            None => programme[*key].start.is_some(),
        });
        Ok(activities)
    }

    /// Finds out whether a step whose answer was lost took effect.
    pub async fn find_effect(&self, step: &Step, doubt: Error) -> Result<StepOutcome> {
        let Some(key) = step.key() else { return Err(doubt) };
        let mut expected = self.state.clone();
        expected.take(step);
        let (programme, activity) = (&expected.programme, &expected.programme[key]);
        let look = async {
            let entries = Timetable::read_in(self.writer, self.event, &programme.zone).await?.entries;
            if activity.start.is_none() {
                return Ok(entries
                    .iter()
                    .all(|entry| Some(entry.id) != activity.entry_id)
                    .then_some(StepOutcome::Nothing));
            }
            let old: HashSet<_> = programme.activities().filter_map(|(_, activity)| activity.entry_id).collect();
            let is_it = |entry: &Entry| match (step, activity.contribution_id) {
                (Step::Create { .. }, _) => !old.contains(&entry.id) && entry.title == activity.title,
                (_, Some(contribution)) => entry.contribution_id() == Some(contribution),
                _ => Some(entry.id) == activity.entry_id,
            };
            let mut found: Vec<_> =
                entries.into_iter().filter(|entry| is_it(entry) && is_in_slot(programme, key, entry)).collect();
            only_new(found.iter().map(|entry| entry.id).collect())?;
            Ok(found.pop().map(|entry| StepOutcome::Entry(entry.into())))
        };
        confirm(Err::<(), _>(doubt), look).await
    }
}

fn has_its_slot(programme: &Programme, key: Key, contribution: &Contribution) -> bool {
    let activity = &programme[key];
    (contribution.start, contribution.duration) == (activity.start, activity.length)
        && contribution.session_id == session_id(programme, key)
        && contribution.block == activity.parent.and_then(|block| programme[block].block_id)
}

fn is_in_slot(programme: &Programme, key: Key, entry: &Entry) -> bool {
    let activity = &programme[key];
    let shows_own_times = !programme.is_poster(key);
    entry.kind == activity.kind
        && entry.session_id() == session_id(programme, key)
        && entry.parent == activity.parent.and_then(|block| programme[block].entry_id)
        && (!shows_own_times || activity.period() == Some(Period { start: entry.start, end: entry.end }))
}
