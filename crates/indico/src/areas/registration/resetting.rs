//! Taking back approvals and rejections. Indico mails nobody for that.

use futures::future::try_join_all;
use indico_model::ids::{EventId, RegistrationFormId, RegistrationId};
use indico_model::registration::RegistrationState;
use indico_model::text::{comma_list, single_spaced};
use indico_model::{Changes, Error, Result, if_allowed};
use serde::{Deserialize, Serialize};

use super::listing::table;
use super::{Registration, RegistrationForm, forms, listing};
use crate::form::Form;
use crate::html::{has, select, text_of};
use crate::http::{Route, Verb, Writer, confirm};
use crate::undo::{Record, Reversal, Undoing, changed_since};

const RESET: Route = Route::new(Verb::Post, "event/{event}/manage/registration/{form}/registrations/reset");
const DETAILS: Route = Route::get("event/{event}/manage/registration/{form}/registrations/{registration}/");

/// One request's worth.
#[derive(Serialize, Deserialize)]
pub struct Moderated {
    pub(super) event: EventId,
    pub(super) form: RegistrationFormId,
    pub(super) registrations: Vec<RegistrationId>,
    /// `None` for an approval.
    pub(super) rejection_reason: Option<String>,
}

impl Record for Moderated {
    const KIND: &'static str = "registrations_moderated";
    const ROUTES: Route = Route::group(&[RESET, DETAILS, forms::SETTINGS, listing::LIST]);

    async fn reverse(self, undoing: &Undoing) -> Result<Reversal> {
        let regform = RegistrationForm::new(&undoing.client, self.event, self.form)?;
        let (everyone, paid) = tokio::try_join!(regform.list(), paid(&regform))?;
        let mut decided = Vec::new();
        for id in &self.registrations {
            let person = everyone.iter().find(|person| person.id == *id).ok_or_else(|| regform.missing(*id))?;
            if person.state != RegistrationState::Pending {
                self.require_as_decided(person, paid.contains(id))?;
                decided.push(person);
            }
        }
        if decided.is_empty() {
            return Ok(Reversal::default());
        }
        require_moderation(&regform, &everyone, &paid).await?;
        if let Some(reason) = &self.rejection_reason {
            let checks: Vec<_> = decided.iter().map(|person| require_rejection(&regform, person, reason)).collect();
            try_join_all(checks).await?;
        }
        undoing.client.warn("Indico does not tell anyone that their registration is pending again.");
        let change = |person: &&Registration| {
            let mut changes = Changes::default();
            changes.note("state", person.state, RegistrationState::Pending);
            (person.in_words(), changes)
        };
        let ids = decided.iter().map(|person| person.id).collect();
        Ok(Reversal::new(decided.iter().map(change).collect(), async move |writer| reset(&writer, &regform, ids).await))
    }
}

impl Moderated {
    fn require_as_decided(&self, person: &Registration, is_paid: bool) -> Result<()> {
        let is_approval = self.rejection_reason.is_none();
        let is_as_decided = if is_approval { is_approved(person) } else { person.state == RegistrationState::Rejected };
        match () {
            () if !is_as_decided => Err(changed_since(person.in_words(), "state", person.state)),
            () if person.checked_in => {
                Err(Error::conflict(format!("Resetting {} would erase its check-in.", person.in_words())))
            }
            () if is_approval && is_paid => {
                Err(Error::conflict(format!("The approval of {} stays, as it is paid.", person.in_words())))
            }
            () => Ok(()),
        }
    }
}

fn is_approved(person: &Registration) -> bool {
    matches!(person.state, RegistrationState::Complete | RegistrationState::Unpaid)
}

async fn paid(regform: &RegistrationForm) -> Result<Vec<RegistrationId>> {
    let (table, _) = table::show(regform, None, &["payment_date"]).await.map_err(|error| regform.explain(error))?;
    table::ids_with_a_date(&table)
}

/// What a registration's page says of its state.
struct StateOnPage {
    can_be_reset: bool,
    /// For a rejection: its reason after a translated word, or nothing.
    note: String,
}

impl StateOnPage {
    async fn read(regform: &RegistrationForm, id: RegistrationId) -> Result<Self> {
        let page = regform.client.read(DETAILS.at(&[&regform.event, &regform.id, &id])).document().await?;
        let text_at = |css| select(page.root_element(), css).pop().map(text_of).unwrap_or_default();
        let text = text_at("#registration-details .icon-quill + .text");
        let label = text_at("#registration-details .icon-quill + .text > .label");
        Ok(Self {
            can_be_reset: has(page.root_element(), "[data-href$='/reset']:not(.disabled)"),
            note: text.strip_prefix(&label).unwrap_or(&text).trim().to_owned(),
        })
    }
}

/// Without moderation, resetting a rejection completes the registration, and resetting an approval does nothing.
async fn require_moderation(
    regform: &RegistrationForm,
    everyone: &[Registration],
    paid: &[RegistrationId],
) -> Result<()> {
    let settings = if_allowed(Form::load(&regform.client, regform.at(forms::SETTINGS)).await)?;
    // Those who only moderate can tell by the button that resets an approval.
    let witness = everyone.iter().find(|person| is_approved(person) && !paid.contains(&person.id));
    let is_moderated = match (settings, witness) {
        (Some(settings), _) => settings.is_ticked("moderation_enabled"),
        (None, Some(witness)) => StateOnPage::read(regform, witness.id).await?.can_be_reset,
        (None, None) => {
            return Err(Error::conflict(format!(
                "Whether form {} is still moderated cannot be read. If it is not, Indico would accept them.",
                regform.id
            )));
        }
    };
    match is_moderated {
        true => Ok(()),
        false => Err(Error::conflict(format!("Form {} is not moderated, so nobody can be made pending.", regform.id))),
    }
}

async fn require_rejection(regform: &RegistrationForm, person: &Registration, reason: &str) -> Result<()> {
    let StateOnPage { can_be_reset, note } = StateOnPage::read(regform, person.id).await?;
    let reason = single_spaced(reason);
    let lead = note.strip_suffix(&reason).map(str::trim_end);
    let is_ours =
        if reason.is_empty() { note.is_empty() } else { lead.is_some_and(|lead| lead.ends_with([':', '：'])) };
    match () {
        () if !is_ours => Err(changed_since(person.in_words(), "reason", note)),
        () if !can_be_reset => Err(Error::conflict(format!("Indico does not offer to reset {}.", person.in_words()))),
        () => Ok(()),
    }
}

async fn reset(writer: &Writer, regform: &RegistrationForm, ids: Vec<RegistrationId>) -> Result<()> {
    let request = writer.write(regform.at(RESET), format!("resetting the registrations {}", comma_list(&ids, 25)));
    let sent = request.field_for_each("registration_id", &ids).done().await;
    let is_done = |person: &Registration| person.state == RegistrationState::Pending || !ids.contains(&person.id);
    confirm(sent, async { Ok(regform.list().await?.iter().all(is_done).then_some(())) }).await
}
