//! Jobs of several requests that tools share.

pub mod cloning;
pub mod contribution_lists;
pub mod deletion;
pub mod drift;
pub mod event_dates;
pub mod identity;
pub mod participants;
pub mod protection;
pub mod registrations;
pub mod rooms;
pub mod scan;
pub mod search;
pub mod sessions;
pub mod timetable;
