//! The `people` whom a call invites or registers.

use std::collections::HashSet;

use indico_model::{Email, Error, Result};
use serde::Serialize;

/// Indico writes to each while the request waits.
const MOST_PEOPLE: usize = 500;

/// Refuses a list of `people` that is empty, too long or has an address twice.
pub fn check_addresses<'a>(emails: impl ExactSizeIterator<Item = &'a Email>) -> Result<()> {
    let mut seen = HashSet::new();
    match emails.len() {
        0 => Err(Error::invalid_input("people is empty.")),
        count => match require_few_enough(count).map(|()| emails)?.into_iter().find(|email| !seen.insert(*email)) {
            Some(email) => Err(Error::invalid_input(format!("people has {email} twice."))),
            None => Ok(()),
        },
    }
}

pub fn require_few_enough(people: usize) -> Result<()> {
    match people {
        ..=MOST_PEOPLE => Ok(()),
        _ => Err(Error::too_large(format!("One call takes {MOST_PEOPLE} people at most."))),
    }
}

pub const UNDER_ANOTHER_ADDRESS: &str = "already registered under another address";

#[derive(Clone, Serialize)]
pub struct Skipped {
    pub email: Email,
    pub reason: String,
}
