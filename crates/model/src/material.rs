//! What callers say of material and minutes, and the client takes as it is.

use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use url::Url;

use crate::{Error, Result};

// What a search can find. A doc comment here would become part of a schema.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ContentKind {
    Contribution,
    Minutes,
    Material,
}

/// Names one state of some minutes. Exports have no id for it, only the microsecond at which it was saved, and asking
/// for the id would take a request per meeting; so either number names it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct RevisionId(pub i64);

crate::schema_as!(RevisionId, {"type": "integer"});

/// Where a link leads: an address with a host, which no browser would run as a script.
#[derive(Debug, Clone)]
pub struct LinkUrl(String);

crate::as_json_string!(LinkUrl);

impl FromStr for LinkUrl {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match Url::parse(text.trim()) {
            Ok(url) if url.has_host() && !["javascript", "vbscript", "data"].contains(&url.scheme()) => {
                Ok(Self(text.trim().to_owned()))
            }
            _ => Err(Error::invalid_input(format!("{text:?} is not an address like https://example.org/page."))),
        }
    }
}

impl std::ops::Deref for LinkUrl {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for LinkUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
