//! Parts of parameters and results that look the same in every tool.

pub mod description;
pub mod drawing;
pub mod owner;
pub mod recurrence;
pub mod rows;
pub mod session_rows;
