//! Finding out what a write did.

use indico_model::text::comma_list;
use indico_model::{Code, Error, Result, if_found};

/// Settles a write by looking: Indico often answers "success" and does nothing, and a lost reply says nothing at all.
///
/// `look` gives `Some` if the change is there. It is not run when the write was plainly refused.
pub async fn confirm<T, U>(sent: Result<U>, look: impl Future<Output = Result<Option<T>>>) -> Result<T> {
    let doubt = match sent {
        Ok(_) => None,
        Err(error) if error.code == Code::UnknownOutcome => Some(error),
        Err(error) => return Err(error),
    };
    match (look.await, doubt) {
        (Ok(Some(found)), _) => Ok(found),
        (Ok(None), None) => Err(Error::rejected("Indico reported success, but a fresh read does not show the change.")),
        (Ok(None), Some(doubt)) => Err(doubt.and("A fresh read does not show it yet.")),
        (Err(error), None) => Err(error.about("Reading the result back failed")),
        (Err(error), Some(doubt)) => Err(doubt.and(format_args!("Looking failed too: {}", error.message))),
    }
}

/// The look that confirms a deletion.
pub async fn is_gone<T>(read: impl Future<Output = Result<T>>) -> Result<Option<()>> {
    Ok(if_found(read.await)?.is_none().then_some(()))
}

/// The look that finds a new thing's id: the ids that appeared since before the write and match it in every field.
pub fn only_new<T: std::fmt::Display>(mut matching: Vec<T>) -> Result<Option<T>> {
    if matching.len() <= 1 {
        return Ok(matching.pop());
    }
    Err(Error::unknown_outcome(format!(
        "several identical things appeared at once ({}), and which is ours cannot be told.",
        comma_list(matching, 20)
    )))
}
