//! The questions of surveys, reviews and abstracts, which Indico builds from the same fields.

mod edit;
mod fields;
mod shown;

pub(crate) use edit::QuestionUpdate;
pub(crate) use fields::{answers_in, check, fill, in_form, yes_and_no};
pub use shown::mean;
pub(crate) use shown::{by_title, in_english, split};
