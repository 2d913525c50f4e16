mod amounts;
mod from_sheet;
mod naming;

use indico::registration::registering::SubmissionForm;
use indico::registration::updating::{self, RegistrationEdit, RegistrationUpdate, RegistrationUpdates};
use indico::registration::{Registration, RegistrationForm};
use indico_model::Refusals;
use indico_model::questions::Answer;
use indico_model::registration::RegistrationState;

use super::people::require_few_enough;
use super::sheet::SheetFile;
use crate::tools::prelude::*;

pub fn tool() -> Tool {
    let description = "Correct registrants' answers, mark them as paid, or withdraw them. Name them in \
        registration_ids, or in a sheet with a column registration_id or email. Without answers, paid and withdraw, \
        the sheet's other columns give those for each row, and an empty cell changes nothing. A column amount must \
        match the price. Indico mails everyone whose payment changes or who is withdrawn.";
    let undo = Undo::Except("Mail, Indico's record of a payment, and a choice or price that the form no longer has");
    let effects = Effects { mails: Mails::Sometimes, undo, ..Effects::EDITS };
    Tool::write("update_registration", effects, description, prepare).routes(&[updating::UPDATE])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    /// From list_registration_forms.
    form_id: RegistrationFormId,
    /// From list_registrations.
    registration_ids: Option<Vec<RegistrationId>>,
    /// Only those that change. An empty one is cleared.
    #[serde(default)]
    answers: Vec<Answer>,
    paid: Option<bool>,
    /// false takes a withdrawal back.
    withdraw: Option<bool>,
    /// Mail those whose answers change.
    #[serde(default)]
    notify: bool,
    #[serde(flatten)]
    sheet: SheetFile,
}

#[derive(Serialize)]
struct Updated<'a> {
    updated: usize,
    unchanged: usize,
    /// Only those that change.
    registrations: Vec<Row<'a>>,
}

#[derive(Serialize)]
struct Row<'a> {
    registration_id: RegistrationId,
    name: &'a str,
    /// Not in a preview.
    state: Option<RegistrationState>,
    /// The address that Indico mails.
    mailed: Option<&'a str>,
    changed: Changes,
}

struct Updating {
    updates: RegistrationUpdates,
    named: usize,
}

async fn prepare(call: Call, given: Parameters) -> Result<Updating> {
    let (client, Parameters { answers, paid, withdraw, .. }) = (call.client(), &given);
    let regform = RegistrationForm::new(client, given.event_id, given.form_id)?;
    let for_all = RegistrationEdit { answers: answers.clone(), paid: *paid, withdraw: *withdraw, ..Default::default() };
    let is_for_all = !answers.is_empty() || paid.is_some() || withdraw.is_some();
    let form = async {
        let is_needed = !answers.is_empty() || !is_for_all;
        if is_needed { SubmissionForm::for_others(&regform).await.map(Some) } else { Ok(None) }
    };
    let (form, edits, refusals) = match (&given.registration_ids, naming::read(&call, &given.sheet).await?) {
        (Some(_), None) if !is_for_all => return Err(Error::invalid_input("Give answers, paid or withdraw.")),
        (Some(ids), None) if !ids.is_empty() => {
            let (form, people) = tokio::try_join!(form, regform.list_by_id(ids))?;
            (form, people.into_iter().map(|person| (person, for_all.clone())).collect(), Refusals::default())
        }
        (None, Some(mut sheet)) => {
            if let Some(role) = ["paid", "withdraw"].into_iter().find(|role| is_for_all && sheet.has(role)) {
                return Err(Error::invalid_input(format!(
                    "The sheet has a column for {role}, which does not count beside answers, paid or withdraw. Leave \
                     those out, or give columns: [\"Heading=ignore\"]."
                )));
            }
            let (form, everyone) = tokio::try_join!(form, naming::everyone(&regform))?;
            let (loaded, for_all) = ((form.as_ref(), everyone.as_slice()), is_for_all.then_some(&for_all));
            let edits = from_sheet::edits(client, &regform, loaded, &mut sheet, for_all).await?;
            (form, edits, sheet.refusals)
        }
        _ => return Err(Error::invalid_input("Give either registration_ids, at least one, or file_path.")),
    };
    let named = edits.len();
    require_few_enough(named)?;
    let updates = RegistrationUpdates::prepare(regform.clone(), form, edits, given.notify, refusals).await?;
    if !updates.updates.is_empty() {
        let whom = match updates.updates.iter().filter(|update| update.is_mailed()).count() {
            0 => "only".to_owned(),
            count => format!("{count} of them, as mailed shows, and"),
        };
        client.warn(format!("Indico mails {whom} the organisers who asked for that."));
        client.cannot_undo_part("Any mail that Indico sends of it cannot be called back.");
    }
    Ok(Updating { updates, named })
}

impl Updating {
    fn result(&self) -> Updated<'_> {
        let updates = &self.updates.updates;
        Updated {
            updated: updates.len(),
            unchanged: self.named.saturating_sub(updates.len()),
            registrations: updates.iter().map(row).collect(),
        }
    }
}

fn row(update: &RegistrationUpdate) -> Row<'_> {
    let Registration { id, name, email, .. } = &update.before;
    Row {
        registration_id: *id,
        name,
        state: update.state_after,
        mailed: update.is_mailed().then(|| update.new_email().unwrap_or(email)),
        changed: update.changes(),
    }
}

impl Change for Updating {
    async fn preview(&self, _: &Client) -> Result<Preview> {
        Ok(Preview::without_changed(self.result()))
    }

    async fn apply(mut self, writer: &Writer) -> Result<Receipt> {
        self.updates.save(writer).await.map_err(|error| match writer.written().len() {
            0 => error,
            _ => error.and("The same call again does only what is left."),
        })?;
        Ok(Receipt::new(self.result()))
    }
}
