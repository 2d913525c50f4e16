//! Checking a registrant in.

use indico_model::ids::{EventId, RegistrationFormId, RegistrationId};
use indico_model::time::Timestamp;
use indico_model::{Changes, Result, if_allowed};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::listing::records::{self, Record};
use super::{Registration, RegistrationForm};
use crate::events::log::{self, Log, LogEntry};
use crate::http::{Route, Verb, Writer, confirm};
use crate::undo::{self, Reversal, Undoing, changed_since};
use crate::users;

pub const SET: Route = Route::new(Verb::Patch, records::READ.path).also(&[records::READ]);

pub struct CheckinUpdate {
    regform: RegistrationForm,
    pub before: Registration,
    pub checked_in: bool,
}

impl CheckinUpdate {
    pub async fn prepare(regform: RegistrationForm, id: RegistrationId, checked_in: bool) -> Result<Self> {
        Ok(Self { before: records::read(&regform, id).await?.without_answers(), regform, checked_in })
    }

    pub async fn prepare_each(
        regform: RegistrationForm,
        ids: &[RegistrationId],
        checked_in: bool,
    ) -> Result<Vec<Self>> {
        let people = regform.list_by_id(ids).await?;
        Ok(people.into_iter().map(|before| Self { regform: regform.clone(), before, checked_in }).collect())
    }

    pub fn changes(&self) -> Changes {
        let mut changes = Changes::default();
        changes.note("checked_in", self.before.checked_in, self.checked_in);
        changes
    }

    /// Checking in twice would overwrite the time of arrival, so that is not sent.
    pub async fn save(&self, writer: &Writer) -> Result<()> {
        let (regform, id, checked_in) = (&self.regform, self.before.id, self.checked_in);
        if self.before.checked_in == checked_in {
            return Ok(());
        }
        let record = CheckinSet { event: regform.event, form: regform.id, registration: id, checked_in, arrival: None };
        let writer = &writer.recording(&record);
        let target = SET.at(&[&regform.event, &regform.id, &id]);
        let request = writer.write(target, format!("changing the check-in of registration {id}"));
        match request.body(json!({"checked_in": checked_in})).json::<Record>().await {
            Ok(stored) if stored.checked_in == checked_in => {
                writer.amend(&CheckinSet { arrival: stored.details.checked_in_dt, ..record });
                Ok(())
            }
            sent => {
                let look = async { Ok((records::read(regform, id).await?.checked_in == checked_in).then_some(())) };
                confirm(sent, look).await
            }
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct CheckinSet {
    event: EventId,
    form: RegistrationFormId,
    registration: RegistrationId,
    checked_in: bool,
    /// The time of our check-in, once Indico has told it.
    arrival: Option<Timestamp>,
}

impl CheckinSet {
    /// A later check-in is the caller's own if they have undone a check-out.
    async fn require_no_later_arrival(&self, regform: &RegistrationForm, person: &Registration) -> Result<()> {
        let (client, now) = (&regform.client, records::read(regform, person.id).await?.details.checked_in_dt);
        if self.arrival.is_none() || now == self.arrival {
            return Ok(());
        }
        let log = Log::of_registration(client, self.event, person.id);
        let (caller, log) = tokio::join!(users::who_if_in_scope(client), log.after(0));
        let caller = caller?.map(|user| user.name());
        let log = if_allowed(log)?.unwrap_or_default();
        let latest = log.iter().find(|entry| entry.description.ends_with("has been checked in"));
        match latest.and_then(LogEntry::user).is_some_and(|user| Some(user) == caller.as_deref()) {
            true => Ok(()),
            false => Err(changed_since(person.in_words(), "The time of the check-in", now)),
        }
    }
}

impl undo::Record for CheckinSet {
    const KIND: &'static str = "checkin_set";
    const ROUTES: Route = Route::group(&[SET, log::READ, users::WHO]);

    async fn reverse(self, undoing: &Undoing) -> Result<Reversal> {
        let regform = RegistrationForm::new(&undoing.client, self.event, self.form)?;
        let back = CheckinUpdate::prepare(regform, self.registration, !self.checked_in).await?;
        if back.changes().is_empty() {
            return Ok(Reversal::default());
        }
        self.require_no_later_arrival(&back.regform, &back.before).await?;
        Ok(Reversal::new(vec![(back.before.in_words(), back.changes())], async move |writer| back.save(&writer).await))
    }
}
