//! Each group of exports is a file here, with its `ROUTES`.

mod calendar;
mod prints;
mod sheets;

use std::path::PathBuf;

use indico::http::Download;

use crate::files::{DownloadFolder, FileName};
use crate::tools::common::days::{Days, UserClock};
use crate::tools::prelude::*;

pub fn tool() -> Tool {
    let description = "Save a file on this machine. calendar: an .ics of an event, a session, a talk, \
        event_ids, a category from today or, with none of these, the user's own events. agenda: an event's sheet, to \
        edit and give to apply_agenda. contributions, abstracts, registrations: a sheet with all details. The rest are \
        Indico's own PDFs; certificates come as a zip of one for each person.";
    Tool::read("export_file", description, run).saves_files().prefers_linked_event().routes(&[
        calendar::ROUTES,
        prints::ROUTES,
        sheets::ROUTES,
    ])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    what: What,
    /// For a sheet, xlsx by default.
    format: Option<Format>,
    event_id: Option<EventId>,
    session_id: Option<SessionId>,
    contribution_id: Option<ContributionId>,
    event_ids: Option<Vec<EventId>>,
    category_id: Option<CategoryId>,
    #[serde(flatten)]
    days: Days,
    /// An entry for each talk of the event or session.
    #[serde(default)]
    talks: bool,
    /// Only the talks of this name or email, or "me".
    speaker: Option<String>,
    /// Needed if the event has several.
    form_id: Option<RegistrationFormId>,
    /// For badges and certificates. Default: all who were not rejected and did not withdraw.
    registration_ids: Option<Vec<RegistrationId>>,
    /// true: only those who came.
    checked_in: Option<bool>,
    /// Its title, if the site has several.
    template: Option<String>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum What {
    Calendar,
    Agenda,
    Contributions,
    Abstracts,
    Registrations,
    Timetable,
    Badges,
    Certificates,
    BookOfAbstracts,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Format {
    Ics,
    Xlsx,
    Csv,
    Pdf,
    Zip,
}

/// What a kind makes.
struct Export {
    name: FileName,
    content: Content,
    /// Of a calendar, rows of a sheet, or people.
    entries: Option<usize>,
    /// Those for whom there was no time.
    left: Vec<RegistrationId>,
    clock: UserClock,
}

enum Content {
    Bytes(Vec<u8>),
    Download(Box<Download>),
}

impl Export {
    fn of_bytes(name: FileName, bytes: Vec<u8>, entries: usize) -> Self {
        let (content, entries) = (Content::Bytes(bytes), Some(entries));
        Self { name, content, entries, left: Vec::new(), clock: UserClock::default() }
    }
}

#[derive(Serialize)]
struct Exported {
    saved_to: PathBuf,
    entries: Option<usize>,
    left: Vec<RegistrationId>,
    #[serde(flatten)]
    clock: UserClock,
}

async fn run(call: Call, given: Parameters) -> Result<Exported> {
    let (client, folder) = (call.client(), DownloadFolder::new(call.downloads())?);
    let Export { name, content, entries, left, clock } = match given.what {
        What::Calendar => calendar::export(&call, given).await?,
        What::Agenda => sheets::agenda(client, given).await?,
        What::Contributions => sheets::contributions(client, given).await?,
        What::Abstracts => sheets::abstracts(client, given).await?,
        What::Registrations => sheets::registrations(client, given).await?,
        What::Timetable => prints::timetable(client, given).await?,
        What::Badges => prints::badges(client, given).await?,
        What::Certificates => prints::certificates(&call, given).await?,
        What::BookOfAbstracts => prints::book_of_abstracts(client, given).await?,
    };
    let saved_to = match content {
        Content::Bytes(bytes) => folder.save_bytes(&name, &bytes)?,
        Content::Download(download) => folder.save(&name, *download).await?.0,
    };
    Ok(Exported { saved_to, entries, left, clock })
}

impl Parameters {
    /// The event of an export that takes nothing else but these.
    fn only_event(&self, taken: &[&str], export: &str) -> Result<EventId> {
        self.allow_only(&[taken, &["event_id"]].concat(), export)?;
        self.event_id.ok_or_else(|| Error::invalid_input(format!("{export} needs event_id.")))
    }

    /// Refuses any parameter but these, as it would have no effect on `export`.
    fn allow_only(&self, taken: &[&str], export: &str) -> Result<()> {
        let given = [
            ("event_id", self.event_id.is_some()),
            ("session_id", self.session_id.is_some()),
            ("contribution_id", self.contribution_id.is_some()),
            ("event_ids", self.event_ids.is_some()),
            ("category_id", self.category_id.is_some()),
            ("from_date", self.days.from_date.is_some()),
            ("to_date", self.days.to_date.is_some()),
            ("timezone", self.days.timezone.is_some()),
            ("talks", self.talks),
            ("speaker", self.speaker.is_some()),
            ("form_id", self.form_id.is_some()),
            ("registration_ids", self.registration_ids.is_some()),
            ("checked_in", self.checked_in.is_some()),
            ("template", self.template.is_some()),
        ];
        match given.into_iter().find(|(name, is_given)| *is_given && !taken.contains(name)) {
            Some((name, _)) => Err(Error::invalid_input(format!("{export} takes no {name}."))),
            None => Ok(()),
        }
    }
}
