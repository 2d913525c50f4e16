//! Parts of parameters and results that look the same in every tool.

pub mod agenda_file;
pub mod calls;
pub mod days;
pub mod description;
pub mod drawing;
pub mod owner;
pub mod people_filter;
pub mod recurrence;
pub mod registration_row;
pub mod reviews;
pub mod rows;
pub mod session_rows;
