//! Accounts, groups and all else that can be given a right.
//!
//! - `account`: the caller's own account
//! - `affiliations`: those that the site has predefined
//! - `principals`: searching for users and groups

mod account;
pub mod affiliations;
pub mod principals;

pub use account::{User, WHO, who, who_if_in_scope};
