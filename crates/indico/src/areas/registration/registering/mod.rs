//! Entering a registration, for oneself or for others, and correcting its answers.

pub(super) mod addresses;
mod companions;
mod correction;
mod description;
mod field;
mod form;
mod import;
mod oneself;
mod others;
mod stored;
mod submission;
mod value;

pub use addresses::{AddressCheck, AddressStatus, ROUTES as CHECK_ADDRESSES, address_checks, address_statuses};
pub(super) use correction::AnswerEdit;
pub use description::{FieldDescription, Offer, PriceUnit};
pub(super) use form::ROUTES as FORM_ROUTES;
pub use form::SubmissionForm;
pub use import::{ImportRow, import, split_into_imports};
pub use oneself::{OwnRegistration, check_own_address, register_oneself};
pub use others::{REGISTER, register_other};
pub(super) use stored::{EDIT_PAGE, StoredAnswers};
pub use submission::Submission;
