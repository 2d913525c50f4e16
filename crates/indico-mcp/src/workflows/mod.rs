//! Decisions over several facts of Indico, on a client and plain values.

pub mod access;
pub mod cloning;
pub mod contribution_edit;
pub mod contribution_lists;
pub mod contribution_undo;
pub mod drift;
pub mod event_creation;
pub mod event_dates;
pub mod event_search;
pub mod event_update;
pub mod identity;
pub mod judging;
pub mod material;
pub mod minutes;
pub mod protection;
pub mod registration;
pub mod reminders;
pub mod reviewing_teams;
pub mod rooms;
pub mod scan;
pub mod search;
pub mod session_members;
pub mod sessions;
pub mod timetable;
pub mod timing;
pub mod undo;
