//! Indico's iCalendar entries, kept as it wrote them, to be put together into one file. They have its UIDs, labels,
//! video links and the user's alarms.
//!
//! Asked for contributions or blocks, Indico gives those of a draft to anyone who may see the event, gives a poster
//! times that no page shows, and gives the event itself if there are none.

use icalendar::parser::Component;
use indico_model::ids::{CategoryId, ContributionId, EventId, SessionBlockId, SessionId};
use indico_model::time::Timestamp;
use indico_model::{Code, Result};

use super::calendar::{CALENDAR, OF_SESSION, each_event, text, time, unknown_layout};
use super::scan;
use crate::export;
use crate::html::numbers_after;
use crate::http::{Client, Route, Target};

pub const CALENDAR_FILES: Route = Route::group(&[CALENDAR, OF_CONTRIBUTION, scan::CALENDAR, export::ATTACHMENTS]);
const OF_CONTRIBUTION: Route = Route::get("event/{event}/contributions/{contribution}/contribution.ics");

const BEGIN: &str = "BEGIN:VEVENT";
const END: &str = "END:VEVENT";

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum CalendarItem {
    Event(EventId),
    Block(SessionBlockId),
    Contribution(ContributionId),
}

pub struct Appointment {
    pub subject: CalendarItem,
    pub title: String,
    start: Timestamp,
    /// As they were folded, without the first and the last.
    lines: Vec<String>,
}

impl Appointment {
    pub async fn of_event(client: &Client, event: EventId) -> Result<Self> {
        match fetch(client, CALENDAR.at(&[&event])).await {
            Ok(mut all) => all.pop().ok_or_else(unknown_layout),
            Err(error) if error.code == Code::NotFound => Err(export::explain_absence(client, event).await),
            Err(error) => Err(error.about(format_args!("Event {event}"))),
        }
    }

    /// Those of a category and its subcategories that overlap a span.
    pub async fn of_category(
        client: &Client,
        category: CategoryId,
        from: Timestamp,
        to: Timestamp,
    ) -> Result<Vec<Self>> {
        let target = export::between(scan::CALENDAR.at(&[&category]), Some(from), Some(to));
        fetch(client, target.query("nc", "yes").query("tz", "UTC")).await
    }

    pub async fn of_contributions(client: &Client, event: EventId, session: Option<SessionId>) -> Result<Vec<Self>> {
        let calendar = session.map_or(CALENDAR.at(&[&event]), |session| OF_SESSION.at(&[&event, &session]));
        fetch(client, calendar.query("detail", "contributions")).await
    }

    /// Of all sessions. A session's own calendar has one entry, which lasts through the nights between its blocks.
    pub async fn of_blocks(client: &Client, event: EventId) -> Result<Vec<Self>> {
        fetch(client, CALENDAR.at(&[&event]).query("scope", "session")).await
    }

    pub async fn of_contribution(client: &Client, event: EventId, contribution: ContributionId) -> Result<Self> {
        fetch(client, OF_CONTRIBUTION.at(&[&event, &contribution])).await?.pop().ok_or_else(unknown_layout)
    }

    pub fn move_to(&mut self, start: Timestamp, end: Timestamp) {
        self.start = start;
        for (name, time) in [("DTSTART", start), ("DTEND", end)] {
            let is_named = |line: &&mut String| line.split([':', ';']).next() == Some(name);
            if let Some(line) = self.lines.iter_mut().find(is_named) {
                *line = format!("{name}:{}", time.strftime("%Y%m%dT%H%M%SZ"));
            }
        }
    }

    fn without_lines(entry: &Component) -> Option<Self> {
        let uid = text(entry, "UID");
        let subject = (numbers_after(uid, "indico-event-").next().map(CalendarItem::Event))
            .or_else(|| numbers_after(uid, "indico-session-block-").next().map(CalendarItem::Block))
            .or_else(|| numbers_after(uid, "indico-contribution-").next().map(CalendarItem::Contribution))?;
        let title = text(entry, "SUMMARY").to_owned();
        Some(Self { subject, title, start: time(entry, "DTSTART")?, lines: Vec::new() })
    }
}

/// In start order.
pub fn calendar_file(mut appointments: Vec<Appointment>) -> String {
    appointments.sort_by_key(|appointment| (appointment.start, appointment.subject));
    let mut lines = vec!["BEGIN:VCALENDAR", "VERSION:2.0", "PRODID:-//indico-mcp//EN"];
    for appointment in &appointments {
        lines.push(BEGIN);
        lines.extend(appointment.lines.iter().map(String::as_str));
        lines.push(END);
    }
    lines.extend(["END:VCALENDAR", ""]);
    lines.join("\r\n")
}

async fn fetch(client: &Client, calendar: Target) -> Result<Vec<Appointment>> {
    let read = client.read(calendar).parse(|reply| appointments(&reply.body).ok_or_else(|| reply.not_from_indico()));
    read.await?.into_iter().collect::<Option<_>>().ok_or_else(unknown_layout)
}

fn appointments(file: &[u8]) -> Option<Vec<Option<Appointment>>> {
    // Indico leaves a lone carriage return in a text as it is, and some programs would begin a new property there.
    let is_stray = |letter: char| letter.is_control() && letter != '\t';
    let lines: Vec<_> = String::from_utf8_lossy(file).split("\r\n").map(|line| line.replace(is_stray, " ")).collect();
    let parsed = each_event(lines.join("\r\n").as_bytes(), Appointment::without_lines)?;
    let bodies = lines.split(|line| line == BEGIN).skip(1);
    let with_lines = |(appointment, body): (Option<Appointment>, &[String])| {
        Some(Appointment { lines: body.iter().take_while(|line| *line != END).cloned().collect(), ..appointment? })
    };
    (bodies.clone().count() == parsed.len()).then(|| parsed.into_iter().zip(bodies).map(with_lines).collect())
}
