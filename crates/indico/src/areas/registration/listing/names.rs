//! Registrants' whole names. Indico shows a name as the user or the event likes it, down to "DOE, J.".

use std::collections::BTreeMap;

use indico_model::ids::RegistrationId;
use indico_model::registration::RegistrationState;
use indico_model::{Result, if_allowed};

use super::table::{self, HtmlReply};
use super::{MOST_READ_SINGLY, export};
use crate::registration::{Registration, RegistrationForm};

pub(crate) const COLUMNS: &[&str] = &["first_name", "last_name"];

#[derive(Debug, Clone)]
pub struct Name {
    pub first: String,
    pub last: String,
}

impl std::fmt::Display for Name {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(format!("{} {}", self.first, self.last).trim())
    }
}

/// From a table that has just the [`COLUMNS`].
pub(crate) fn in_table(table: &HtmlReply) -> Result<BTreeMap<RegistrationId, Name>> {
    let table = table.parse();
    let name = |row: &table::Row| Ok((row.id, Name { first: row.value(0)?, last: row.value(1)? }));
    table::rows(&table)?.iter().map(name).collect()
}

/// Whether only the format "First Last" can have given this.
fn is_plain(shown: &str) -> bool {
    let (Some((first, _)), Some((_, last))) = (shown.split_once(' '), shown.rsplit_once(' ')) else { return false };
    !shown.contains(',') && !first.ends_with('.') && last.chars().any(char::is_lowercase)
}

/// The first two of a registration's `texts` that Indico would show as `shown`.
pub(super) fn behind(shown: &str, texts: &[&str]) -> Option<Name> {
    let shown = shown.to_uppercase();
    let fits = |first: &str, last: &str| {
        let initial = first.chars().next().map(|letter| format!("{letter}."));
        let mut formats = initial.iter().map(String::as_str).chain([first]);
        formats.any(|first| {
            [format!("{first} {last}"), format!("{last}, {first}")].iter().any(|name| name.to_uppercase() == shown)
        })
    };
    let numbered = || texts.iter().enumerate();
    let mut pairs = numbered().flat_map(|first| numbered().map(move |last| (first, last)));
    let ((_, first), (_, last)) = pairs.find(|(first, last)| first.0 != last.0 && fits(first.1, last.1))?;
    Some(Name { first: (*first).to_owned(), last: (*last).to_owned() })
}

impl RegistrationForm {
    /// It needs a token that may POST.
    pub(crate) async fn names(&self, state: Option<RegistrationState>) -> Result<BTreeMap<RegistrationId, Name>> {
        in_table(&table::show(self, table::in_state(state), COLUMNS).await?.0)
    }

    /// Gives `people`, who are all in `state`, their whole names. `false` if the token leaves no way to.
    pub async fn spell_out_names(&self, people: &mut [Registration], state: Option<RegistrationState>) -> Result<bool> {
        // One format holds for all.
        if people.is_empty() || people.iter().any(|person| is_plain(&person.name)) {
            return Ok(true);
        }
        let mut names: BTreeMap<_, _> = if let Some(names) = if_allowed(self.names(state).await)? {
            names.into_iter().map(|(id, name)| (id, name.to_string())).collect()
        } else if let Some(names) = export::names(self, people).await? {
            names
        } else if people.len() <= MOST_READ_SINGLY {
            let ids: Vec<_> = people.iter().map(|person| person.id).collect();
            self.read_each(&ids).await?.into_iter().map(|(person, _)| (person.id, person.name)).collect()
        } else {
            return Ok(false);
        };
        for person in people {
            if let Some(name) = names.remove(&person.id) {
                person.name = name;
            }
        }
        Ok(true)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_whole_name_is_found_behind_each_format() {
        let others =
            ["Jo van DYK", "van Dyk, Jo", "VAN DYK, Jo", "van Dyk, J.", "VAN DYK, J.", "J. van Dyk", "J. VAN DYK"];
        for shown in others.into_iter().chain(["Jo van Dyk"]) {
            assert_eq!(behind(shown, &["van Dyk", "Jo", "JINR"]).unwrap().to_string(), "Jo van Dyk");
            assert_eq!(is_plain(shown), shown == "Jo van Dyk");
        }
    }
}
