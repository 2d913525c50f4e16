//! The parameters that make a series.

use indico_model::time::{Day, Frequency, Recurrence, SeriesEnd};
use indico_model::{Error, Result};

/// `None` for a single one.
pub fn recurrence(
    repeat: Option<Frequency>,
    every: Option<u16>,
    count: Option<usize>,
    until: Option<Day>,
) -> Result<Option<Recurrence>> {
    let (frequency, end) = match (repeat, count, until) {
        (None, None | Some(1), None) if every.is_none() => return Ok(None),
        (None, ..) => return Err(Error::invalid_input("every, count and until need repeat.")),
        (Some(frequency), Some(count), None) => (frequency, SeriesEnd::Count(count)),
        (Some(frequency), None, Some(day)) => (frequency, SeriesEnd::Until(day)),
        (Some(_), ..) => return Err(Error::invalid_input("repeat needs either count or until.")),
    };
    Ok(Some(Recurrence { frequency, every: every.unwrap_or(1), end }))
}
