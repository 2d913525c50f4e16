//! Plans changes to an event's timetable, checks it, and reads and writes agenda spreadsheets. Nothing here does I/O.
//!
//! Every change takes the same path: a [`Draft`] starts as a copy of the current [`Programme`], is edited into the
//! wanted one (by a whole [`Agenda`] or by a single move), and is then compared with the original to give a [`Plan`]
//! of [`Step`]s, each of which is one write to Indico.

mod agenda;
mod apply;
pub mod checks;
mod draft;
mod id_index;
mod item;
mod length;
mod moves;
mod period;
mod plan;
mod programme;
mod removal;
pub mod sheet;
pub mod speakers;
mod steps;
mod undo;

pub use agenda::{Agenda, MAX_ITEMS, Skipped};
pub use apply::{ItemOutcome, SameTitle, Status, session_likeness};
pub use draft::{Details, Draft};
pub use item::{FromSheet, Item, ItemKind};
pub use length::Length;
pub use moves::{Destination, Shift, ShiftRule};
pub use period::Period;
pub use plan::Plan;
pub use programme::{Activity, Key, Labels, Programme, Session, SessionKey, Subcontribution};
pub use steps::{SPARE_SESSION, State, Step};
pub use undo::{Creation, Past, Trail, Who};
