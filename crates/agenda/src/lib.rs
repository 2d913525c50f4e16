//! Plans the steps from a timetable to a wanted agenda, and reads and writes agenda spreadsheets.
