//! Registering many people at once, by Indico's import of a CSV file. It takes only personal details and rewrites
//! names, so it is for those of whom it stores just what the form would.

use indico_model::text::comma_list;
use indico_model::time::Timestamp;
use indico_model::{Code, Email, Error, Result};
use serde::Deserialize;
use serde_json::Value;

use super::{Submission, SubmissionForm, addresses};
use crate::http::{REQUESTS_PER_TOKEN, Route, TextFile, Verb, Writer, confirm};
use crate::registration::{RegistrationForm, RegistrationSent};

pub(super) const IMPORT: Route =
    Route::new(Verb::Post, "event/{event}/manage/registration/{form}/registrations/import");

const COLUMNS: [&str; 6] = ["first_name", "last_name", "affiliation", "position", "phone", "email"];

/// Fewer are done as soon by their forms, side by side.
const FEWEST_ROWS: usize = 5;
/// Indico may write a mail with a ticket for each while the request waits.
const MOST_ROWS: usize = 25;

/// One person's line of the file.
pub struct ImportRow {
    email: Email,
    line: String,
}

impl SubmissionForm {
    /// `None` if the import would store anything else than `submission`, or pass over a check of the form's.
    pub fn import_row(&self, email: &Email, submission: &Submission) -> Option<ImportRow> {
        let is_carried = |(name, value): (&String, &Value)| {
            let Some(field) = self.fields.iter().find(|field| field.html_name == *name) else { return false };
            match (name.as_str(), field.input_type.as_str()) {
                ("first_name" | "last_name", _) => value.as_str().is_some_and(is_in_title_case),
                ("affiliation" | "position" | "email", _) => value.get("id").is_none_or(Value::is_null),
                (_, "checkbox" | "bool" | "single_choice") => self.initial.get(name) == Some(value),
                _ => false,
            }
        };
        // The import does not count a default as the answer that makes another field appear.
        let has_conditions = self.fields.iter().any(|field| field.show_if_field_id.is_some());
        if has_conditions || submission.takes_limited_places || !submission.values.iter().all(is_carried) {
            return None;
        }
        let cell = |name: &str| match submission.values.get(name) {
            Some(value) => quoted(value.get("text").unwrap_or(value).as_str()?),
            None => Some(String::new()),
        };
        let cells: Option<Vec<_>> = COLUMNS.into_iter().map(cell).collect();
        Some(ImportRow { email: email.clone(), line: cells?.join(",") })
    }
}

/// Indico trims each cell, and ends a row at any kind of line break.
fn quoted(text: &str) -> Option<String> {
    let is_odd = |sign: char| sign.is_control() || (sign.is_whitespace() && sign != ' ');
    (text == text.trim() && !text.contains(is_odd)).then(|| format!("\"{}\"", text.replace('"', "\"\"")))
}

/// Whether Python's `str.title` surely leaves it as it is. It makes "Van Dyk" and "Mcleod".
fn is_in_title_case(name: &str) -> bool {
    /// From here on, some letters have a third form for titles.
    const FIRST_DIGRAPH: char = '\u{1c4}';
    let has_case = |sign: char| sign.is_lowercase() || sign.is_uppercase();
    std::iter::once(' ')
        .chain(name.chars())
        .zip(name.chars())
        .all(|(before, sign)| sign < FIRST_DIGRAPH && (!has_case(sign) || sign.is_lowercase() == has_case(before)))
}

/// Files that keep several of Indico's workers busy, and those who are too few for another.
pub fn split_into_imports<T>(people: &[T]) -> (Vec<&[T]>, &[T]) {
    let size = people.len().div_ceil(REQUESTS_PER_TOKEN).clamp(FEWEST_ROWS, MOST_ROWS);
    let mut imports: Vec<_> = people.chunks(size).collect();
    let rest = imports.pop_if(|last| last.len() < FEWEST_ROWS).unwrap_or_default();
    (imports, rest)
}

/// Indico registers all of them or none. `false` if none, as when it objects to a row or the caller may only use the form.
pub async fn import(
    writer: &Writer,
    regform: &RegistrationForm,
    form: &SubmissionForm,
    rows: &[&ImportRow],
    notify: bool,
) -> Result<bool> {
    /// An objection to the file comes as the dialog again.
    #[derive(Deserialize)]
    struct Dialog {
        redirect: Option<String>,
    }

    // Outside a web session, Indico would neither store nor log who has registered them.
    let Some((first, session)) = rows.first().zip(form.session.as_ref()) else { return Ok(false) };
    let file = TextFile::csv(rows.iter().map(|row| row.line.clone()));
    let writer = rows.iter().fold(writer.clone(), |writer, row| {
        (*writer.recording(&RegistrationSent { email: row.email.to_string(), at: Timestamp::now() })).clone()
    });
    let action = format!("registering {}", comma_list(rows.iter().map(|row| &row.email), rows.len()));
    let request = writer.write(regform.at(IMPORT), action).session(Some(session)).text_file(file);
    let request = request.field("delimiter", "comma").field("skip_moderation", "y");
    let sent = request
        .fields(notify.then(|| ("notify_users".to_owned(), "y".to_owned())))
        .parse(|reply| reply.json::<Dialog>()?.redirect.ok_or_else(|| Error::rejected("Indico rejected the file.")))
        .await;
    match sent {
        Ok(_) => Ok(true),
        Err(error) if matches!(error.code, Code::Rejected | Code::Forbidden) => Ok(false),
        failed => {
            confirm(failed, async { Ok(addresses::is_registered(regform, &first.email).await?.then_some(true)) }).await
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_names_that_indico_would_not_rewrite_are_in_title_case() {
        for name in ["Zoë", "Ørsted", "O'Neill", "Jean-Luc", "J. R.", "Dvořák", "No7"] {
            assert!(is_in_title_case(name), "{name}");
        }
        for name in ["van Dyk", "McLeod", "DOE", "d'Arc", "Ka'iulani", "No7b", "Ǆuro", "Zoe\u{308}y"] {
            assert!(!is_in_title_case(name), "{name}");
        }
    }
}
