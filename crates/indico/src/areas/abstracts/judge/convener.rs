//! Where an event lets conveners judge, they do it on each abstract's page.

use indico_model::ids::{AbstractId, EventId};
use indico_model::time::Zone;
use indico_model::{Error, Result};

use super::{Judgment, Outcome, Verdict, pages};
use crate::abstracts::notifications::was_mailed;
use crate::abstracts::{Abstract, choose_ids, choose_type};
use crate::form::Form;
use crate::http::{Client, Route, Verb, confirm};

pub(super) const JUDGE: Route = Route::new(Verb::Post, "event/{event}/abstracts/{abstract}/judge");

impl Judgment {
    pub(super) async fn as_convener(&self, client: &Client, event: EventId, ids: &[AbstractId]) -> Result<Outcome> {
        let (mut outcome, mut forms) = (self.outcome(), Vec::new());
        for shown in pages(client, event, ids).await? {
            let reason = self.obstacle(shown.state, shown.reviewed_for_ids.len());
            if reason.is_none() {
                forms.push(self.form_for(client, event, &shown)?);
            }
            outcome.add(shown.abstract_id, shown.public_id, shown.title, reason);
        }
        if self.is_dry() {
            // Only managers can see the rules for mail.
            let may_mail = self.notifies() && !forms.is_empty();
            return Ok(Outcome { mails_authors: (!may_mail).then_some(false), ..outcome });
        }
        let mut mailed = Vec::new();
        for (mut form, judged) in forms.into_iter().zip(&mut outcome.judged) {
            let id = judged.abstract_id;
            let sent = form.old_submit_for_redirect(self.action_on(&[id])).await;
            let look = async {
                Ok(Some(Abstract::page(client, event, id, &Zone::UTC).await?).filter(|now| now.state == self.state()))
            };
            let now = confirm(sent, look).await?;
            judged.contribution_id = now.contribution_id;
            mailed.push(self.notifies() && was_mailed(client, event, id, now.judged).await?);
        }
        Ok(outcome.with_mails(mailed))
    }

    fn form_for(&self, client: &Client, event: EventId, shown: &Abstract) -> Result<Form> {
        let id = shown.abstract_id;
        let refusal = || Error::forbidden(format!("The token's user may not judge abstract {id}. Ask a manager."));
        let fields = shown.judgment_form.clone().ok_or_else(refusal)?;
        let mut form = Form::with_fields(client, JUDGE.at(&[&event, &id]), fields);
        if self.action == Verdict::Accept {
            self.keep_as_submitted(&mut form, shown).map_err(|error| error.about(format_args!("Abstract {id}")))?;
        }
        self.fill(&mut form)?;
        Ok(form)
    }

    /// The form comes filled in with what reviewers propose, and without a track if they propose nothing.
    fn keep_as_submitted(&self, form: &mut Form, shown: &Abstract) -> Result<()> {
        // For a blank type, Indico takes the submitted one.
        if self.r#type.as_ref().is_some_and(|kind| kind.trim().is_empty()) && !shown.kind.is_empty() {
            return Err(Error::forbidden("only a manager can accept it without its type."));
        }
        choose_type(form, "accepted_contrib_type", Some(""))?;
        match shown.reviewed_for_ids.first().filter(|_| self.track_id.is_none()) {
            Some(Some(track)) => choose_ids(form, "accepted_track", "track_id", &[track]),
            Some(None) => Err(Error::invalid_input("its page does not tell the id of its track. Give track_id.")),
            None => Ok(()),
        }
    }
}
