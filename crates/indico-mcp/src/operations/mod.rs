//! Jobs of several requests, and shapes of parameters and results, that tools share.

pub mod cloning;
pub mod deletion;
pub mod event_dates;
pub mod guarded;
pub mod identity;
pub mod owner;
pub mod participants;
pub mod protection;
pub mod registrations;
pub mod rooms;
pub mod rows;
pub mod scan;
pub mod search;
pub mod sessions;
pub mod talks;
pub mod timetable;
