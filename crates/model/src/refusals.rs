//! Checking many items, so that one answer names all that is wrong.

use crate::text::comma_list;
use crate::{Error, Result};

const MOST_NAMED: usize = 10;
const MOST_NAMED_OF_A_SHEET: usize = 25;

/// All values, or one error that has the code of the first and the messages of several.
pub fn all_or_refusals<T>(checked: impl IntoIterator<Item = Result<T>>) -> Result<Vec<T>> {
    let (mut values, mut refusals) = (Vec::new(), Vec::<Error>::new());
    for item in checked {
        match item {
            Ok(value) => values.push(value),
            Err(refusal) => refusals.push(refusal),
        }
    }
    refuse(refusals, MOST_NAMED).map(|()| values)
}

impl Error {
    /// Keeps this one's code, and adds the other's message and causes.
    pub fn joined_with(self, next: Self) -> Self {
        next.causes.into_iter().fold(self.and(next.message), Self::because)
    }
}

fn refuse(refusals: Vec<Error>, most_named: usize) -> Result<()> {
    let more = refusals.len().saturating_sub(most_named);
    match refusals.into_iter().take(most_named).reduce(Error::joined_with) {
        None => Ok(()),
        Some(error) if more > 0 => Err(error.and(format_args!("{more} more are refused."))),
        Some(error) => Err(error),
    }
}

/// What is wrong with a call, gathered over several stages of checking. Each may be about a row of a sheet.
#[derive(Default)]
pub struct Refusals(Vec<(Option<usize>, Error)>);

impl Refusals {
    pub fn add(&mut self, row: Option<usize>, refusal: Error) {
        self.0.push((row, refusal));
    }

    pub fn unless_refused<T>(&mut self, row: Option<usize>, checked: Result<T>) -> Option<T> {
        checked.map_err(|refusal| self.add(row, refusal)).ok()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// From the top of the sheet. Rows with the same mistake share one.
    pub fn each(&self) -> Vec<Error> {
        let (mut sorted, mut merged) = (Vec::from_iter(&self.0), Vec::<(Vec<usize>, &Error)>::new());
        sorted.sort_by_key(|(row, _)| *row);
        for (row, refusal) in sorted {
            match merged.iter_mut().find(|(_, earlier)| earlier.message == refusal.message) {
                Some((rows, _)) => rows.extend(row),
                None => merged.push((Vec::from_iter(*row), refusal)),
            }
        }
        let placed = |(rows, refusal): (Vec<usize>, &Error)| match rows.as_slice() {
            [] => refusal.clone(),
            [row] => refusal.clone().about(format_args!("Row {row}")),
            _ => refusal.clone().about(format_args!("Rows {}", comma_list(&rows, MOST_NAMED_OF_A_SHEET))),
        };
        merged.into_iter().map(placed).collect()
    }

    pub fn require_none(&self) -> Result<()> {
        refuse(self.each(), MOST_NAMED_OF_A_SHEET)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sheets_mistakes_are_sorted_merged_and_capped() {
        let mut refusals = Refusals::default();
        for (row, message) in [(Some(9), "late."), (Some(3), "odd."), (None, "Heading."), (Some(2), "late.")] {
            refusals.add(row, Error::invalid_input(message));
        }
        assert_eq!(refusals.require_none().unwrap_err().message, "Heading. Rows 2, 9: late. Row 3: odd.");
        (10..40).for_each(|row| refusals.add(Some(row), Error::invalid_input(format!("cell {row}."))));
        assert!(refusals.require_none().unwrap_err().message.ends_with("cell 31. 8 more are refused."));
    }
}
