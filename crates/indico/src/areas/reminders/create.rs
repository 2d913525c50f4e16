//! Adding a reminder.

use std::collections::BTreeSet;

use indico_model::ids::{EventId, ReminderId};
use indico_model::time::LocalTime;
use indico_model::{Email, Error, Result};

use super::undo::{ReminderAdded, values_of};
use crate::form::{Fields, Form};
use crate::html::numbers_after;
use crate::http::{Client, Route, Writer, confirm, only_new};
use crate::mail::{Mail, NAMES, check_subject, offered_in};

pub(super) const LIST: Route = Route::get("event/{event}/manage/reminders/");
pub const CREATE: Route = Route::form(
    "event/{event}/manage/reminders/add?reminder_type=standard",
    &["schedule_type", "recipients", "send_to_participants", "send_to_speakers", "message"],
)
.also(&[LIST, CREATE_CUSTOM]);
const CREATE_CUSTOM: Route = Route::form("event/{event}/manage/reminders/add?reminder_type=custom", &["message"]);

#[derive(Debug, Clone, Copy)]
pub enum ReminderTime {
    /// It follows the event if that moves.
    HoursBefore(u16),
    At(LocalTime),
}

pub struct ReminderRecipients {
    pub participants: bool,
    pub speakers: bool,
    pub emails: Vec<Email>,
}

/// A reminder that is checked but not yet stored.
pub struct NewReminder {
    event: EventId,
    form: Form,
    /// Without a subject, Indico writes the mail and the text is a note in it.
    pub mail: Mail,
}

impl NewReminder {
    pub async fn prepare(
        client: &Client,
        event: EventId,
        due: ReminderTime,
        recipients: &ReminderRecipients,
        (subject, text): (Option<&str>, &str),
        sender: Option<&Email>,
    ) -> Result<Self> {
        if subject.is_some() && text.trim().is_empty() {
            return Err(Error::invalid_input("A reminder with its own subject needs a text."));
        }
        let target = if subject.is_some() { CREATE_CUSTOM } else { CREATE }.at(&[&event]);
        let page = client.read(target.clone()).page().await?;
        let mut form = Form::with_fields(target, Fields::read(&page));
        if subject.is_some() && !form.has("subject") {
            return Err(Error::unsupported("A reminder with its own subject needs Indico 3.3.8 or later."));
        }
        // Indico has no names for bare addresses.
        let names = if subject.is_some() && recipients.emails.is_empty() { NAMES } else { &[] };
        let wording = (subject.unwrap_or_default(), text);
        let mail = Mail::new(wording, names, sender, offered_in(&form, "reply_to_address"))?;
        // Whose names it will be is not known yet.
        check_subject(&mail.subject, &[])?;
        form.set("reply_to_address", &mail.sender)?;
        form.set_given("subject", subject)?;
        // Before 3.3.8 the note is plain text, and has no editor.
        form.set("message", if page.contains("setupTinyMCEWidget") { &mail.html } else { &mail.text })?;
        form.tick("send_to_participants", recipients.participants)?;
        form.tick("send_to_speakers", recipients.speakers)?;
        form.set("recipients", &recipients.emails.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n"))?;
        set_due(&mut form, due)?;
        Ok(Self { event, form, mail })
    }

    pub async fn create(&mut self, writer: &Writer) -> Result<ReminderId> {
        let before = ids(writer, self.event).await?;
        let (event, values) = (self.event, values_of(&self.form));
        let record = ReminderAdded { event, highest_reminder_before: before.last().copied(), reminder: None, values };
        let writer = &writer.recording(&record);
        let sent = self.form.submit_for_redirect(writer, "adding a reminder").await;
        let look = async { only_new(ids(writer, event).await?.difference(&before).copied().collect()) };
        let id = confirm(sent, look).await?;
        writer.amend(&ReminderAdded { reminder: Some(id), ..record });
        Ok(id)
    }
}

fn set_due(form: &mut Fields, due: ReminderTime) -> Result<()> {
    match due {
        ReminderTime::At(time) => {
            form.set("schedule_type", "absolute").and_then(|()| form.set_time("absolute_dt", time))
        }
        ReminderTime::HoursBefore(hours) => {
            let is_old = offered_in(form, "schedule_type").any(|choice| choice == "relative");
            form.set("schedule_type", if is_old { "relative" } else { "start_time_relative" })?;
            form.set_all("relative_delta", vec![hours.to_string(), "hours".to_owned()])
        }
    }
}

pub(super) async fn ids(client: &Client, event: EventId) -> Result<BTreeSet<ReminderId>> {
    Ok(numbers_after(&client.read(LIST.at(&[&event])).page().await?, "/reminders/").collect())
}
