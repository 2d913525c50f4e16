//! What Indico itself prints.

use std::io::{Cursor, Write};

use futures::{StreamExt, TryStreamExt, future, stream};
use indico::Route;
use indico::events::{self, Event};
use indico::http::{Download, REQUESTS_PER_TOKEN};
use indico::registration::{self, Registration, RegistrationForm, printing};
use indico_model::registration::RegistrationFilter;
use tokio::time::Instant;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::{Content, Export, Format, Parameters};
use crate::files::{FileName, LARGEST_FILE};
use crate::tools::prelude::*;
use crate::workflows::registration::selection;

pub const ROUTES: Route = Route::group(&[
    events::READ,
    events::PRINTED,
    registration::LIST,
    registration::forms::LIST,
    printing::BADGES,
    printing::CERTIFICATES,
]);

pub async fn timetable(client: &Client, given: Parameters) -> Result<Export> {
    let event = given.event_to_print(client, &[], "A timetable", Format::Pdf).await?;
    Ok(pdf("Timetable", &event, events::printed_timetable(client, event.id, LARGEST_FILE).await?, None))
}

pub async fn book_of_abstracts(client: &Client, given: Parameters) -> Result<Export> {
    let event = given.event_to_print(client, &[], "A book of abstracts", Format::Pdf).await?;
    Ok(pdf("Book of abstracts", &event, events::book_of_abstracts(client, event.id, LARGEST_FILE).await?, None))
}

pub async fn badges(client: &Client, given: Parameters) -> Result<Export> {
    let (event, regform, people) = given.people_to_print(client, "A sheet of badges", Format::Pdf).await?;
    let ids: Vec<_> = people.iter().map(|person| person.id).collect();
    let download = regform.badges(&ids, given.template.as_deref(), LARGEST_FILE).await?;
    Ok(pdf("Badges", &event, download, Some(ids.len())))
}

/// Indico takes up to a second for each, so a call may leave some for the next.
pub async fn certificates(call: &Call, given: Parameters) -> Result<Export> {
    let client = call.client();
    let (event, regform, people) = given.people_to_print(client, "A set of certificates", Format::Zip).await?;
    let template = regform.certificate_template(given.template.as_deref()).await?;
    let (deadline, ids) = (call.time_budget().map(|it| Instant::now() + it), people.iter().map(|person| person.id));
    let has_time =
        |(place, _): &(usize, _)| future::ready(*place == 0 || deadline.is_none_or(|it| Instant::now() < it));
    let render = |(_, id)| regform.certificate(&template, id);
    let mut pdfs =
        stream::iter(ids.enumerate().collect::<Vec<_>>()).take_while(has_time).map(render).buffered(REQUESTS_PER_TOKEN);
    let unwritable = |error: std::io::Error| Error::unavailable(format!("The archive cannot be written: {error}."));
    let (mut archive, mut left, total) = (ZipWriter::new(Cursor::new(Vec::new())), people.iter(), people.len());
    while let Some(pdf) = pdfs.try_next().await?
        && let Some(person) = left.next()
    {
        let name = FileName::of_title(&format!("{} {}", person.id, person.name), ".pdf").numbered(1);
        let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
        archive
            .start_file(name, options)
            .map_err(Into::into)
            .and_then(|()| archive.write_all(&pdf))
            .map_err(unwritable)?;
        let done = total - left.len();
        client.progress(done as u64, total as u64, format!("Printed {done} of {total}"));
    }
    let left: Vec<_> = left.map(|person| person.id).collect();
    if !left.is_empty() {
        call.warn(format!("Not complete: call again with left as registration_ids, for {} more.", left.len()));
    }
    let bytes = archive.finish().map_err(|error| unwritable(error.into()))?.into_inner();
    let name = FileName::of_title(&format!("{} - {}", template.title, event.title), ".zip");
    let export = Export::of_bytes(name, bytes, total - left.len());
    Ok(Export { left, ..export })
}

impl Parameters {
    async fn event_to_print(&self, client: &Client, taken: &[&str], export: &str, format: Format) -> Result<Event> {
        if self.format.is_some_and(|given| given != format) {
            return Err(Error::invalid_input(format!("{export} comes only in the format {}.", json!(format))));
        }
        Event::read(client, self.only_event(taken, export)?).await
    }

    async fn people_to_print(
        &self,
        client: &Client,
        export: &str,
        format: Format,
    ) -> Result<(Event, RegistrationForm, Vec<Registration>)> {
        let taken = ["form_id", "registration_ids", "checked_in", "template"];
        let event = self.event_to_print(client, &taken, export, format).await?;
        let regform = selection::the_form(client, event.id, self.form_id).await?;
        let filter = RegistrationFilter { checked_in: self.checked_in, ..RegistrationFilter::default() };
        let people = match self.registration_ids.as_deref() {
            None => {
                let all = selection::matching(client, &regform, &filter, &[]).await?;
                all.into_iter().filter(Registration::is_active).collect()
            }
            ids => selection::select(client, &regform, ids, &filter, None).await?,
        };
        match people.iter().find(|person| !person.is_active()) {
            Some(Registration { id, name, .. }) => {
                Err(Error::invalid_input(format!("Registration {id} ({name}) was rejected or withdrawn.")))
            }
            None if people.is_empty() => Err(Error::not_found("Nobody matches, so nothing was saved.")),
            None => Ok((event, regform, people)),
        }
    }
}

fn pdf(kind: &str, event: &Event, download: Download, entries: Option<usize>) -> Export {
    let name = FileName::of_title(&format!("{kind} - {}", event.title), ".pdf");
    Export { content: Content::Download(Box::new(download)), entries, ..Export::of_bytes(name, Vec::new(), 0) }
}
