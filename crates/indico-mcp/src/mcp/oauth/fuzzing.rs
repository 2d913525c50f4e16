//! Only the very seal that this server closed opens, and only as what it was.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::seal::{Seal, Sealed};
use super::tokens::{AccessToken, AuthorizationCode};

/// It fits any value, so nothing but its purpose keeps a token from opening as one.
#[derive(Serialize, Deserialize)]
struct AnyCode(Value);

impl Sealed for AnyCode {
    const PURPOSE: &str = AuthorizationCode::PURPOSE;
    const LIFETIME: Option<Duration> = None;
}

/// The text is a forged token, Indico's token inside a true one, and what is put into that.
pub fn fuzz_seal(text: &str) -> Option<()> {
    let seal_of = |key, audience: &str| Seal::new(&[key; 32], audience.to_owned()).ok();
    let seal = seal_of(7, "here")?;
    let open = |sealed: &str| seal.open(sealed).map(|access: AccessToken| access.token);
    assert_eq!(open(text), None);

    let access: AccessToken = serde_json::from_value(json!({"token": text, "client": "a"})).ok()?;
    let sealed = seal.close(&access).ok()?;
    assert_eq!(open(&sealed).as_deref(), Some(text));
    assert!(seal.open::<AnyCode>(&sealed).is_none());
    for foreign in [seal_of(8, "here")?, seal_of(7, &format!("here {text}"))?] {
        assert_eq!(open(&foreign.close(&access).ok()?), None);
    }

    let anywhere = text.bytes().map(usize::from).sum::<usize>() % sealed.len();
    for place in [0, anywhere, sealed.len() - 1, sealed.len()] {
        let (start, end) = sealed.split_at_checked(place)?;
        for end in [end, end.get(text.len()..).unwrap_or_default(), ""] {
            let changed = [start, text, end].concat();
            assert!(changed == sealed || open(&changed).is_none(), "{sealed} opens as {changed}");
        }
    }
    Some(())
}
