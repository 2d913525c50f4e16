//! Compares what rows say besides their times with what is there.

use std::collections::HashMap;

use indico_model::people::StoredPerson;
use indico_model::text::{Format, TextEdit, comma_list, shows_the_same, stored_to_markdown};
use indico_model::{Error, Result};

use super::parts::SubcontributionRow;
use super::people::SpeakerChange;
use super::{ItemOutcome, Placed, Status};
use crate::agenda::Fault;
use crate::item::given;
use crate::sheet::columns::Column;
use crate::{Agenda, Details, Draft, Item};

/// More would crowd out the warnings that follow, such as who gains which right.
const MOST_SPEAKER_WARNINGS: usize = 5;

impl Draft {
    /// Gives the outcomes in the order of the items.
    pub(super) fn describe_all(
        &mut self,
        agenda: &Agenda,
        placed: &[Placed],
        parts: &[SubcontributionRow],
    ) -> Result<Vec<ItemOutcome>> {
        let earlier_warnings = self.warnings.len();
        // Blocks come first, as the others may inherit their rooms.
        let (blocks, others): (Vec<_>, Vec<_>) = placed.iter().partition(|it| self.after[it.key].is_block());
        let rows = blocks.into_iter().chain(others).map(|placed| (placed.row.index, self.describe_row(placed)));
        let mut all: Vec<_> = rows.collect();
        let keys: HashMap<_, _> = placed.iter().map(|placed| (placed.row.index, placed.key)).collect();
        all.extend(self.describe_parts(parts, &keys));
        all.sort_by_key(|(index, _)| *index);
        let outcomes = agenda.all_or_faults(all)?;
        let more = self.warnings.len().saturating_sub(earlier_warnings + MOST_SPEAKER_WARNINGS);
        if more > 0 {
            self.warnings.truncate(earlier_warnings + MOST_SPEAKER_WARNINGS);
            self.warnings.push(format!("There are {more} more such changes of speakers."));
        }
        self.name_unused_labels(agenda, &outcomes);
        Ok(outcomes)
    }

    fn describe_row(&mut self, &Placed { row, key, ref assumed, .. }: &Placed) -> Result<ItemOutcome, Fault> {
        let (item, activity) = (row.item, &self.after[key]);
        if activity.is_block() && row.found.is_none() && Some(&row.title) == row.session_fold.as_ref() {
            self.after[key].title.clear();
        }
        let (activity, name) = (&self.after[key], self.after.name(key));
        let mut details = changes(item, (&activity.people, &activity.description), &name, &mut self.warnings)?;
        details.title = new_title(item, self.after.title(key));
        let room = given(&item.room_name).filter(|room| !self.after.is_in_room(key, room));
        details.place.room_name = room.map(str::to_owned);
        if activity.is_contribution() {
            let labels = &mut self.after[key].labels;
            details.kind = other_words(&item.r#type, &labels.kind);
            details.board_number = other_words(&item.board_number, &labels.board_number);
            labels.track = other_words(&item.track, &labels.track).unwrap_or_else(|| labels.track.clone());
        }
        self.set_details(key, details);
        let (old, new) = (self.before.known(key), &self.after[key]);
        let status = match old {
            None => Status::Created,
            Some(old) if old == new && !self.details.contains_key(&key) => Status::Unchanged,
            Some(_) => Status::Updated,
        };
        let assumed = assumed.iter().chain(&item.from_sheet.assumed).copied().filter(|_| status != Status::Unchanged);
        Ok(ItemOutcome { key, subcontribution: None, status, assumed: assumed.collect() })
    }

    fn name_unused_labels(&mut self, agenda: &Agenda, outcomes: &[ItemOutcome]) {
        let unused = agenda.items.iter().zip(outcomes).enumerate().filter(|(_, (item, outcome))| {
            let is_talk = outcome.subcontribution.is_none() && self.after[outcome.key].is_contribution();
            !is_talk && [&item.track, &item.r#type, &item.board_number].into_iter().any(|it| given(it).is_some())
        });
        let place = |(index, _)| agenda.row(index).map_or(format!("items[{index}]"), |row| format!("row {row}"));
        let places: Vec<_> = unused.map(place).collect();
        if !places.is_empty() {
            let places = comma_list(places, 10);
            self.warnings.push(format!("Only talks have a track, type or board number. They are ignored in {places}."));
        }
    }
}

/// Without an id, a title is how the thing was found; its spelling is no request.
pub(super) fn new_title(item: &Item, present: &str) -> Option<String> {
    other_words(&item.title.as_deref().filter(|_| item.has_own_id()).map(str::to_owned), present)
}

fn other_words(wanted: &Option<String>, present: &str) -> Option<String> {
    given(wanted).filter(|wanted| wanted.split_whitespace().ne(present.split_whitespace())).map(str::to_owned)
}

/// What an item changes of the people and the description of the thing that has this `name`.
pub(super) fn changes(
    item: &Item,
    (people, description): (&[StoredPerson], &str),
    name: &str,
    warnings: &mut Vec<String>,
) -> Result<Details, Fault> {
    let speakers = SpeakerChange::between(people, item.people(), name).map_err(|error| (Column::Speakers, error))?;
    warnings.extend(speakers.remarks);
    let whole = item.description.as_deref().filter(|_| given(&item.description).is_some());
    let whole = whole.filter(|wanted| !is_stored_as(wanted, description));
    // What an old text becomes is for its form to decide; this finds the faults of a new one.
    if let Some(new) = whole.filter(|_| description.is_empty()) {
        Format::Markdown.write(new).map_err(|error| (Column::Description, error))?;
    }
    if description.is_empty() && item.description_edit.is_some() {
        return Err((Column::Description, Error::invalid_input("description_edit needs a description to edit.")));
    }
    Ok(Details {
        people: speakers.wanted,
        description: whole.map(str::to_owned),
        description_edit: item.description_edit.clone().filter(|edit| !is_made(edit, description)),
        ..Details::default()
    })
}

/// Whether storing `wanted` would give the `present` description.
fn is_stored_as(wanted: &str, present: &str) -> bool {
    let is_present = |text: &str| {
        text.trim().lines().map(str::trim_end).eq(present.trim().lines().map(str::trim_end))
            || shows_the_same(present, text)
    };
    is_present(wanted)
        || !present.is_empty() && Format::Markdown.write(wanted).is_ok_and(|it| is_present(&stored_to_markdown(&it)))
}

/// Whether an earlier run of the same agenda has made this edit: the new words are there, and the old ones only in
/// them.
fn is_made(TextEdit { find, text }: &TextEdit, description: &str) -> bool {
    !text.is_empty()
        && description.contains(text)
        && !find.contains(text)
        && !description.replace(text, "").contains(find)
        || find.contains(text) && description.contains(text) && !description.contains(find)
}
