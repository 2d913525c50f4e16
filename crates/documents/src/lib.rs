//! Turns slides and documents into text by page.
