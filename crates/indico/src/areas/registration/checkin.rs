//! Checking a registrant in.

use indico_model::ids::RegistrationId;
use indico_model::{Changes, Result};
use serde_json::json;

use super::listing::records::{self, Record};
use super::{Registration, RegistrationForm};
use crate::http::{Route, Verb, Writer, confirm};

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
