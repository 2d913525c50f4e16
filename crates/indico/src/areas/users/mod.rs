//! Accounts, groups and all else that can be given a right.

mod account;
mod addresses;
pub mod affiliations;
pub mod principals;
mod zone;

pub use account::{User, WHO, who, who_if_in_scope};
pub use addresses::{Addresses, OWN_ADDRESSES};
pub use zone::{USUAL_ZONE, usual_zone};
