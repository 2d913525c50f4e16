//! Checking a registrant in.

use indico_model::ids::{EventId, RegistrationFormId, RegistrationId};
use indico_model::{Changes, Result};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::listing::records::{self, Record};
use super::{Registration, RegistrationForm};
use crate::http::{Route, Verb, Writer, confirm};
use crate::undo::{self, Reversal, Undoing};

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
        let writer =
            &writer.recording(&CheckinSet { event: regform.event, form: regform.id, registration: id, checked_in });
        let target = SET.at(&[&regform.event, &regform.id, &id]);
        let request = writer.write(target, format!("changing the check-in of registration {id}"));
        match request.body(json!({"checked_in": checked_in})).json::<Record>().await {
            Ok(record) if record.checked_in == checked_in => Ok(()),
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
}

impl undo::Record for CheckinSet {
    const KIND: &'static str = "checkin_set";
    const ROUTES: Route = SET;

    async fn reverse(self, undoing: &Undoing) -> Result<Reversal> {
        let regform = RegistrationForm::new(&undoing.client, self.event, self.form)?;
        let back = CheckinUpdate::prepare(regform, self.registration, !self.checked_in).await?;
        if back.changes().is_empty() {
            return Ok(Reversal::default());
        }
        Ok(Reversal::new(vec![(back.before.in_words(), back.changes())], async move |writer| back.save(&writer).await))
    }
}
