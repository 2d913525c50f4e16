//! What the plan of an undo changes, and whom it lets see more.

use std::collections::BTreeMap;

use indico::sessions;
use indico_agenda::{Activity, Key, Plan, Programme};
use indico_model::{Changes, Result};
use serde_json::json;

use crate::workflows::protection::{Opening, reopenings};
use crate::workflows::timetable::{LiveProgramme, session_id};

/// A result has no room for more.
const MOST_THINGS_LISTED: usize = 80;

impl LiveProgramme {
    /// Who gets to see what goes back to another session.
    pub(super) async fn openings(&self, plan: &Plan) -> Result<Vec<String>> {
        let (before, after) = (&plan.before, &plan.after);

        let mut moving = BTreeMap::<_, Vec<Key>>::new();
        for (key, old) in before.activities().filter(|(key, _)| !plan.deleted.contains(key)) {
            let (from, to) = (session_id(before, key), session_id(after, key));
            // A meeting's contribution loses its slot only by leaving its session for a moment.
            let is_passing = from == to && !before.is_conference && old.start.is_some() && after[key].start.is_none();
            let to = to.filter(|_| !is_passing);
            if from != to {
                moving.entry((from, to, is_passing)).or_default().push(key);
            }
        }
        if moving.is_empty() {
            return Ok(Vec::new());
        }
        let (client, event) = (&self.client, &self.event);
        let (sessions, mut openings) = (sessions::list(client, event.id).await?, Vec::new());
        for ((from, to, is_passing), keys) in moving {
            let talks: Vec<_> = keys.iter().filter_map(|key| before[*key].contribution_id).collect();
            let sentences = reopenings(client, event, &sessions, &talks, from, to).await?;
            openings
                .extend(sentences.into_iter().map(|it| if is_passing { format!("For a moment: {it}") } else { it }));
            let breaks: Vec<_> = keys.into_iter().filter(|key| !before[*key].is_contribution()).collect();
            if !breaks.is_empty() && !matches!(Opening::of(client, event, &sessions, from, to).await?, Opening::None) {
                let opened = |key| format!("All who may see its old place see the {} again.", before.name(key));
                openings.extend(breaks.into_iter().map(opened));
            }
        }
        Ok(openings)
    }
}

/// All but the contributions that are deleted.
pub(super) fn slot_changes(plan: &Plan) -> Vec<(String, Changes)> {
    let Plan { before, after, deleted, .. } = plan;
    let bounds = |it: &Programme| json!({"start": it.zone.local(it.period.start), "end": it.zone.local(it.period.end)});
    let of_activity = |(key, old): (Key, &Activity)| {
        let changes = match old.start.filter(|_| deleted.contains(&key)) {
            Some(start) => Changes::removing(json!({"title": before.title(key), "start": before.zone.local(start)})),
            None => plan.slot_changes(key, after),
        };
        (before.describe(key), changes)
    };
    let event = ("the event".to_owned(), Changes::between(&bounds(before), &bounds(after)));
    [event].into_iter().chain(before.activities().map(of_activity)).filter(|(_, it)| !it.is_empty()).collect()
}

pub(super) fn shortened(mut changes: Vec<(String, Changes)>) -> Vec<(String, Changes)> {
    let more = changes.drain(changes.len().min(MOST_THINGS_LISTED)..).count();
    changes.extend((more > 0).then(|| (format!("and {more} more"), Changes::default())));
    changes
}
