//! What the reader of a sheet ignored or assumed.

use std::collections::HashSet;

use indico_model::text::{comma_list, shorten};

use crate::Skipped;
use crate::agenda::CellAddresses;

#[derive(Default)]
pub(super) struct Notes {
    lists: Vec<(&'static str, Vec<String>)>,
    told: HashSet<(&'static str, String)>,
    pub(super) skipped: Vec<Skipped>,
}

impl Notes {
    /// Adds to the list that follows the words `what`.
    pub(super) fn add(&mut self, what: &'static str, value: impl ToString) {
        let value = value.to_string();
        if !self.told.insert((what, value.clone())) {
            return;
        }
        match self.lists.iter_mut().find(|(other, _)| *other == what) {
            Some((_, list)) => list.push(value),
            None => self.lists.push((what, vec![value])),
        }
    }

    pub(super) fn add_text(&mut self, what: &'static str, text: &str) {
        self.add(what, format!("{:?}", shorten(text, 60)));
    }

    pub(super) fn skip(&mut self, row: usize, place: &CellAddresses, title: Option<&str>, reason: &str) {
        let title = title.map(|title| shorten(title, 200));
        self.skipped.push(Skipped { row, title, reason: format!("{}{reason}", place.tab_prefix()) });
    }

    pub(super) fn sentences(&self, place: &CellAddresses) -> Vec<String> {
        let tab = place.tab_prefix();
        self.lists.iter().map(|(what, list)| format!("{tab}{what}: {}.", comma_list(list, 20))).collect()
    }
}
