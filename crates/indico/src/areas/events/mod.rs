//! Events: reading, creating, editing, cloning and deleting them.

mod calendar;
pub mod clocks;
mod cloning;
mod create;
mod dashboard;
mod dates;
pub mod features;
mod header;
mod lifecycle;
mod link;
pub mod log;
mod lookup;
mod newcomers;
mod scan;
mod settings;
mod title_search;
mod video_call;

pub use calendar::{CALENDAR, CalendarDetails, session_start};
pub use cloning::{CLONE, CloneItems, Extra, MOVE, UNSCHEDULE_CALL, move_to, unschedule_call};
pub use create::{CREATE, NewEvent};
pub use dashboard::{DASHBOARD, Dashboard, MOST_ON_DASHBOARD};
pub use dates::{DATES, Dates, DatesForm};
pub use header::{Event, Label, READ};
pub use lifecycle::{DELETE, PUBLISH, delete, is_published, set_published};
pub use link::{FOLLOW_LINK, in_link};
pub use lookup::read_many;
pub(crate) use lookup::{IDS_PER_REQUEST, Ids};
pub use newcomers::read_new;
pub use scan::{SCAN, SCAN_IDS, Scan};
pub use settings::{EDIT, EventEdit};
pub use title_search::{FIND_BY_TITLE, MOST_TITLES, find_by_title};

/// The address of an event's page.
pub fn url(client: &crate::Client, event: indico_model::ids::EventId) -> String {
    client.link(format_args!("event/{event}/"))
}
