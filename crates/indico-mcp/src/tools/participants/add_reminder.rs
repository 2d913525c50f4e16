use indico::events::{self, Event, clocks};
use indico::reminders::{self, NewReminder, ReminderRecipients, ReminderTime};
use indico_model::time::{LocalTime, SignedDuration, Timestamp, Zone};
use indico_model::{Email, Title};

use super::mail::ShownMail;
use crate::runtime::Fingerprint;
use crate::tools::prelude::*;
use crate::workflows;

pub fn tool() -> Tool {
    let description = "Have Indico mail a reminder of an event later, to whoever is then a participant or speaker. \
                       Shows today's recipients and the text, and is stored only with send: true.";
    Tool::write("add_reminder", Effects { mails: Mails::OnSend, ..Effects::ADDS }, description, prepare).routes(&[
        events::READ,
        clocks::ASK,
        workflows::reminders::ROUTES,
        reminders::CREATE,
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
}

#[derive(Serialize)]
struct Added {
    reminder_id: Option<ReminderId>,
    scheduled: bool,
    at: LocalTime,
    timezone: Zone,
    #[serde(flatten)]
    mail: ShownMail,
}

struct Addition {
    reminder: NewReminder,
    result: Added,
}

async fn prepare(call: Call, given: Parameters) -> Result<Addition> {
    let recipients =
        ReminderRecipients { participants: given.participants, speakers: given.speakers, emails: given.emails };
    if !recipients.participants && !recipients.speakers && recipients.emails.is_empty() {
        return Err(Error::invalid_input("Nobody is selected. Give participants: true, speakers: true or emails."));
    }
    let client = call.client();
    let event = Event::read(client, given.event_id).await?;
    let (due, instant, timezone) = match (given.hours_before, given.at) {
        (Some(hours), None) => {
            let instant = event.start - SignedDuration::from_hours(hours.into());
            (ReminderTime::HoursBefore(hours), instant, clocks::at_instants(client, &event.zone, [instant]).await?)
        }
        (None, Some(time)) => {
            let zone = clocks::around(client, &event.zone, &[(time, time)]).await?;
            (ReminderTime::At(time), zone.instant(time)?, zone)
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
    let (reminder, addresses) = tokio::try_join!(
        NewReminder::prepare(client, event.id, due, &recipients, wording, given.sender.as_ref()),
        workflows::reminders::addresses(client, &event, &recipients),
    )?;
    let mail = ShownMail::new(&reminder.mail, addresses);
    Ok(Addition { reminder, result: Added { reminder_id: None, scheduled: false, at, timezone, mail } })
}

impl Change for Addition {
    async fn preview(&self, _: &Client) -> Result<Preview> {
        Ok(Preview::without_changed(&self.result))
    }

    fn fingerprint(&self) -> Option<Fingerprint> {
        Some(self.result.mail.fingerprint.clone())
    }

    async fn apply(mut self, writer: &Writer) -> Result<Receipt> {
        let reminder_id = Some(self.reminder.create(writer).await?);
        Ok(Receipt::new(Added { reminder_id, scheduled: true, ..self.result }))
    }
}
