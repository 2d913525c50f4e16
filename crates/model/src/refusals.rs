//! Checking many items, so that one answer names all that is wrong.

use crate::{Error, Result};

const MOST_NAMED: usize = 10;

/// All values, or one error that has the code of the first and the messages of several.
pub fn all_or_refusals<T>(checked: impl IntoIterator<Item = Result<T>>) -> Result<Vec<T>> {
    let (mut values, mut refusals) = (Vec::new(), Vec::<Error>::new());
    for item in checked {
        match item {
            Ok(value) => values.push(value),
            Err(refusal) => refusals.push(refusal),
        }
    }
    let more = refusals.len().saturating_sub(MOST_NAMED);
    match refusals.into_iter().take(MOST_NAMED).reduce(|all, next| all.and(next.message)) {
        None => Ok(values),
        Some(error) if more > 0 => Err(error.and(format_args!("{more} more are refused."))),
        Some(error) => Err(error),
    }
}
