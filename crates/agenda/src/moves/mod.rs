//! Placing, moving and resizing one entry.

mod block;
mod rule;
mod shifting;

use indico_model::time::{SignedDuration, Timestamp};
use indico_model::{Error, Result};

pub use rule::{Shift, ShiftRule};

use crate::{Draft, Key, Period};
use shifting::Push;

#[derive(Debug, Clone, Copy)]
pub struct Destination {
    pub start: Timestamp,
    /// Without one, an entry that has a session goes to that session's block at that time.
    pub block: Option<Key>,
    pub shift: Shift,
}

impl Draft {
    /// Moves an entry that the caller knows by its entry id.
    pub fn move_entry(&mut self, key: Key, to: Destination) -> Result<Option<ShiftRule>> {
        self.known_by_entry.insert(key);
        self.place(key, to)
    }

    /// Gives an activity a slot, or another one. Tells by which rule the others were shifted, if by any.
    pub fn place(&mut self, key: Key, to: Destination) -> Result<Option<ShiftRule>> {
        self.check_start(to.start).map_err(|error| error.about("start"))?;
        let wanted = Period::new(to.start, self.after[key].length);
        let parent = self.parent_for(key, wanted, to.block)?;
        let activity = &self.after[key];
        let same_list =
            |old: &Period| activity.parent == parent && self.after.day(old.start) == self.after.day(to.start);
        let old = activity.period().filter(same_list);
        if !activity.is_block() {
            self.after[key].session = parent.and_then(|block| self.after[block].session);
        }
        self.after[key].parent = parent;
        self.carry(key, to.start);
        self.follow(Push { key, old, new: wanted }, to.shift)
    }

    /// Gives an entry another start in the block that it is in, on any day.
    pub fn retime(&mut self, key: Key, start: Timestamp) {
        self.carry(key, start);
        if let Some(block) = self.after[key].parent {
            self.grow(block, Period::new(start, self.after[key].length));
        }
    }

    /// Changes a length and keeps the start. Tells the same as [`Self::place`].
    pub fn resize(&mut self, key: Key, length: SignedDuration, shift: Shift) -> Result<Option<ShiftRule>> {
        let old = self.after[key].period();
        self.after[key].length = length;
        let Some(new) = self.after[key].period() else { return Ok(None) };
        let ends = self.contents(key).iter().filter_map(|child| Some((self.after[*child].period()?.end, *child)));
        if let Some((end, child)) = ends.max().filter(|(end, _)| *end > new.end) {
            return Err(Error::invalid_input(format!(
                "duration_minutes: the block needs {} minutes to hold {}. Move or shorten that first.",
                end.duration_since(new.start).as_mins(),
                self.after.describe(child)
            )));
        }
        self.follow(Push { key, old, new }, shift)
    }
}
