//! Who can be on an access list.

use serde::Serialize;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum PrincipalKind {
    User,
    Group,
    EventRole,
    CategoryRole,
    Registrants,
    Network,
    /// An address without an account. The right passes to whoever signs up with it.
    Email,
    Other,
}
