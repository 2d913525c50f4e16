//! Values that others carry for us, and can neither read nor change: PASETO's `v4.local`.

use std::time::Duration;

use indico_model::{Error, Result};
use jiff::Timestamp;
use pasetors::Local;
use pasetors::keys::SymmetricKey;
use pasetors::token::UntrustedToken;
use pasetors::version4::{LocalToken, V4};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub trait Sealed: Serialize + DeserializeOwned {
    /// Keeps one kind from being taken for another.
    const PURPOSE: &str;
    const LIFETIME: Option<Duration>;
}

pub struct Seal {
    key: SymmetricKey<V4>,
    /// Keeps out the values of another server with the same key.
    audience: String,
}

#[derive(Serialize, Deserialize)]
struct Envelope<T> {
    /// In seconds since 1970.
    until: Option<i64>,
    value: T,
}

impl Seal {
    pub fn new(key: &[u8; 32], audience: String) -> Result<Self> {
        Ok(Self { key: SymmetricKey::from(key).map_err(failed)?, audience })
    }

    pub fn close<T: Sealed>(&self, value: &T) -> Result<String> {
        let until = T::LIFETIME.map(|lifetime| (Timestamp::now() + lifetime).as_second());
        let plain = serde_json::to_vec(&Envelope { until, value }).map_err(failed)?;
        LocalToken::encrypt(&self.key, &plain, None, Some(self.binding::<T>().as_bytes())).map_err(failed)
    }

    /// `None` if it is forged, expired, another server's or of another kind.
    pub fn open<T: Sealed>(&self, text: &str) -> Option<T> {
        // The library takes a last dot for an empty footer, which would give each seal a second spelling.
        let token = UntrustedToken::<Local, V4>::try_from(text).ok().filter(|_| !text.ends_with('.'))?;
        let token = LocalToken::decrypt(&self.key, &token, None, Some(self.binding::<T>().as_bytes())).ok()?;
        let Envelope { until, value } = serde_json::from_str(token.payload()).ok()?;
        until.is_none_or(|until| Timestamp::now().as_second() < until).then_some(value)
    }

    fn binding<T: Sealed>(&self) -> String {
        format!("{} {}", T::PURPOSE, self.audience)
    }
}

pub fn looks_sealed(text: &str) -> bool {
    text.starts_with(LocalToken::HEADER)
}

fn failed(error: impl std::fmt::Display) -> Error {
    Error::unavailable(format!("A value could not be sealed: {error}."))
}
