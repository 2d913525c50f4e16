//! Which block an entry goes into.

use indico_model::text::comma_list;
use indico_model::{Cause, EntryKind, Error, Result};

use crate::{Draft, Key, Period};

impl Draft {
    pub(super) fn parent_for(&self, key: Key, wanted: Period, block: Option<Key>) -> Result<Option<Key>> {
        let (programme, activity) = (&self.after, &self.after[key]);
        let same_day = |period: Period| programme.day(period.start) == programme.day(wanted.start);
        match block {
            Some(_) if activity.is_block() => {
                return Err(Error::invalid_input("session_block_id: a block cannot go inside another block."));
            }
            Some(block) if programme[block].period().is_some_and(|it| same_day(it) || it.contains(wanted)) => {
                return Ok(Some(block));
            }
            Some(block) => {
                return Err(Error::invalid_input(format!("start: {} is on another day.", programme.describe(block))));
            }
            None => {}
        }
        let Some(session) = activity.session.filter(|_| !activity.is_block()) else { return Ok(None) };
        let blocks =
            || programme.scheduled().filter(|(_, other, _)| other.is_block() && other.session == Some(session));
        let choices: [&dyn Fn(Period) -> bool; 2] =
            [&|period| period.start <= wanted.start && wanted.start < period.end, &|period| {
                same_day(period) && period.gap(wanted).is_none()
            }];
        let found = choices.iter().map(|fits| blocks().filter(|(.., period)| fits(*period)).map(|(key, ..)| key));
        let found: Vec<Key> = found.map(Vec::from_iter).find(|found| !found.is_empty()).unwrap_or_default();
        let (blocks_there, cause) = match found.as_slice() {
            [only] => return Ok(Some(*only)),
            _ if activity.parent.is_some_and(|parent| found.contains(&parent)) => return Ok(activity.parent),
            [] if activity.kind == EntryKind::Break => return Ok(None),
            [] => ("no block", Cause::NeedsBlock),
            _ => ("several blocks", Cause::SeveralBlocks),
        };
        let offered = blocks().filter_map(|(_, block, period)| {
            Some(format!("session_block_id {} ({})", block.block_id?, programme.times(period)))
        });
        Err(Error::invalid_input(format!(
            "start: the {} belongs to session {:?}, which has {blocks_there} at that time. Its blocks: {}.",
            programme.name(key),
            programme[session].title,
            comma_list(offered, 10)
        ))
        .because(cause))
    }
}
