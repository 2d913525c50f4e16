//! Indico's iCalendar files. They are its quickest lists of events, and the only place where a reader finds an event's
//! contacts and the link that a video plugin adds.

use indico_model::ids::{EventId, SessionId};
use indico_model::time::Timestamp;
use indico_model::{Error, Result};

use super::Event;
use super::scan::Listed;
use crate::html::numbers_after;
use crate::http::{Client, Reply, Route, Target};

pub const CALENDAR: Route = Route::get("event/{event}/event.ics").also(&[OF_SESSION]);
const OF_SESSION: Route = Route::get("event/{event}/sessions/{session}/session.ics");

/// Found in the addresses of video calls that people paste into a description or location.
const VIDEO_SERVICES: &[&str] = &[
    "zoom.us/",
    "zoomgov.com/",
    "zoom-x.de/",
    "teams.microsoft.com/",
    "meet.google.com/",
    "meet.jit.si/",
    "webex.com/",
];

#[derive(Debug, Clone, Default)]
pub struct CalendarDetails {
    pub contact_emails: Vec<String>,
    pub contact_phones: Vec<String>,
    description: String,
}

impl CalendarDetails {
    pub async fn read(client: &Client, event: EventId) -> Result<Self> {
        client
            .read(CALENDAR.at(&[&event]))
            .parse(|reply| Self::parse(&reply.body).ok_or_else(|| reply.not_from_indico()))
            .await
    }

    /// When a session's first block starts; `None` if it has none.
    pub async fn session_start(client: &Client, event: EventId, session: SessionId) -> Result<Option<Timestamp>> {
        let calendar = client.read(OF_SESSION.at(&[&event, &session]));
        calendar.parse(|reply| Ok(time_in(whole(reply)?, "DTSTART"))).await
    }

    fn parse(file: &[u8]) -> Option<Self> {
        let unfolded = String::from_utf8_lossy(file).replace("\r\n ", "");
        let (_, event) = unfolded.split_once("BEGIN:VEVENT")?;
        let text = |name: &str| {
            let value = event.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(':'));
            let parts = value.unwrap_or_default().split("\\\\");
            parts
                .map(|part| part.replace("\\n", "\n").replace("\\;", ";").replace("\\,", ","))
                .collect::<Vec<_>>()
                .join("\\")
        };
        let contacts = text("CONTACT");
        let contacts = contacts.split(';').filter(|contact| !contact.is_empty()).map(str::to_owned);
        let (contact_emails, contact_phones) = contacts.partition(|contact| contact.contains('@'));
        Some(Self { contact_emails, contact_phones, description: text("DESCRIPTION") })
    }

    /// The link of the event's video call: a plugin's, which follows the event's own address in the file, or else
    /// one of a known service that people typed in.
    pub fn video_call_url(&self, event: &Event) -> Option<String> {
        let from_plugins = self.description.rsplit_once(&event.url).map_or("", |(_, added)| added);
        let description = event.description_html.replace("&amp;", "&");
        let place = [&event.place.room_name, &event.place.venue_name, &event.place.address].into_iter().flatten();
        let attached =
            event.material.iter().flat_map(|folder| &folder.attachments).filter_map(|link| link.link_url.as_ref());
        let mut typed = place.chain(attached).chain([&description]).flat_map(|text| links_in(text));
        let is_video = |link: &&str| VIDEO_SERVICES.iter().any(|service| link.contains(service));
        links_in(from_plugins).next().or_else(|| typed.find(is_video)).map(str::to_owned)
    }
}

/// The events of a calendar, which must be whole.
pub(super) async fn listed(client: &Client, calendar: Target) -> Result<Vec<Listed>> {
    let listed = |event: &str| {
        let id = numbers_after(event, "\nUID:indico-event-").next()?;
        Some(Listed { id, start: time_in(event, "DTSTART")?, end: time_in(event, "DTEND")?, header: None })
    };
    let events = client.read(calendar).parse(|reply| {
        let events = whole(reply)?.split("\nBEGIN:VEVENT").skip(1).map(listed);
        events
            .collect::<Option<_>>()
            .ok_or_else(|| Error::unsupported("This Indico's calendar has a layout that we do not know."))
    });
    events.await
}

fn whole(reply: &Reply) -> Result<&str> {
    let file = str::from_utf8(&reply.body).ok().filter(|file| file.trim_end().ends_with("END:VCALENDAR"));
    file.ok_or_else(|| reply.not_from_indico())
}

fn time_in(event: &str, name: &str) -> Option<Timestamp> {
    event.lines().find(|line| line.starts_with(name))?.rsplit(':').next()?.parse().ok()
}

fn links_in(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| c.is_whitespace() || "\"<>()".contains(c));
    words.filter(|word| word.starts_with("https://")).map(|link| link.trim_end_matches(['.', ',']))
}
