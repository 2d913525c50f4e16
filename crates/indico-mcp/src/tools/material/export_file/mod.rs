//! Each kind of export is a file here, with its `ROUTES` and its `export`.

mod agenda;
mod calendar;

use std::path::PathBuf;

use crate::files::{DownloadFolder, Name};
use crate::tools::common::days::{Days, UserClock};
use crate::tools::prelude::*;

pub fn tool() -> Tool {
    let description = "Save a file in the download folder. calendar: an .ics of an event, a session, a talk, \
        event_ids, a category from today or, with none of these, the user's own events. agenda: an event's sheet, to \
        edit and give to apply_agenda.";
    Tool::read("export_file", description, run)
        .saves_files()
        .prefers_linked_event()
        .routes(&[agenda::ROUTES, calendar::ROUTES])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    what: What,
    /// Default: ics or xlsx.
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
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum What {
    Calendar,
    Agenda,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Format {
    Ics,
    Xlsx,
    Csv,
}

/// What a kind makes.
struct Export {
    name: Name,
    content: Vec<u8>,
    /// Of a calendar, or rows of a sheet.
    entries: usize,
    clock: UserClock,
}

#[derive(Serialize)]
struct Exported {
    saved_to: PathBuf,
    entries: usize,
    #[serde(flatten)]
    clock: UserClock,
}

async fn run(call: Call, given: Parameters) -> Result<Exported> {
    let folder = DownloadFolder::new(call.downloads())?;
    let Export { name, content, entries, clock } = match given.what {
        What::Calendar => calendar::export(&call, given).await?,
        What::Agenda => agenda::export(&call, given).await?,
    };
    Ok(Exported { saved_to: folder.save_bytes(&name, &content)?, entries, clock })
}

impl Parameters {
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
        ];
        match given.into_iter().find(|(name, is_given)| *is_given && !taken.contains(name)) {
            Some((name, _)) => Err(Error::invalid_input(format!("{export} takes no {name}."))),
            None => Ok(()),
        }
    }
}
