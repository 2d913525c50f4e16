//! The values that every layer shares. Nothing here reads or writes anything.

pub mod access;
mod cause;
mod changes;
mod error;
pub mod events;
pub mod ids;
mod kinds;
mod lasting;
mod material;
pub mod people;
mod place;
mod price;
pub mod questions;
mod refusals;
pub mod registration;
pub mod reviewing;
pub mod rooms;
pub mod text;
pub mod time;
mod value;
mod warning;

pub use cause::{Cause, IdKind};
pub use changes::Changes;
pub use error::{Code, Error, Result, if_allowed, if_found, if_visible};
pub use kinds::{EntryKind, EventType, LinkKind, ProtectionMode};
pub use lasting::Lasting;
pub use material::{ContentKind, RevisionId};
pub use place::Place;
pub use price::Price;
pub use refusals::{Refusals, all_or_refusals};
pub use value::{Email, LinkUrl, Minutes, Title};
pub use warning::Warning;
