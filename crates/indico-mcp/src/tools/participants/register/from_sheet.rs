//! The people of a sheet.

use std::collections::HashMap;

use indico::registration::registering::SubmissionForm;
use indico_model::registration::Registrant;
use indico_model::{Email, Refusals, Title};

use super::others::Applicant;
use crate::tools::participants::sheet::{Cells, Sheet};
use crate::tools::prelude::*;

const NEEDED: [&str; 3] = ["first_name", "last_name", "email"];

/// What is refused is left in the sheet.
pub(super) fn people(client: &Client, sheet: &mut Sheet, form: &SubmissionForm) -> Vec<Applicant> {
    sheet.match_questions(client, form, &[]);
    let (rows, mut seen) = (sheet.rows(), HashMap::new());
    let [first_names, last_names, emails] = NEEDED.map(|role| {
        let cells = sheet.take(role).ok_or_else(|| {
            Error::invalid_input(format!(
                "The sheet needs a column for {role}. If it has another heading, give columns: [\"Heading={role}\"]."
            ))
        });
        sheet.refusals.unless_refused(None, cells).map(|cells| (role, cells))
    });
    let entry = |row: usize| {
        let first_name: Option<Title> = cell(first_names.as_ref(), row, &mut sheet.refusals);
        let last_name: Option<Title> = cell(last_names.as_ref(), row, &mut sheet.refusals);
        let mut email: Option<Email> = cell(emails.as_ref(), row, &mut sheet.refusals);
        if let Some(earlier) = email.clone().and_then(|email| seen.insert(email, row)) {
            sheet.refusals.add(Some(row), Error::invalid_input(format!("row {earlier} has the same email.")));
            email = None;
        }
        let who = first_name.zip(last_name).zip(email);
        let who =
            who.map(|((first_name, last_name), email)| Registrant { first_name, last_name, email, affiliation: None });
        Applicant::new(Some(row), who, &sheet.answers(row))
    };
    rows.into_iter().map(entry).collect()
}

fn cell<T: std::str::FromStr<Err = Error>>(
    column: Option<&(&str, Cells)>,
    row: usize,
    refusals: &mut Refusals,
) -> Option<T> {
    let (role, cells) = column?;
    let text = cells.get(&row).ok_or_else(|| Error::invalid_input(format!("it has no {role}.")));
    refusals.unless_refused(Some(row), text.and_then(|text| text.parse()))
}
