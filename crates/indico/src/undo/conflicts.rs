//! The rule that an undo never destroys later work, and its refusals.

use std::fmt::Display;

use indico_model::text::{comma_list, shorten};
use indico_model::time::{SignedDuration, Timestamp};
use indico_model::{Code, Error, Result};
use serde::Serialize;
use serde_json::json;

/// Whether a field has to get `before` back. It does not if it has it already, and any third value is later work.
pub fn must_restore<T: PartialEq + Serialize>(
    thing: impl Display,
    field: &str,
    [before, written]: [&T; 2],
    now: &T,
) -> Result<bool> {
    if now == before || now == written { Ok(now != before) } else { Err(changed_since(thing, field, now)) }
}

pub fn changed_since(thing: impl Display, field: &str, now: impl Serialize) -> Error {
    let now = shorten(&json!(now).to_string(), 300);
    Error::conflict(format!("{field} of {thing} has been changed since, and is now {now}."))
}

/// Refuses to remove a thing if there are `additions`, such as `the file "Slides"`.
pub fn added_under(thing: impl Display, additions: Vec<String>) -> Result<()> {
    match additions.is_empty() {
        true => Ok(()),
        false => Err(Error::conflict(format!("Since it was made, {thing} has gained {}.", comma_list(additions, 10)))),
    }
}

/// For a read that tells whether a thing is as we left it.
pub fn as_conflict(thing: impl Display, error: Error) -> Error {
    match error.code {
        Code::Forbidden | Code::Unpublished => {
            Error::conflict(format!("Not all of {thing} can be read, so later work on it cannot be ruled out."))
                .and(error.message)
        }
        _ => error,
    }
}

/// Whether our clock and Indico's can have given these for one request.
pub fn is_about(one: Timestamp, other: Timestamp) -> bool {
    one.duration_since(other).abs() <= SignedDuration::from_mins(5)
}
