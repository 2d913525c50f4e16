//! What a cell of the managers' table says. It is written for people, so it does not always say enough.

use indico_model::text::single_spaced;
use scraper::ElementRef;

use super::columns::{Column, ColumnKind};
use crate::html::text_of;
use crate::registration::FieldAnswer;
use crate::registration::layout::Choice;

pub(super) struct Cell {
    /// What Indico sorts and searches by.
    pub value: String,
    shown: String,
}

/// What an answer still needs.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Missing {
    /// The table has only the number of nights.
    Days,
    /// The registration itself has to be read.
    Record,
}

impl Cell {
    pub fn new(cell: ElementRef) -> Self {
        let shown = text_of(cell);
        Self { value: cell.attr("data-text").map_or_else(|| shown.clone(), str::to_owned), shown }
    }

    /// For a column that does not list several choices.
    pub fn answer(&self, column: &Column, has_other_name_format: bool) -> (FieldAnswer, Option<Missing>) {
        let value = single_spaced(&self.value);
        let input_type = column.input_type.as_deref().or(column.number().is_none().then_some(&column.id));
        let names_nights = self.shown.strip_prefix(&value).is_some_and(|rest| rest.starts_with(" ("));
        let plain = FieldAnswer::plain(&self.value);
        match (column.captioned(&value), input_type) {
            (Some(choice), _) if column.kind() == ColumnKind::Country => (FieldAnswer::country(choice), None),
            (Some(choice), _) => (FieldAnswer::yes_or_no(choice.id == "true"), None),
            // A box that was not on the form when they registered.
            (_, Some("checkbox")) => (FieldAnswer::yes_or_no(false), None),
            (_, Some("file" | "picture")) if value == "None" => (FieldAnswer::default(), None),
            (_, Some("accommodation") | None) if names_nights => {
                (FieldAnswer { chosen: vec![value], ..FieldAnswer::plain(&self.shown) }, Some(Missing::Days))
            }
            (_, Some("accompanying_persons")) => {
                let is_restyled = has_other_name_format && value.contains(char::is_alphabetic);
                (FieldAnswer::companions(&self.value), is_restyled.then_some(Missing::Record))
            }
            // Either a missing file or the word.
            (_, None) if value == "None" => (plain, Some(Missing::Record)),
            _ => (plain, None),
        }
    }

    pub fn list(&self, column: &Column) -> CaptionList {
        match column.kind() {
            ColumnKind::Sessions => CaptionList { text: self.shown.clone(), separator: "; " },
            _ => CaptionList { text: single_spaced(&self.value), separator: ", " },
        }
    }
}

/// Captions with a separator between them, which a caption may have too: `Dinner, guest only (+1), Lunch`.
pub(super) struct CaptionList {
    pub text: String,
    separator: &'static str,
}

impl CaptionList {
    /// The choices whose captions occur. All that was chosen is among them.
    pub fn candidates<'a>(&self, choices: &'a [Choice]) -> Vec<&'a Choice> {
        let later = self.text.match_indices(self.separator).filter_map(|(at, found)| self.text.get(at + found.len()..));
        let starts: Vec<_> = later.chain([self.text.as_str()]).collect();
        choices.iter().filter(|choice| starts.iter().any(|start| self.after(choice, start).is_some())).collect()
    }

    /// The choices in the list's order, with the places that each takes, if it has each once and nothing else.
    pub fn made_of<'a>(&self, choices: &[&'a Choice]) -> Option<Vec<(&'a Choice, u64)>> {
        let (mut left, mut rest, mut found) = (choices.to_vec(), self.text.as_str(), Vec::new());
        left.sort_by_key(|choice| std::cmp::Reverse(choice.caption.len()));
        while !rest.is_empty() {
            let (next, (places, after)) =
                left.iter().enumerate().find_map(|(next, choice)| Some((next, self.after(choice, rest)?)))?;
            found.push((left.remove(next), places));
            rest = after;
        }
        left.is_empty().then_some(found)
    }

    /// If `text` starts with this choice: the places that it takes, and the items after it.
    fn after<'a>(&self, choice: &Choice, text: &'a str) -> Option<(u64, &'a str)> {
        let rest = text.strip_prefix(&choice.caption)?;
        let guests = rest.strip_prefix(" (+").and_then(|rest| rest.split_once(')'));
        let guests = guests.and_then(|(number, rest)| Some((number.parse::<u16>().ok()?, rest)));
        let (guests, rest) = guests.unwrap_or((0, rest));
        Some((u64::from(guests) + 1, if rest.is_empty() { rest } else { rest.strip_prefix(self.separator)? }))
    }
}
