//! What a sheet asks for each person.

use indico::registration::registering::SubmissionForm;
use indico::registration::updating::RegistrationEdit;
use indico::registration::{Registration, RegistrationForm};
use indico_model::questions::Answer;
use indico_model::text::is_ticked;

use super::amounts::Amounts;
use super::naming::{people, take_names};
use crate::tools::participants::headings::role_of;
use crate::tools::participants::sheet::Sheet;
use crate::tools::prelude::*;

const OWN_ROLES: &[&str] = &["registration_id", "id", "new_email", "paid", "amount", "currency", "withdraw"];

/// `for_all` is what the call itself asks, beside which the sheet only names people and amounts. What is refused is
/// left in the sheet.
pub(super) async fn edits(
    client: &Client,
    regform: &RegistrationForm,
    (form, everyone): (Option<&SubmissionForm>, &[Registration]),
    sheet: &mut Sheet,
    for_all: Option<&RegistrationEdit>,
) -> Result<Vec<(Registration, RegistrationEdit)>> {
    sheet.drop_total(client);
    let names = take_names(client, sheet);
    if let (Some(form), None) = (form, for_all) {
        sheet.match_questions(client, form, OWN_ROLES);
    }
    let people = people(regform, everyone, sheet, names).await?;
    let pays_anyone = for_all.map_or(sheet.has("paid"), |edit| edit.paid == Some(true));
    let amounts = pays_anyone.then(|| Amounts::take_from(sheet));
    match for_all {
        Some(_) => {
            let checked = amounts.as_ref().map_or(Ok(()), |amounts| amounts.require_no_others(sheet.rest()));
            sheet.refusals.unless_refused(None, checked);
            sheet.ignore_rest(client);
        }
        None if !pays_anyone && sheet.take("amount").is_some() => sheet.refusals.add(
            None,
            Error::invalid_input("The sheet has amounts, but marks nobody as paid. Give paid, here or as a column."),
        ),
        None if sheet.rows().is_empty() && sheet.refusals.is_empty() => {
            return Err(Error::invalid_input(
                "The sheet only names people. Give answers, paid or withdraw, here or as columns.",
            ));
        }
        None => {}
    }
    let [paid, withdraw, new_emails, _] =
        ["paid", "withdraw", "new_email", "currency"].map(|role| sheet.take(role).unwrap_or_default());
    let (currency, mut edits) = (form.map_or("", |form| &form.fee.currency), Vec::new());
    for (row, person) in people {
        let mut answers = sheet.answers(row);
        answers.extend(new_emails.get(&row).map(|email| Answer::new("email", email)));
        let [paid, withdraw] = [(&paid, "paid"), (&withdraw, "withdraw")]
            .map(|(cells, role)| sheet.refusals.unless_refused(Some(row), switch(cells.get(&row)?, role)));
        let edit = for_all.cloned().unwrap_or(RegistrationEdit { answers, paid, withdraw, ..Default::default() });
        let received = amounts.as_ref().filter(|_| edit.paid == Some(true)).and_then(|amounts| {
            sheet.refusals.unless_refused(Some(row), amounts.of(row, person.as_ref(), currency)).flatten()
        });
        edits.extend(person.map(|person| (person, RegistrationEdit { received, row: Some(row), ..edit })));
    }
    Ok(edits)
}

fn switch(text: &str, role: &str) -> Result<bool> {
    let unclear = || Error::invalid_input(format!("{role} must be yes or no, not {text:?}."));
    // A question mark makes "paid?" no statement.
    is_ticked(text).or((role_of(text) == role && !text.contains('?')).then_some(true)).ok_or_else(unclear)
}
