//! The people of a sheet.

use indico::registration::registering::SubmissionForm;
use indico_model::all_or_refusals;
use indico_model::registration::Registrant;

use super::Other;
use crate::tools::participants::sheet::{Cells, Sheet};
use crate::tools::prelude::*;

pub(super) fn people(client: &Client, mut sheet: Sheet, form: &SubmissionForm) -> Result<Vec<Other>> {
    sheet.match_questions(client, form, &[])?;
    let rows = sheet.rows();
    let mut needed = |role: &str| {
        sheet.take(role)?.ok_or_else(|| {
            Error::invalid_input(format!(
                "The sheet needs a column each for first_name, last_name and email, and has none for {role}. If it \
                 has another heading, give columns: [\"Heading={role}\"]."
            ))
        })
    };
    let (first_names, last_names, emails) = (needed("first_name")?, needed("last_name")?, needed("email")?);
    let person = |row: usize| {
        let who = Registrant {
            first_name: cell(&first_names, row, "first_name")?,
            last_name: cell(&last_names, row, "last_name")?,
            email: cell(&emails, row, "email")?,
            affiliation: None,
        };
        Ok(Other { who, answers: sheet.answers(row) })
    };
    all_or_refusals(rows.into_iter().map(person))
}

fn cell<T: std::str::FromStr<Err = Error>>(cells: &Cells, row: usize, role: &str) -> Result<T> {
    let text = cells.get(&row).ok_or_else(|| Error::invalid_input(format!("it has no {role}.")));
    text.and_then(|text| text.parse()).map_err(|error| error.about(format_args!("Row {row}")))
}
