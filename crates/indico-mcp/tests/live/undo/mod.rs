//! What is particular to undoing in each area. `every_write/undoing.rs` has what holds for all tools.

mod abstracts;
mod access;
mod events;
mod material;
mod meanwhile;
mod minutes;
mod new_events;
mod new_talks;
mod papers;
mod participants;
mod people;
mod reviewing_scene;
mod rooms;
mod sequences;
mod talks;
mod timetable;
