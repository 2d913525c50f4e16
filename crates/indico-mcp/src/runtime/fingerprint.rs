//! Holding a send to the mail that its preview showed.

use indico_model::{Error, Result};
use serde::Serialize;
use serde_json::json;
use sha2::{Digest, Sha256};

/// Stands for a mail's recipients and words. It needs no stored state, so it works on any replica.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Fingerprint(String);

impl Fingerprint {
    pub fn of(mail: &impl Serialize) -> Self {
        Self(format!("{:.16x}", Sha256::digest(json!(mail).to_string())))
    }

    /// Refuses unless `given` is the fingerprint of the mail as it would go out now.
    pub(super) fn require(present: Option<&Self>, given: &str) -> Result<()> {
        match present.is_some_and(|present| present.0.eq_ignore_ascii_case(given.trim())) {
            true => Ok(()),
            false => Err(Error::conflict(
                "The recipients or the text differ from those of the preview with this fingerprint. Nothing was sent. \
                 Call without send to see them as they are now.",
            )),
        }
    }
}
