//! Whom the rows of a sheet mean.

use std::collections::{BTreeMap, BTreeSet};

use indico::registration::{Registration, RegistrationForm};
use indico_model::text::{comma_list, fold};
use indico_model::{Code, Email};

use crate::tools::participants::sheet::{Cells, Sheet, SheetFile};
use crate::tools::prelude::*;

const KEYS: &[&str] = &["registration_id", "email", "id"];
/// For a sheet that has none of those, as a bank knows no addresses.
const NAMES: &[&str] = &["name", "last_name", "first_name"];

/// By row, and `None` where that is refused.
type People = BTreeMap<usize, Option<Registration>>;

/// A line above the header may well begin with "Name", so names are looked for last.
pub(super) async fn read(call: &Call, file: &SheetFile) -> Result<Option<Sheet>> {
    match file.read(call, KEYS).await {
        Err(error) if error.code == Code::InvalidInput => file.read(call, NAMES).await.or(Err(error)),
        sheet => sheet,
    }
}

/// The whole name in each row, if the sheet names people in no better way.
pub(super) fn take_names(client: &Client, sheet: &mut Sheet) -> Option<Cells> {
    if KEYS.iter().any(|role| sheet.has(role)) {
        return None;
    }
    client.warn("The sheet has no emails or ids, so people are found by their whole names.");
    let [whole, last, first] = ["name", "last_name", "first_name"].map(|role| sheet.take(role).unwrap_or_default());
    let mut names = last;
    for (row, first) in first {
        names.entry(row).or_default().insert_str(0, &format!("{first} "));
    }
    names.extend(whole);
    Some(names)
}

/// The columns that name them are taken from the sheet.
pub(super) async fn people(
    regform: &RegistrationForm,
    everyone: &[Registration],
    sheet: &mut Sheet,
    names: Option<Cells>,
) -> Result<People> {
    let rows: BTreeSet<_> = sheet.rows().into_iter().chain(names.iter().flat_map(Cells::keys).copied()).collect();
    let ids = match (sheet.take("registration_id"), sheet.take("id")) {
        (None, Some(unclear)) if !sheet.has("email") => ids_behind(regform, unclear).await?,
        (ids, _) => ids.unwrap_or_default(),
    };
    let (emails, mut seen) = (sheet.take("email").unwrap_or_default(), BTreeMap::new());
    let found = rows.into_iter().map(|row| {
        let person = match &names {
            Some(names) => called(everyone, names.get(&row).map_or("", String::as_str)),
            None => named(regform, everyone, ids.get(&row), emails.get(&row)),
        };
        let person = person.and_then(|person| match seen.insert(person.id, row) {
            Some(earlier) => Err(Error::invalid_input(format!("row {earlier} has {} too.", person.email))),
            None => Ok(person.clone()),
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
    the_one(everyone.iter().filter(has_email).collect(), &format!("the email {email}"))
}

/// Every word must agree, in any order and case, and without accents: `MULLER Anna` is Anna Müller.
fn called<'a>(everyone: &'a [Registration], name: &str) -> Result<&'a Registration> {
    let words = |name: &str| {
        let mut words: Vec<_> =
            fold(name).split([' ', ',', '-']).filter(|it| !it.is_empty()).map(str::to_owned).collect();
        words.sort();
        words
    };
    let wanted = words(name);
    the_one(everyone.iter().filter(|person| words(&person.name) == wanted).collect(), &format!("the name {name:?}"))
}

fn the_one<'a>(mut found: Vec<&'a Registration>, what: &str) -> Result<&'a Registration> {
    // Someone who withdrew may have registered again.
    if found.iter().any(|person| person.is_active()) {
        found.retain(|person| person.is_active());
    }
    match found.as_slice() {
        [only] => Ok(*only),
        [] => Err(Error::not_found(format!("nobody on the form has {what}."))),
        several => Err(Error::invalid_input(format!(
            "the registrations {} have {what}. Give its registration_id.",
            comma_list(several.iter().map(|person| person.id), 10)
        ))),
    }
}
