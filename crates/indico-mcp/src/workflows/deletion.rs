//! Steps that delete as a side effect.

use indico_model::text::comma_list;
use indico_model::{Error, Result};

use crate::runtime::Call;

/// Lets a step delete `contributions` (their titles) only if both the operator and the call say so.
pub fn permit_losing(call: &Call, contributions: &[&str], delete_contents: bool) -> Result<()> {
    if contributions.is_empty() || (delete_contents && call.settings().allow_delete) {
        return Ok(());
    }
    let loss = format!(
        "Nothing was changed: Indico would delete {} talk(s) with their material and minutes: {}.",
        contributions.len(),
        comma_list(contributions.iter().map(|title| format!("{title:?}")), 20)
    );
    Err(match call.settings().allow_delete {
        true => Error::conflict(loss).and("Move them elsewhere first, or repeat the call with delete_contents: true."),
        false => Error::disabled(loss)
            .and("Move them elsewhere first, or set INDICO_ALLOW_DELETE and give delete_contents: true."),
    })
}
