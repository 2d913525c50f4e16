//! Whom a sheet names, and what it asks for each.

use std::collections::BTreeMap;

use indico::registration::registering::SubmissionForm;
use indico::registration::updating::RegistrationEdit;
use indico::registration::{Registration, RegistrationForm};
use indico_model::questions::Answer;
use indico_model::text::{fold, yes_or_no};
use indico_model::{Email, all_or_refusals};

use crate::tools::participants::sheet::{Cells, Sheet};
use crate::tools::prelude::*;

pub(super) const KEYS: &[&str] = &["registration_id", "email", "id"];
const OWN_ROLES: &[&str] = &["registration_id", "id", "new_email", "paid", "withdraw"];

/// By row. The columns that name them are taken from the sheet.
pub(super) async fn people(regform: &RegistrationForm, sheet: &mut Sheet) -> Result<BTreeMap<usize, Registration>> {
    let (rows, mut everyone) = (sheet.rows(), regform.list().await?);
    regform.spell_out_names(&mut everyone, None).await?;
    let ids = match (sheet.take("registration_id")?, sheet.take("id")?) {
        (None, Some(unclear)) if !sheet.has("email") => ids_behind(regform, unclear).await?,
        (ids, _) => ids.unwrap_or_default(),
    };
    let (emails, mut seen) = (sheet.take("email")?.unwrap_or_default(), BTreeMap::new());
    let found = all_or_refusals(rows.into_iter().map(|row| {
        let person = named(regform, &everyone, ids.get(&row), emails.get(&row)).and_then(|person| {
            match seen.insert(person.id, row) {
                Some(earlier) => Err(Error::invalid_input(format!("row {earlier} has {} too.", person.email))),
                None => Ok((row, person.clone())),
            }
        });
        person.map_err(|error| error.about(format_args!("Row {row}")))
    }))?;
    Ok(found.into_iter().collect())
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

pub(super) async fn edits(
    client: &Client,
    regform: &RegistrationForm,
    mut sheet: Sheet,
    form: &SubmissionForm,
) -> Result<Vec<(Registration, RegistrationEdit)>> {
    sheet.match_questions(client, form, OWN_ROLES)?;
    let people = people(regform, &mut sheet).await?;
    if sheet.rows().is_empty() {
        return Err(Error::invalid_input(
            "The sheet only names people. Give answers, paid or withdraw, here or as columns.",
        ));
    }
    let (paid, withdraw, new_emails) = (sheet.take("paid")?, sheet.take("withdraw")?, sheet.take("new_email")?);
    all_or_refusals(people.into_iter().map(|(row, person)| {
        let mut answers = sheet.answers(row);
        answers.extend(new_emails.as_ref().and_then(|cells| cells.get(&row)).map(|email| Answer::new("email", email)));
        let (paid, withdraw) = (switch(paid.as_ref(), row, "paid")?, switch(withdraw.as_ref(), row, "withdraw")?);
        Ok((person, RegistrationEdit { answers, paid, withdraw }))
    }))
}

fn switch(cells: Option<&Cells>, row: usize, role: &str) -> Result<Option<bool>> {
    let Some(text) = cells.and_then(|cells| cells.get(&row)) else { return Ok(None) };
    let is_tick = ["x", "✓", role].contains(&fold(text).as_str());
    let unclear = || Error::invalid_input(format!("Row {row}: {role} must be yes or no, not {text:?}."));
    yes_or_no(text).or(is_tick.then_some(true)).map(Some).ok_or_else(unclear)
}
