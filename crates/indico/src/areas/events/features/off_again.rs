//! Undoing what lies behind a feature that the same change turned on.

use indico_model::{Code, Result};

use super::FeatureEnabled;
use crate::undo::{Reversal, Undoing};

/// An undo turns the feature off last, so one that is called again has nothing left to do behind it.
pub fn unless_off_again(undoing: &Undoing, reversal: Result<Reversal>) -> Result<Reversal> {
    match reversal {
        Err(error) if error.code == Code::Disabled && !undoing.records::<FeatureEnabled>()?.is_empty() => {
            Ok(Reversal::default())
        }
        other => other,
    }
}
