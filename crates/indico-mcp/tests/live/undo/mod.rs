//! What is particular to undoing in each area. `every_write/undoing.rs` has what holds for all tools.

// Events and access
mod access;
mod events;
mod meanwhile;
mod new_events;

// Sessions, contributions and people
mod new_talks;
mod people;
mod talks;

// The timetable
mod sequences;
mod timetable;

// Material, minutes and rooms
mod material;
mod minutes;
mod rooms;

// Registration, reminders and surveys
mod participants;

// Tracks, abstracts and papers
mod abstracts;
mod papers;
mod reviewing_scene;
