//! Entering a registration, for oneself or for others.

pub(super) mod addresses;
mod description;
mod field;
mod form;
mod oneself;
mod others;
mod submission;
mod value;

pub use addresses::{AddressStatus, ROUTES as CHECK_ADDRESSES, address_statuses};
pub use description::{FieldDescription, Offer, PriceUnit};
pub use form::SubmissionForm;
pub use oneself::{OwnRegistration, check_own_address, register_oneself};
pub use others::{REGISTER, register_other};
pub use submission::Submission;
