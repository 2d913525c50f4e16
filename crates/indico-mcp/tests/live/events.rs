//! Whole events.

mod changing;
mod creating;
mod reading;
