//! The length of an item.

use indico_model::Minutes;
use jiff::SignedDuration;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

// Minutes, or none at all, which only a break can last.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "i64")]
#[schemars(inline, extend("minimum" = 0, "maximum" = 1440))]
pub struct Length(u32);

impl TryFrom<i64> for Length {
    type Error = String;

    fn try_from(minutes: i64) -> Result<Self, String> {
        Ok(Self(if minutes == 0 { 0 } else { Minutes::try_from(minutes)?.get() }))
    }
}

impl Length {
    pub fn get(self) -> u32 {
        self.0
    }

    pub fn duration(self) -> SignedDuration {
        SignedDuration::from_mins(self.0.into())
    }
}
