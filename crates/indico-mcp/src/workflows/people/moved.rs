//! What a recorded change has moved in the timetable.

use indico::undo::{Record, StoredRecord, parse};
use indico_agenda::Who;
use indico_model::Result;

use super::Duty;
use crate::workflows::event_dates::EventMoved;
use crate::workflows::timetable::TimetableChanged;

/// The talks and blocks that got another start or block, or got or lost their slot.
pub struct MovedSlots(Vec<Who>);

impl MovedSlots {
    pub fn by(records: &[StoredRecord]) -> Result<Self> {
        let mut moved = Vec::new();
        for StoredRecord { kind, data } in records {
            if kind == TimetableChanged::KIND {
                moved.extend(parse::<TimetableChanged>(data)?.moved());
            } else if kind == EventMoved::KIND {
                moved.extend(parse::<EventMoved>(data)?.moved());
            }
        }
        Ok(Self(moved))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn includes(&self, duty: &Duty) -> bool {
        match duty {
            Duty::Talk(talk) => self.0.contains(&Who::Contribution(talk.contribution)),
            Duty::Block { entry, .. } => self.0.contains(&Who::Entry(*entry)),
            _ => false,
        }
    }
}
