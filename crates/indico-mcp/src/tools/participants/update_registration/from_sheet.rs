//! Whom a sheet names, and what it asks for each.

use std::collections::BTreeMap;

use indico::registration::registering::SubmissionForm;
use indico::registration::updating::RegistrationEdit;
use indico::registration::{Registration, RegistrationForm};
use indico_model::Email;
use indico_model::questions::Answer;
use indico_model::text::is_ticked;

use super::amounts::Amounts;
use crate::tools::participants::headings::role_of;
use crate::tools::participants::sheet::{Cells, Sheet};
use crate::tools::prelude::*;

pub(super) const KEYS: &[&str] = &["registration_id", "email", "id"];
const OWN_ROLES: &[&str] = &["registration_id", "id", "new_email", "paid", "amount", "currency", "withdraw"];

/// By row, and `None` where that is refused.
type People = BTreeMap<usize, Option<Registration>>;

/// The columns that name them are taken from the sheet.
async fn people(regform: &RegistrationForm, everyone: &[Registration], sheet: &mut Sheet) -> Result<People> {
    let rows = sheet.rows();
    let ids = match (sheet.take("registration_id"), sheet.take("id")) {
        (None, Some(unclear)) if !sheet.has("email") => ids_behind(regform, unclear).await?,
        (ids, _) => ids.unwrap_or_default(),
    };
    let (emails, mut seen) = (sheet.take("email").unwrap_or_default(), BTreeMap::new());
    let found = rows.into_iter().map(|row| {
        let person = named(regform, everyone, ids.get(&row), emails.get(&row)).and_then(|person| {
            match seen.insert(person.id, row) {
                Some(earlier) => Err(Error::invalid_input(format!("row {earlier} has {} too.", person.email))),
                None => Ok(person.clone()),
            }
        });
        (row, sheet.refusals.unless_refused(Some(row), person))
    });
    Ok(found.collect())
}

pub(super) async fn everyone(regform: &RegistrationForm) -> Result<Vec<Registration>> {
    let mut everyone = regform.list().await?;
    regform.spell_out_names(&mut everyone, None).await?;
    Ok(everyone)
}

/// A column headed "ID" may have ids, or the short numbers that Indico's own lists show.
async fn ids_behind(regform: &RegistrationForm, cells: Cells) -> Result<Cells> {
    let by_number = regform.ids_by_number().await?;
    let id_of = |text: &String| by_number.get(text.trim_start_matches('#')).map(ToString::to_string);
    let are_ids = cells.values().all(|text| by_number.values().any(|id| id.to_string() == *text));
    match cells.iter().map(|(row, text)| Some((*row, id_of(text)?))).collect::<Option<Cells>>() {
        Some(numbered) if are_ids && numbered != cells => Err(Error::invalid_input(
            "The column ID fits both registration ids and the numbers of Indico's list, which name other people. Add \
             a column of emails, or give columns: [\"ID=registration_id\"].",
        )),
        numbered => Ok(numbered.unwrap_or(cells)),
    }
}

fn named<'a>(
    regform: &RegistrationForm,
    everyone: &'a [Registration],
    id: Option<&String>,
    email: Option<&String>,
) -> Result<&'a Registration> {
    let email = email.map(|text| text.parse::<Email>()).transpose()?;
    let has_email = |person: &&Registration| email.as_ref().is_none_or(|email| person.email == **email);
    if let Some(id) = id {
        let id: RegistrationId =
            id.parse().map_err(|_| Error::invalid_input(format!("{id:?} is no registration_id.")))?;
        let person = everyone.iter().find(|person| person.id == id).ok_or_else(|| regform.missing(id))?;
        let other = format!("registration {id} has the email {}. To change it, use a column new_email.", person.email);
        return Some(person).filter(has_email).ok_or_else(|| Error::invalid_input(other));
    }
    let email = email.as_ref().ok_or_else(|| Error::invalid_input("it has no registration_id and no email."))?;
    let mut found: Vec<_> = everyone.iter().filter(has_email).collect();
    // Someone who withdrew may have registered again.
    if found.iter().any(|person| person.is_active()) {
        found.retain(|person| person.is_active());
    }
    match found.as_slice() {
        [only] => Ok(*only),
        [] => Err(Error::not_found(format!("nobody on the form has the email {email}."))),
        _ => Err(Error::invalid_input(format!("{email} has several registrations. Give its registration_id."))),
    }
}

/// `for_all` is what the call itself asks, beside which the sheet only names people and amounts. What is refused is
/// left in the sheet.
pub(super) async fn edits(
    client: &Client,
    regform: &RegistrationForm,
    (form, everyone): (Option<&SubmissionForm>, &[Registration]),
    sheet: &mut Sheet,
    for_all: Option<&RegistrationEdit>,
) -> Result<Vec<(Registration, RegistrationEdit)>> {
    if let (Some(form), None) = (form, for_all) {
        sheet.match_questions(client, form, OWN_ROLES);
    }
    let people = people(regform, everyone, sheet).await?;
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
