//! Events: reading, creating, editing, cloning and deleting them.
//!
//! - `header`, `calendar`, `video_call`, `log`: reading one event
//! - `calendar_file`: entries for the user's own calendar
//! - `link`, `lookup`, `scan`, `title_search`, `dashboard`: finding events
//! - `create`, `series`, `cloning`, `new_events`: making events, and finding what was made
//! - `locks`, `settings`, `dates`, `features`, `publication`, `moving`, `deletion`: changing one
//! - `traces`: whether anyone has worked on one
//! - `clocks`: the site's timezone tables

mod calendar;
mod calendar_file;
pub mod clocks;
mod cloning;
mod create;
mod dashboard;
mod dates;
mod deletion;
pub mod features;
mod header;
mod link;
mod locks;
pub mod log;
mod lookup;
mod moving;
mod new_events;
mod printed;
mod publication;
mod scan;
mod series;
mod settings;
mod title_search;
pub mod traces;
mod video_call;

pub use calendar::{CALENDAR, CalendarDetails, CalendarEntry, session_start};
pub use calendar_file::{Appointment, CALENDAR_FILES, CalendarItem, calendar_file};
pub use cloning::{CLONE, CloneItems, UNSCHEDULE_CALL, unschedule_call};
pub use create::{CREATE, EventBasics, NewEvent};
pub use dashboard::{DASHBOARD, Dashboard, DashboardCalendar, FAVOURITES, MOST_ON_DASHBOARD, favourites};
pub use dates::{DATES, Dates, DatesForm};
pub use deletion::{DELETE, delete};
pub use header::{Event, Label, READ};
pub(crate) use link::{EXPORT_KINDS, name_in};
pub use link::{FOLLOW_LINK, in_link};
pub use locks::{ASK_UNLOCKED, require_unlocked};
pub use lookup::read_many;
pub(crate) use lookup::{IDS_PER_REQUEST, Ids};
pub use moving::{MOVE, move_to};
pub use new_events::{FIND_AWAITED, NewEventWatch, read_new};
pub use printed::{PRINTED, book_of_abstracts, printed_timetable};
pub use publication::{IS_PUBLISHED, PUBLISH, PublicationSet, is_published, set_published};
pub use scan::{SCAN, SCAN_IDS, Scan};
pub use series::{CREATE_SERIES, READ_SERIES, Series, create_series};
pub(crate) use settings::LOCATION;
pub use settings::{EDIT, EventEdit, EventEdited, SettingsEdit};
pub use title_search::{FIND_BY_TITLE, MOST_TITLES, find_by_title};

/// What the fields of the form for a new event start with.
const CREATION_PREFIX: &str = "event-creation-";

/// The address of an event's page.
pub fn url(client: &crate::Client, event: indico_model::ids::EventId) -> String {
    client.link(format_args!("event/{event}/"))
}
