//! The items that are subcontributions.

use std::collections::{HashMap, HashSet};

use indico_model::text::fold;

use super::details::{changes, new_title};
use super::identify::fault;
use super::{ItemOutcome, Status};
use crate::agenda::Fault;
use crate::programme::USUAL_LENGTH;
use crate::sheet::columns::Column;
use crate::{Details, Draft, Item, Key, Length, Step, Subcontribution, speakers};

pub(super) struct SubcontributionRow<'a> {
    pub index: usize,
    pub item: &'a Item,
    pub owner: PartOwner,
    /// The place that its id has in its contribution's list.
    pub position: Option<usize>,
}

#[derive(Clone, Copy)]
pub(super) enum PartOwner {
    /// Whichever contribution the item with this index turns out to be.
    Item(usize),
    Known(Key),
}

impl Draft {
    /// Gives each part's outcome with its index. `keys` has the activities of the other items.
    pub(super) fn describe_parts(
        &mut self,
        parts: &[SubcontributionRow],
        keys: &HashMap<usize, Key>,
    ) -> Vec<(usize, Result<ItemOutcome, Fault>)> {
        let owned = parts.iter().filter_map(|part| match part.owner {
            PartOwner::Item(index) => Some((part, *keys.get(&index)?)),
            PartOwner::Known(key) => Some((part, key)),
        });
        let mut taken: HashSet<_> = owned.clone().filter_map(|(part, key)| Some((key, part.position?))).collect();
        let describe = |(part, key): (&SubcontributionRow, Key)| {
            let (title, list) = (part.item.title.as_deref().unwrap_or_default(), &self.after[key].subcontributions);
            let is_it = |(at, other): (usize, &Subcontribution)| {
                !taken.contains(&(key, at)) && fold(&other.title) == fold(title)
            };
            let position = part.position.or_else(|| list.iter().enumerate().position(is_it)).unwrap_or(list.len());
            taken.insert((key, position));
            (part.index, self.describe_part(part.item, key, position))
        };
        owned.map(describe).collect()
    }

    /// A `position` at the end of the list is a new one's.
    fn describe_part(&mut self, item: &Item, contribution: Key, position: usize) -> Result<ItemOutcome, Fault> {
        let list = &mut self.after[contribution].subcontributions;
        let (is_new, mut part) = (position == list.len(), list.get(position).cloned().unwrap_or_default());
        let name = format!("subcontribution {:?}", part.title);
        let mut details = changes(item, (&part.people, &part.description), &name, &mut self.warnings)?;
        details.title = if is_new { item.title.as_deref().map(str::to_owned) } else { new_title(item, &part.title) };
        let stated = item.duration_minutes.map(Length::duration);
        let length = if is_new { stated.or(Some(USUAL_LENGTH)) } else { stated.filter(|it| *it != part.length) };
        if length.is_some_and(|length| length.is_zero()) {
            return fault(Column::Duration, "only a break can last 0 minutes.");
        }
        part.length = length.unwrap_or(part.length);
        part.title = details.title.clone().unwrap_or(part.title);
        part.description = details.description.clone().unwrap_or(part.description);
        part.people = details.people.as_ref().map_or(part.people, |it| it.iter().map(speakers::as_stored).collect());
        match list.get_mut(position) {
            Some(old) => *old = part,
            None => list.push(part),
        }
        let status = match is_new {
            true => Status::Created,
            false if length.is_none() && details == Details::default() => Status::Unchanged,
            false => Status::Updated,
        };
        if status != Status::Unchanged {
            let details = details.into();
            self.subcontribution_steps.push(Step::WriteSubcontribution { contribution, position, length, details });
        }
        let assumed = Vec::from_iter((is_new && stated.is_none()).then_some("duration_minutes"));
        Ok(ItemOutcome { key: contribution, subcontribution: Some(position), status, assumed })
    }
}
