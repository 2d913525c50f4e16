use std::collections::BTreeSet;

use futures::future::try_join_all;
use indico::Client;
use indico::contributions::{self, Contribution};
use indico::events::{self, Event, clocks};
use indico::participants::{self, Audience, Due, Letter, Reminder};
use indico::registration::{self, Registration, Roll};
use indico_model::time::{LocalTime, SignedDuration, Timestamp, Zone};
use indico_model::{Code, Email, Title};

use crate::tools::prelude::*;
use crate::workflows::participants::{Recipients, warn_of_preview};

pub fn tool() -> Tool {
    let description = "Have Indico mail a reminder of an event later, to whoever is then a participant or speaker. \
                       Shows today's recipients and the text, and is stored only with send: true.";
    Tool::old_write("add_reminder", Effects { repeatable: false, ..Effects::EDITS }, description, run).routes(&[
        events::READ,
        clocks::ASK,
        registration::FORMS,
        registration::LIST,
        contributions::LIST,
        participants::ADD_REMINDER,
    ])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    /// Before the event's start, which it follows.
    #[schemars(range(min = 1))]
    hours_before: Option<u16>,
    /// In place of hours_before. Local to the event: 2026-10-05T14:30.
    at: Option<LocalTime>,
    /// To the registrants of all its forms.
    #[serde(default)]
    participants: bool,
    /// To its speakers and chairs.
    #[serde(default)]
    speakers: bool,
    #[serde(default)]
    emails: Vec<Email>,
    /// Markdown. A note in Indico's standard reminder; with subject, the whole mail.
    text: Option<String>,
    subject: Option<Title>,
    /// You by default; or the event's contact, a manager or a chair.
    sender: Option<Email>,
    #[serde(default)]
    send: bool,
}

#[derive(Serialize)]
struct Added {
    reminder_id: Option<ReminderId>,
    scheduled: bool,
    at: LocalTime,
    timezone: Zone,
    #[serde(flatten)]
    letter: Letter,
    #[serde(flatten)]
    recipients: Recipients,
}

async fn run(call: Call, given: Parameters) -> Result<Added> {
    let audience = Audience { participants: given.participants, speakers: given.speakers, emails: given.emails };
    if !audience.participants && !audience.speakers && audience.emails.is_empty() {
        return Err(Error::invalid_input("Nobody is selected. Give participants: true, speakers: true or emails."));
    }
    let client = call.client();
    let event = Event::read(client, given.event_id).await?;
    let (due, instant, timezone) = match (given.hours_before, given.at) {
        (Some(hours), None) => {
            let instant = event.start - SignedDuration::from_hours(hours.into());
            (Due::HoursBefore(hours), instant, clocks::at_instants(client, &event.zone, [instant]).await?)
        }
        (None, Some(time)) => {
            let zone = clocks::around(client, &event.zone, &[(time, time)]).await?;
            (Due::At(time), zone.instant(time)?, zone)
        }
        _ => return Err(Error::invalid_input("Give either hours_before or at.")),
    };
    let at = timezone.local(instant);
    // Indico would send one that is overdue by less than a day at once.
    if instant <= Timestamp::now() {
        return Err(Error::invalid_input(format!("{at} is in the past. To write now, use email_registrants.")));
    }
    if event.label.as_ref().is_some_and(|label| label.not_happening) {
        call.warn("Indico sends no reminders while the event is labelled as not happening.");
    }
    let wording = (given.subject.as_deref(), given.text.as_deref().unwrap_or_default());
    let (reminder, registrants, speakers) = tokio::try_join!(
        Reminder::prepare(client, event.id, due, &audience, wording, given.sender.as_ref()),
        async { if audience.participants { registrants(client, event.id).await } else { Ok(Vec::new()) } },
        async { if audience.speakers { speakers(client, &event).await } else { Ok(Vec::new()) } },
    )?;
    let addresses = audience.emails.iter().map(ToString::to_string).chain(registrants).chain(speakers);
    let addresses: BTreeSet<_> = addresses.filter(|address| !address.is_empty()).collect();
    let (letter, recipients) = (reminder.letter.clone(), addresses.into_iter().collect());
    let reminder_id = if given.send { Some(reminder.add().await?) } else { None };
    if !given.send {
        warn_of_preview(&call);
    }
    Ok(Added { reminder_id, scheduled: given.send, at, timezone, letter, recipients })
}

/// The addresses on all of the event's forms today.
async fn registrants(client: &Client, event: EventId) -> Result<Vec<String>> {
    let forms = match registration::forms(client, event).await {
        Err(error) if error.code == Code::Disabled => Vec::new(),
        other => other?,
    };
    let lists = try_join_all(forms.iter().map(async |form| Roll::new(client, event, form.id)?.list().await)).await?;
    Ok(lists.into_iter().flatten().filter(Registration::is_active).map(|person| person.email).collect())
}

/// The addresses of its speakers and chairs today.
async fn speakers(client: &Client, event: &Event) -> Result<Vec<String>> {
    let contributions = contributions::list_from_export(client, event.id, true).await?;
    let parts =
        contributions.iter().flat_map(|contribution| &contribution.subcontributions).flat_map(|part| &part.speakers);
    let speakers = contributions.iter().flat_map(Contribution::speakers).chain(parts).chain(&event.chairs);
    Ok(speakers.filter_map(|person| person.email.clone()).collect())
}
