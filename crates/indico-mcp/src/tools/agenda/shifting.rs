//! `shift_later` and `all_rooms`, going in and coming out.

use indico_agenda::{Key, Plan, Shift, ShiftRule, checks};
use indico_model::text::comma_list;
use indico_model::time::LocalTime;

use crate::tools::prelude::*;

/// How many shifted entries a result has room for.
const LISTED: usize = 50;

#[derive(Clone, Copy, Deserialize, JsonSchema)]
pub struct Shifting {
    /// Also move what follows.
    #[serde(default)]
    pub shift_later: bool,
    /// Shift every room. Default: if it holds up all.
    all_rooms: Option<bool>,
}

#[derive(Serialize)]
pub struct Shifts {
    all_rooms: Option<bool>,
    shift_rule: Option<String>,
    shifted: Vec<Shifted>,
    more_shifted: Option<usize>,
}

#[derive(Serialize)]
struct Shifted {
    entry_id: Option<EntryId>,
    title: String,
    start: LocalTime,
}

impl Shifting {
    pub fn wish(self, client: &Client) -> Result<Shift> {
        match (self.shift_later, self.all_rooms) {
            (true, None) => Ok(Shift::AsNeeded),
            (true, Some(true)) => Ok(Shift::AllRooms),
            (true, Some(false)) => Ok(Shift::OneRoom),
            (false, Some(true)) => Err(Error::invalid_input("all_rooms needs shift_later: true.")),
            (false, all_rooms) => {
                // Some clients fill in every switch, so this is no error.
                client.warn_of(all_rooms.map(|_| "Without shift_later, all_rooms moves nothing."));
                Ok(Shift::Nothing)
            }
        }
    }

    /// For a tool that shifts by a change in length.
    pub fn wish_for_length(self, client: &Client, has_length: bool) -> Result<Shift> {
        if self.shift_later && !has_length {
            client.warn("Without duration_minutes, shift_later moves nothing.");
        }
        self.wish(client)
    }
}

impl Shifts {
    /// The other entries that a change of `key` moves. Warns of the blocks whose length changes.
    pub fn of(client: &Client, rule: Option<&ShiftRule>, planned: Option<(&Plan, Key)>) -> Self {
        let (all_rooms, shift_rule) = rule.map(|rule| (rule.all_rooms, rule.explanation.clone())).unzip();
        if all_rooms == Some(false)
            && planned.is_some_and(|(plan, _)| !checks::new_overlaps(&plan.before, &plan.after).is_empty())
        {
            client.warn("With all_rooms: true, all that follows that day would move too.");
        }
        let mut shifted = planned.map(|(plan, key)| shifted(client, plan, key)).unwrap_or_default();
        let more_shifted = shifted.len().checked_sub(LISTED).filter(|more| *more > 0);
        shifted.truncate(LISTED);
        Self { all_rooms, shift_rule, shifted, more_shifted }
    }
}

fn shifted(client: &Client, plan: &Plan, key: Key) -> Vec<Shifted> {
    let (after, (moved, resized)) = (&plan.after, plan.others_moved(key));
    let (grown, shrunk): (Vec<_>, _) = resized.into_iter().partition(|it| after[*it].length > plan.before[*it].length);
    for (words, blocks) in [("Extended to make room", grown), ("Shortened to close up", shrunk)] {
        if !blocks.is_empty() {
            client.warn(format!("{words}: {}.", comma_list(blocks.into_iter().map(|block| after.describe(block)), 5)));
        }
    }
    let row = |(start, key): (_, Key)| Shifted {
        entry_id: after[key].entry_id,
        title: after.title(key).to_owned(),
        start: after.zone.local(start),
    };
    moved.into_iter().map(row).collect()
}
