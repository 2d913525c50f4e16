//! An abstract's people as its page lists them, for those who may not export it.

use indico_model::people::{AuthorType, StoredPerson};
use scraper::ElementRef;
use serde::Deserialize;

use super::markup::own_text;
use crate::html::{first, json_after, select, text_at, text_of};

/// Only translated labels name the lists of authors, co-authors and speakers, and an empty one is left out. The
/// byline above the text, which always has a line for authors, shows which of the first two are there.
pub(super) fn read(content: Option<ElementRef>, submission: ElementRef) -> Vec<StoredPerson> {
    let byline = content.map(|content| select(content, ":scope > .abstract-authorship-block")).unwrap_or_default();
    let lines = byline.into_iter().zip([AuthorType::Primary, AuthorType::Secondary]);
    let mut roles =
        lines.filter(|(line, _)| !text_at(*line, ".abstract-authorship-list").is_empty()).map(|(_, role)| role);
    let mut persons: Vec<StoredPerson> = Vec::new();
    for list in select(submission, ".author-list") {
        let entries = select(list, ".event-user > span").into_iter().map(person);
        match roles.next() {
            Some(author_type) => persons.extend(entries.map(|author| StoredPerson { author_type, ..author })),
            None => entries.for_each(|speaker| add_speaker(&mut persons, speaker)),
        }
    }
    persons
}

fn add_speaker(persons: &mut Vec<StoredPerson>, speaker: StoredPerson) {
    let is_them =
        |known: &&mut StoredPerson| **known == StoredPerson { author_type: known.author_type, ..speaker.clone() };
    match persons.iter_mut().find(is_them) {
        Some(author) => author.speaker = Some(true),
        None => persons.push(StoredPerson { speaker: Some(true), ..speaker }),
    }
}

fn person(entry: ElementRef) -> StoredPerson {
    let name = own_text(entry);
    // The page does not show where a longer name divides, so that stays whole.
    let (first_name, last_name) = name.split_once(' ').filter(|(_, last)| !last.contains(' ')).unwrap_or(("", &name));
    StoredPerson {
        first_name: first_name.to_owned(),
        last_name: last_name.to_owned(),
        affiliation: affiliation(entry).unwrap_or_default(),
        speaker: Some(false),
        ..StoredPerson::default()
    }
}

/// A predefined one is shown with its code, and has its name in the script of a popup.
fn affiliation(entry: ElementRef) -> Option<String> {
    #[derive(Deserialize)]
    struct Predefined {
        name: String,
    }

    let shown = first(entry, ".affiliation")?;
    let script = first(shown, "script").map(|script| script.text().collect::<String>());
    match script.and_then(|script| json_after::<Predefined>(&script, ",")) {
        Some(predefined) => Some(predefined.name),
        None => Some(text_of(shown).strip_prefix('(')?.strip_suffix(')')?.trim().to_owned()),
    }
}
