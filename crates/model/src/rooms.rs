//! The states of a room booking.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum BookingState {
    Pending,
    Accepted,
    Cancelled,
    Rejected,
}

crate::value::display_as_json!(BookingState);
