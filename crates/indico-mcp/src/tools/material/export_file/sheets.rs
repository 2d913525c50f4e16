//! An event's agenda, talks, abstracts and registrants as spreadsheets.

use indico::abstracts::{self, ExportedAbstract};
use indico::contributions::{self, Contribution, Slots};
use indico::events::{self, Event};
use indico::{Route, registration};
use indico_agenda::sheet::Spreadsheet;
use indico_model::people::StoredPerson;
use indico_model::registration::RegistrationFilter;
use indico_model::text::stored_to_markdown;
use serde_json::Value;

use super::{Export, Format, Parameters};
use crate::files::FileName;
use crate::tools::common::agenda_file::{self, AgendaFile, SheetFormat};
use crate::tools::common::registration_row::RegistrationRow;
use crate::tools::common::rows::ContributionRow;
use crate::tools::prelude::*;
use crate::workflows::contribution_lists;
use crate::workflows::registration::selection;

pub const ROUTES: Route = Route::group(&[
    agenda_file::ROUTES,
    events::READ,
    contributions::LIST,
    contributions::SLOTS,
    abstracts::EXPORT,
    registration::LIST,
    registration::forms::LIST,
]);

pub async fn agenda(client: &Client, given: Parameters) -> Result<Export> {
    let (event, format) = (given.only_event(&[], "An agenda")?, given.sheet_format()?);
    let AgendaFile { event_title, bytes, rows } = AgendaFile::of(client, event, format).await?;
    Ok(Export::of_bytes(FileName::of_title(&event_title, format.ending()), bytes, rows))
}

pub async fn contributions(client: &Client, given: Parameters) -> Result<Export> {
    let (id, format) = (given.only_event(&[], "A sheet of contributions")?, given.sheet_format()?);
    let ((event, posters), mut all) =
        tokio::try_join!(Slots::with_event(client, id, true), contributions::list(client, id))?;
    posters.apply_to(&mut all, &event.zone);
    contribution_lists::sort(&mut all);
    let row = |talk: Contribution| {
        let more = json!({
            "timezone": event.zone, "duration_minutes": talk.duration.as_mins(), "people": people(&talk.people),
            "keywords": talk.keywords, "description": stored_to_markdown(&talk.description),
        });
        joined(json!(ContributionRow::new(talk, client, id, &event.zone)), more)
    };
    sheet(&event.title, "Contributions", all.into_iter().map(row), format)
}

pub async fn abstracts(client: &Client, given: Parameters) -> Result<Export> {
    let (id, format) = (given.only_event(&[], "A sheet of abstracts")?, given.sheet_format()?);
    client.require_token()?;
    let (event, all) = tokio::try_join!(Event::read(client, id), abstracts::export(client, id))?;
    let row = |found: &ExportedAbstract| {
        let tracks: Vec<_> = found.tracks().into_iter().map(|track| &track.title).collect();
        json!({
            "abstract_id": found.heading.id, "public_id": found.heading.public_id, "title": found.heading.title,
            "state": found.state, "score": found.score(), "reviews": found.reviews.len(), "tracks": tracks,
            "type": found.contribution_type(), "people": people(&found.persons), "text": found.content,
        })
    };
    sheet(&event.title, "Abstracts", all.iter().map(row), format)
}

pub async fn registrations(client: &Client, given: Parameters) -> Result<Export> {
    let (id, format) = (given.only_event(&["form_id"], "A sheet of registrations")?, given.sheet_format()?);
    let (event, regform) = tokio::try_join!(Event::read(client, id), selection::the_form(client, id, given.form_id))?;
    let people =
        selection::matching(client, &regform, &RegistrationFilter::default(), &regform.field_titles().await?).await?;
    sheet(&event.title, "Registrations", people.into_iter().map(|it| json!(RegistrationRow::from(it))), format)
}

impl Parameters {
    fn sheet_format(&self) -> Result<SheetFormat> {
        match self.format {
            None | Some(Format::Xlsx) => Ok(SheetFormat::Xlsx),
            Some(Format::Csv) => Ok(SheetFormat::Csv),
            Some(_) => Err(Error::invalid_input("A sheet's format is xlsx or csv.")),
        }
    }
}

/// Each of these lists has its people in one order.
fn people(all: &[StoredPerson]) -> Value {
    let (speakers, others): (Vec<_>, Vec<_>) = all.iter().partition(|person| person.speaker == Some(true));
    let each = |people: &[&StoredPerson], text: fn(&StoredPerson) -> String| -> Vec<_> {
        Some(people.iter().map(|person| text(person)).collect())
            .filter(|texts: &Vec<_>| !texts.concat().is_empty())
            .unwrap_or_default()
    };
    json!({
        "speaker_names": each(&speakers, StoredPerson::name),
        "speaker_emails": each(&speakers, |person| person.email.clone().unwrap_or_default()),
        "speaker_affiliations": each(&speakers, |person| person.affiliation.clone()),
        "other_authors": each(&others, StoredPerson::name),
    })
}

fn joined(mut row: Value, more: Value) -> Value {
    if let (Value::Object(row), Value::Object(more)) = (&mut row, more) {
        row.retain(|key, _| !["speakers", "subcontributions"].contains(&key.as_str()));
        row.extend(more);
    }
    row
}

fn sheet(event: &str, name: &'static str, rows: impl Iterator<Item = Value>, format: SheetFormat) -> Result<Export> {
    let rows: Vec<_> = rows.filter_map(|row| serde_json::from_value(row).ok()).collect();
    if rows.is_empty() {
        return Err(Error::not_found(format!("{event:?} shows no {}, so nothing was saved.", name.to_lowercase())));
    }
    let bytes = format.write(&Spreadsheet::of_records(name, &rows))?;
    Ok(Export::of_bytes(FileName::of_title(&format!("{name} - {event}"), format.ending()), bytes, rows.len()))
}
