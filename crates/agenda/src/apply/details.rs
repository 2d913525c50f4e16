//! Compares what rows say besides their times with what is there.

use indico_model::people::{Person, StoredPerson};
use indico_model::text::{Format, TextEdit, fold, shows_the_same};
use indico_model::{Error, Result};

use super::identify::Fault;
use super::{ItemOutcome, Placed, Status};
use crate::agenda::refuse;
use crate::item::given;
use crate::programme::USUAL_LENGTH;
use crate::sheet::columns::Column;
use crate::{Agenda, Details, Draft, Item, Key, Step, Subcontribution, speakers};

impl Draft {
    pub(super) fn describe_rows(&mut self, agenda: &Agenda, placed: &[Placed]) -> Result<Vec<ItemOutcome>> {
        let (mut outcomes, mut faults) = (Vec::new(), Vec::new());
        let mut note = |index: usize, outcome: Result<ItemOutcome, Fault>| match outcome {
            Ok(outcome) => outcomes.push((index, outcome)),
            Err((column, error)) => faults.push(error.about(agenda.cite(index, column))),
        };
        // Blocks come first, as the others may inherit their rooms.
        let (blocks, others): (Vec<_>, Vec<_>) = placed.iter().partition(|it| self.after[it.key].is_block());
        for placed in blocks.into_iter().chain(others) {
            note(placed.row.index, self.describe_row(placed));
            let mut taken = Vec::new();
            for (index, item) in
                placed.row.subcontributions.iter().filter_map(|index| Some((*index, agenda.items.get(*index)?)))
            {
                note(index, self.describe_sub(placed.key, item, &mut taken));
            }
        }
        outcomes.sort_by_key(|(index, _)| *index);
        refuse(faults).map(|()| outcomes.into_iter().map(|(_, outcome)| outcome).collect())
    }

    fn describe_row(&mut self, &Placed { row, key, .. }: &Placed) -> Result<ItemOutcome, Fault> {
        let activity = &self.after[key];
        if activity.is_block() && row.found.is_none() && Some(&row.title) == row.session_fold.as_ref() {
            self.after[key].title.clear();
        }
        let mut details = changes(row.item, &self.after[key].people, &self.after[key].description)?;
        // Without an id, a title is how the activity was found; its spelling is no request.
        let title =
            row.item.title.as_deref().filter(|title| row.named.is_some() && !same_words(title, self.after.title(key)));
        details.title = title.map(str::to_owned);
        let room = given(&row.item.room_name).filter(|room| !self.after.is_in_room(key, room));
        details.place.room_name = room.map(str::to_owned);
        self.set_details(key, details);
        let (old, new) = (self.before.known(key), &self.after[key]);
        let status = match old {
            None => Status::Created,
            Some(old) if old == new && !self.details.contains_key(&key) => Status::Unchanged,
            Some(_) => Status::Updated,
        };
        Ok(ItemOutcome { key, subcontribution: None, status })
    }

    /// `taken` has the places in the contribution's list that earlier items stand for.
    fn describe_sub(&mut self, contribution: Key, item: &Item, taken: &mut Vec<usize>) -> Result<ItemOutcome, Fault> {
        let title = item.title.as_deref().unwrap_or_default();
        let subcontributions = &mut self.after[contribution].subcontributions;
        let found = subcontributions
            .iter()
            .enumerate()
            .find(|(at, subcontribution)| !taken.contains(at) && fold(&subcontribution.title) == fold(title));
        let stated = item.duration_minutes.map(crate::Length::duration);
        let (position, length, details, status) = match found {
            Some((position, subcontribution)) => {
                let details = changes(item, &subcontribution.people, &subcontribution.description)?;
                let length = stated.filter(|length| *length != subcontribution.length);
                let is_same = length.is_none() && details == Details::default();
                (position, length, details, if is_same { Status::Unchanged } else { Status::Updated })
            }
            None => {
                let (title, length) = (title.to_owned(), stated.unwrap_or(USUAL_LENGTH));
                let details = Details { title: Some(title.clone()), ..changes(item, &[], "")? };
                subcontributions.push(Subcontribution { title, length, ..Subcontribution::default() });
                (subcontributions.len() - 1, Some(length), details, Status::Created)
            }
        };
        if length.is_some_and(|length| length.is_zero()) {
            return Err((Column::Duration, Error::invalid_input("only a break can last 0 minutes.")));
        }
        taken.push(position);
        if status != Status::Unchanged {
            self.subcontribution_steps.push(Step::WriteSubcontribution { contribution, position, length, details });
        }
        Ok(ItemOutcome { key: contribution, subcontribution: Some(position), status })
    }
}

fn changes(item: &Item, people: &[StoredPerson], description: &str) -> Result<Details, Fault> {
    let edit = item.people().map(|wanted| {
        wanted.iter().try_for_each(|person| check_email(person, people))?;
        speakers::replace(people, wanted)
    });
    let edit = edit.transpose().map_err(|error| (Column::Speakers, error))?.flatten();
    let is_other = |wanted: &&str| {
        !wanted.trim().lines().map(str::trim_end).eq(description.trim().lines().map(str::trim_end))
            && !shows_the_same(description, wanted)
    };
    let whole = item.description.as_deref().filter(|_| given(&item.description).is_some()).filter(is_other);
    // What an old text becomes is for its form to decide; this finds the faults of a new one.
    if let Some(new) = whole.filter(|_| description.is_empty()) {
        Format::Markdown.write(new).map_err(|error| (Column::Description, error))?;
    }
    if description.is_empty() && item.description_edit.is_some() {
        return Err((Column::Description, Error::invalid_input("description_edit needs a description to edit.")));
    }
    Ok(Details {
        people: edit.and(item.persons.clone()),
        description: whole.map(str::to_owned),
        description_edit: item.description_edit.clone().filter(|edit| !is_made(edit, description)),
        ..Details::default()
    })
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

/// A wholly new name beside an old email would rename that person, who would keep their right to upload.
fn check_email(person: &Person, people: &[StoredPerson]) -> Result<()> {
    let name = fold(&speakers::as_stored(person).name());
    let is_other = |listed: &&StoredPerson| {
        person.email.is_some()
            && listed.email.as_deref() == person.email.as_deref()
            && !fold(&listed.name()).split(' ').any(|word| name.split(' ').any(|other| other == word))
    };
    match people.iter().find(is_other) {
        Some(owner) => Err(Error::invalid_input(format!(
            "{} has the email of {}. Change or clear it.",
            person.last_name,
            owner.name()
        ))),
        None => Ok(()),
    }
}

fn same_words(one: &str, other: &str) -> bool {
    one.split_whitespace().eq(other.split_whitespace())
}
