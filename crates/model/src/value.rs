//! Input values that are checked as they are read, so that a bad one never reaches Indico.

use std::fmt;
use std::str::FromStr;

use jiff::SignedDuration;
use serde::{Deserialize, Serialize};
use url::Url;

use crate::{Error, Result};

/// Gives a type a fixed, inlined JSON Schema.
#[macro_export]
macro_rules! schema_as {
    ($name:ident, $schema:tt) => {
        impl schemars::JsonSchema for $name {
            fn schema_name() -> std::borrow::Cow<'static, str> {
                stringify!($name).into()
            }

            fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
                schemars::json_schema!($schema)
            }
        }
    };
}

/// Makes a type with `FromStr` and `Display` a JSON string.
#[macro_export]
macro_rules! as_json_string {
    ($($name:ident),*) => {$(
        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
                let text = <String as serde::Deserialize>::deserialize(deserializer)?;
                text.parse().map_err(|error: $crate::Error| serde::de::Error::custom(error.message))
            }
        }

        $crate::schema_as!($name, {"type": "string"});
    )*};
}

/// Makes an enumeration read in messages as it does in JSON.
macro_rules! display_as_json {
    ($name:ident) => {
        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                serde::Serialize::serialize(self, f)
            }
        }
    };
}
pub(crate) use display_as_json;

macro_rules! checked_text {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Debug, Clone, PartialEq, Eq, Hash)]
        pub struct $name(String);

        impl std::ops::Deref for $name {
            type Target = str;

            fn deref(&self) -> &str {
                &self.0
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }

        as_json_string!($name);
    )*};
}

checked_text! {
    /// A title or name: one line, trimmed and not empty.
    Title,
    /// An email address, in lower case as Indico keeps them.
    Email,
    /// Where a link leads: an address with a host, which no browser would run as a script.
    LinkUrl,
}

/// PostgreSQL cannot index much longer titles, and Indico answers them with a 500.
const LONGEST_TITLE: usize = 1000;

impl FromStr for Title {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let lines: Vec<_> = text.split(['\r', '\n']).map(str::trim).filter(|line| !line.is_empty()).collect();
        let title = lines.join(" ");
        match title.chars().count() {
            0 => Err(Error::invalid_input("it must not be empty.")),
            1..=LONGEST_TITLE => Ok(Self(title)),
            length => Err(Error::invalid_input(format!("it has {length} characters; the limit is {LONGEST_TITLE}."))),
        }
    }
}

impl FromStr for Email {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let address = text.trim().to_lowercase();
        let options = email_address::Options::default().without_display_text().without_domain_literal();
        match email_address::EmailAddress::parse_with_options(&address, options.with_required_tld()) {
            Ok(_) => Ok(Self(address)),
            Err(_) => Err(Error::invalid_input(format!("{text:?} is not an email address."))),
        }
    }
}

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

/// The length of a timetable entry. Indico allows a day at most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "i64")]
pub struct Minutes(u32);

schema_as!(Minutes, {"type": "integer", "minimum": 1, "maximum": 1440});

impl TryFrom<i64> for Minutes {
    type Error = String;

    fn try_from(minutes: i64) -> Result<Self, String> {
        match u32::try_from(minutes) {
            Ok(minutes @ 1..=1440) => Ok(Self(minutes)),
            _ => Err(format!("{minutes} minutes is not between 1 and 1440.")),
        }
    }
}

impl Minutes {
    pub fn get(self) -> u32 {
        self.0
    }

    pub fn duration(self) -> SignedDuration {
        SignedDuration::from_mins(self.0.into())
    }
}
