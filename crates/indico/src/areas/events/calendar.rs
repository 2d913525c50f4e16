//! Indico's iCalendar files. They are its quickest lists of events, and the only place where a reader finds an event's
//! contacts and the link that a video plugin adds.

use icalendar::parser::{Component, read_calendar_simple, unfold};
use indico_model::ids::{EventId, SessionId};
use indico_model::time::Timestamp;
use indico_model::{Error, Result};

use super::clocks::Span;
use crate::html::numbers_after;
use crate::http::{Client, Route, Target};

pub const CALENDAR: Route = Route::get("event/{event}/event.ics").also(&[OF_SESSION]);
pub(super) const OF_SESSION: Route = Route::get("event/{event}/sessions/{session}/session.ics");

#[derive(Debug, Clone, Default)]
pub struct CalendarDetails {
    pub contact_emails: Vec<String>,
    pub contact_phones: Vec<String>,
    pub(super) description: String,
}

impl CalendarDetails {
    pub async fn read(client: &Client, event: EventId) -> Result<Self> {
        fetch(client, CALENDAR.at(&[&event]), Self::of).await?.into_iter().next().ok_or_else(unknown_layout)
    }

    fn of(event: &Component) -> Self {
        let contacts = text(event, "CONTACT").split(';').filter(|contact| !contact.is_empty()).map(str::to_owned);
        let (contact_emails, contact_phones) = contacts.partition(|contact| contact.contains('@'));
        Self { contact_emails, contact_phones, description: text(event, "DESCRIPTION").to_owned() }
    }
}

/// When a session's first block starts; `None` if it has none.
pub async fn session_start(client: &Client, event: EventId, session: SessionId) -> Result<Option<Timestamp>> {
    let starts = fetch(client, OF_SESSION.at(&[&event, &session]), |session| time(session, "DTSTART")).await?;
    Ok(starts.into_iter().flatten().next())
}

pub struct CalendarEntry {
    pub id: EventId,
    /// With any label after it.
    pub title: String,
    pub start: Timestamp,
    pub end: Timestamp,
}

impl CalendarEntry {
    pub fn span(&self) -> Span {
        Span { id: self.id, start: self.start, end: self.end }
    }

    fn of(event: &Component) -> Option<Self> {
        let id = numbers_after(text(event, "UID"), "indico-event-").next()?;
        Some(Self {
            id,
            title: text(event, "SUMMARY").to_owned(),
            start: time(event, "DTSTART")?,
            end: time(event, "DTEND")?,
        })
    }
}

/// The events in a category's or a user's calendar.
pub(super) async fn entries(client: &Client, calendar: Target) -> Result<Vec<CalendarEntry>> {
    fetch(client, calendar, CalendarEntry::of).await?.into_iter().collect::<Option<_>>().ok_or_else(unknown_layout)
}

async fn fetch<T>(client: &Client, calendar: Target, read: fn(&Component) -> T) -> Result<Vec<T>> {
    client.read(calendar).parse(|reply| each_event(&reply.body, read).ok_or_else(|| reply.not_from_indico())).await
}

/// `None` unless `file` is a whole calendar.
pub(super) fn each_event<T>(file: &[u8], read: fn(&Component) -> T) -> Option<Vec<T>> {
    let unfolded = unfold(&String::from_utf8_lossy(file));
    let calendar = read_calendar_simple(&unfolded).ok()?.pop()?;
    Some(calendar.components.iter().filter(|component| component.name == "VEVENT").map(read).collect())
}

pub(super) fn text<'a>(event: &'a Component, name: &str) -> &'a str {
    event.find_prop(name).map_or("", |property| property.val.as_str())
}

/// Indico writes all times in UTC.
pub(super) fn time(event: &Component, name: &str) -> Option<Timestamp> {
    text(event, name).parse().ok()
}

pub(super) fn unknown_layout() -> Error {
    Error::unsupported("This Indico's calendar has a layout that we do not know.")
}

#[cfg(test)]
mod tests {
    use super::*;

    const FILE: &str = "BEGIN:VCALENDAR\r\nVERSION:2.0\r\nBEGIN:VEVENT\r\nSUMMARY:END:VCALENDAR\r\n\
        DTSTART;VALUE=DATE-TIME:20270503T070000Z\r\nDTEND:20270503T160000Z\r\nUID:indico-event-57@example.org\r\n\
        CONTACT:ann@example.org\\;+41 22 76\r\n 7 11 11\r\nLOCATION:\r\nDESCRIPTION:One\\, two\\n\\nC:\\\\new\r\n\
        BEGIN:VALARM\r\nDESCRIPTION:Soon\r\nEND:VALARM\r\nEND:VEVENT\r\nEND:VCALENDAR\r\n";

    #[test]
    fn folded_and_escaped_text_is_restored() {
        let details = each_event(FILE.as_bytes(), CalendarDetails::of).unwrap().remove(0);
        assert_eq!(details.contact_emails, ["ann@example.org"]);
        assert_eq!(details.contact_phones, ["+41 22 767 11 11"]);
        assert_eq!(details.description, "One, two\n\nC:\\new");
    }

    #[test]
    fn an_entry_has_the_events_id_and_times() {
        let CalendarEntry { id, start, end, .. } =
            each_event(FILE.as_bytes(), CalendarEntry::of).unwrap().remove(0).unwrap();
        assert_eq!(format!("{id} {start} {end}"), "57 2027-05-03T07:00:00Z 2027-05-03T16:00:00Z");
    }

    #[test]
    fn a_calendar_that_is_cut_short_is_not_taken_for_a_shorter_one() {
        for length in 0..FILE.trim_end().len() {
            assert!(each_event(&FILE.as_bytes()[..length], CalendarEntry::of).is_none(), "{length}");
        }
    }
}
