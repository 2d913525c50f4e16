//! Deleting the invitations that a call sent, which ends their links. Indico mails nobody for that.

use indico_model::ids::{EventId, RegistrationFormId};
use indico_model::{Changes, Result};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::RegistrationForm;
use super::invitations::{Invitation, InvitationReply, LIST, list};
use crate::http::{Route, Verb, Writer, confirm};
use crate::undo::{Record, Reversal, Undoing, changed_since};

const DELETE: Route = Route::new(Verb::Delete, "event/{event}/manage/registration/{form}/invitations/{invitation}");

#[derive(Serialize, Deserialize)]
pub struct Invited {
    pub(super) event: EventId,
    pub(super) form: RegistrationFormId,
    pub(super) emails: Vec<String>,
    pub(super) highest_invitation_before: u32,
    /// Once Indico has answered.
    pub(super) invitations: Option<Vec<u32>>,
}

impl Invited {
    pub(super) fn has(&self, Invitation { id, email, .. }: &Invitation) -> bool {
        let looks_ours = || *id > self.highest_invitation_before && self.emails.contains(&email.to_lowercase());
        self.invitations.as_ref().map_or_else(looks_ours, |ids| ids.contains(id))
    }
}

impl Record for Invited {
    const KIND: &'static str = "invited";
    const ROUTES: Route = Route::group(&[DELETE, LIST]);

    async fn reverse(self, undoing: &Undoing) -> Result<Reversal> {
        let regform = RegistrationForm::new(&undoing.client, self.event, self.form)?;
        let mut ours = list(&regform).await.map_err(|error| regform.explain(error))?;
        ours.retain(|invitation| self.has(invitation));
        if let Some(answered) = ours.iter().find(|invitation| invitation.state != "pending") {
            return Err(changed_since(in_words(answered), "state", &answered.state));
        }
        if ours.is_empty() {
            return Ok(Reversal::default());
        }
        undoing.client.warn("Indico does not tell the invited that their links no longer work.");
        let removals = ours.iter().map(|it| (in_words(it), Changes::removing(json!({"email": it.email})))).collect();
        Ok(Reversal::new(removals, async move |writer| {
            for invitation in ours {
                delete(&writer, &regform, invitation).await?;
            }
            Ok(())
        }))
    }
}

fn in_words(invitation: &Invitation) -> String {
    format!("the invitation of {}", invitation.email)
}

async fn delete(writer: &Writer, regform: &RegistrationForm, invitation: Invitation) -> Result<()> {
    let target = DELETE.at(&[&regform.event, &regform.id, &invitation.id.to_string()]);
    let is_gone = |left: &[Invitation]| left.iter().all(|other| other.id != invitation.id);
    match writer.write(target, format!("deleting {}", in_words(&invitation))).json::<InvitationReply>().await {
        Ok(answer) if is_gone(&answer.invitation_list) => Ok(()),
        sent => confirm(sent, async { Ok(is_gone(&list(regform).await?).then_some(())) }).await,
    }
}
