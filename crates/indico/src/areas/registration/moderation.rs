//! Approving and rejecting. Indico reports success also for those it passes over, so the outcome is read from the
//! table of who is still pending, with which it answers.

use std::collections::BTreeMap;

use indico_model::Result;
use indico_model::ids::RegistrationId;
use indico_model::registration::RegistrationState;
use indico_model::text::comma_list;

use super::listing::names;
use super::listing::table::{self, HtmlReply};
use super::{Moderated, RegistrationForm};
use crate::form::Form;
use crate::http::{Route, Verb, WebSession, Writer, confirm};

pub const MODERATE: Route = Route::group(&[APPROVE, REJECT, table::SHOW]);
const APPROVE: Route = Route::new(Verb::Post, "event/{event}/manage/registration/{form}/registrations/approve");
const REJECT: Route = Route::new(Verb::Post, "event/{event}/manage/registration/{form}/registrations/reject");

pub enum Decision {
    Approve,
    Reject { reason: String, send_reason: bool },
}

/// Those who await a decision.
pub struct PendingRegistrations {
    regform: RegistrationForm,
    session: Option<WebSession>,
    pub names: BTreeMap<RegistrationId, String>,
}

impl PendingRegistrations {
    pub async fn read(regform: &RegistrationForm) -> Result<Self> {
        let (table, session) = table::show(regform, table::in_state(Some(RegistrationState::Pending)), names::COLUMNS)
            .await
            .map_err(|error| regform.explain(error))?;
        Ok(Self { regform: regform.clone(), session, names: names_in(&table)? })
    }

    /// Decides on all of `ids` in one transaction. Indico mails each of them.
    pub async fn decide(&mut self, writer: &Writer, ids: &[RegistrationId], decision: &Decision) -> Result<()> {
        let (route, verb) =
            if let Decision::Approve = decision { (APPROVE, "approving") } else { (REJECT, "rejecting") };
        let mut request = Form::unloaded(self.regform.at(route));
        request.use_session(self.session.clone());
        request.set_all("registration_id", ids.iter().map(ToString::to_string).collect())?;
        let RegistrationForm { event, id: form, .. } = self.regform;
        let mut record = Moderated { event, form, registrations: ids.to_vec(), rejection_reason: None };
        if let Decision::Reject { reason, send_reason } = decision {
            record.rejection_reason = Some(reason.clone());
            request.add("submitted", "");
            request.set("rejection_reason", reason)?;
            request.tick("attach_rejection_reason", *send_reason)?;
        }
        let writer = &writer.recording(&record);
        let sent = request
            .submit::<HtmlReply>(writer, format!("{verb} the registrations {}", comma_list(ids, ids.len())))
            .await;
        let answered = sent.as_ref().ok().filter(|_| self.session.is_some()).map(names_in);
        let look = async {
            let names = match answered {
                Some(names) => names?,
                None => Self::read(&self.regform).await?.names,
            };
            Ok(ids.iter().any(|id| !names.contains_key(id)).then_some(names))
        };
        self.names = confirm(sent, look).await?;
        if ids.iter().any(|id| self.names.contains_key(id)) {
            record.registrations.retain(|id| !self.names.contains_key(id));
            writer.amend(&record);
        }
        Ok(())
    }
}

fn names_in(table: &HtmlReply) -> Result<BTreeMap<RegistrationId, String>> {
    Ok(names::in_table(table)?.into_iter().map(|(id, name)| (id, name.to_string())).collect())
}
