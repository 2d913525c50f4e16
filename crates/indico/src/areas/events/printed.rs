//! The PDFs that Indico makes of a whole event.

use indico_model::ids::EventId;
use indico_model::{Code, Error, Result};

use crate::http::{Client, Download, Route, draft_programme};

/// The ready-made `timetable.pdf` leaves out the talks and breaks that are in no session.
const TIMETABLE: Route = Route::get("event/{event}/timetable/pdf");
const TIMETABLE_SETTINGS: [(&str, &str); 7] = [
    ("submitted", "1"),
    ("download", "1"),
    ("document_settings", "showCoverPage"),
    ("document_settings", "showTableContents"),
    ("document_settings", "showSessionTOC"),
    ("visible_entries", "showContribsAtConfLevel"),
    ("visible_entries", "showBreaksAtConfLevel"),
];
const BOOK: Route = Route::get("event/{event}/book-of-abstracts.pdf");
pub const PRINTED: Route = Route::group(&[TIMETABLE, BOOK]);

pub async fn printed_timetable(client: &Client, event: EventId, limit: u64) -> Result<Download> {
    let target = TIMETABLE_SETTINGS.iter().fold(TIMETABLE.at(&[&event]), |it, (name, value)| it.query(name, value));
    client.read(target).download(None, limit).await.map_err(|error| error.or_missing(draft_programme(event)))
}

/// Indico answers 404 for each of the causes, and tells them apart only in translated words.
pub async fn book_of_abstracts(client: &Client, event: EventId, limit: u64) -> Result<Download> {
    client.read(BOOK.at(&[&event])).download(None, limit).await.map_err(|error| match error.code {
        Code::NotFound => Error::unsupported(format!(
            "Indico has no book of abstracts for event {event}. That takes the call for abstracts, a published \
            programme, and either LaTeX on the server or a book that a manager has uploaded."
        )),
        _ => error,
    })
}
