//! Reading registrations.
//!
//! The check-in API is cheap, but has answers only for one person at a time and is closed to those who only
//! moderate. The managers' table has every answer at once, but choosing its columns takes a POST.

mod cells;
mod columns;
mod export;
pub(super) mod names;
mod newcomers;
pub(super) mod records;
mod sources;
pub(super) mod table;
mod table_answers;

pub(super) use newcomers::NEWCOMERS;
pub use records::RegistrationDetails;
pub use sources::{LIST, READ};

/// So few cost less one by one than a list of a large form.
pub(super) const FEW: usize = 8;
const MOST_READ_SINGLY: usize = 500;
