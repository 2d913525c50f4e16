//! An event without its programme.

use indico_model::ids::{CategoryId, EventId};
use indico_model::people::StoredPerson;
use indico_model::time::{Timestamp, Zone};
use indico_model::{EventType, Place, Result};
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use super::{Dates, clocks};
use crate::export::{self, ExportTime};
use crate::http::{Client, Route};
use crate::material::Folder;

pub const READ: Route = Route::get("export/event/{event}.json").also(&[export::ATTACHMENTS]);

#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
pub struct Label {
    pub title: String,
    pub message: Option<String>,
    /// Cancelled or postponed.
    #[serde(default, rename = "is_event_not_happening")]
    pub not_happening: bool,
}

/// An event as event and category exports give it.
#[derive(Debug, Clone, Deserialize)]
#[serde(from = "Wire")]
pub struct Event {
    pub id: EventId,
    pub title: String,
    pub kind: EventType,
    pub start: Timestamp,
    pub end: Timestamp,
    /// It agrees with the site only after [`Event::read`] or one of the functions of [`clocks`].
    pub zone: Zone,
    pub description_html: String,
    pub place: Place,
    /// `None` for an unlisted event.
    pub category: Option<(CategoryId, String)>,
    /// Chairs, or a lecture's speakers.
    pub chairs: Vec<StoredPerson>,
    pub material: Vec<Folder>,
    pub keywords: Vec<String>,
    pub label: Option<Label>,
    /// By its own setting or a category's.
    pub is_protected: bool,
    /// Whether the caller has full management rights.
    pub can_manage: bool,
    pub url: String,
}

impl Event {
    pub fn dates(&self) -> Dates {
        Dates { start: self.zone.local(self.start), end: self.zone.local(self.end), timezone: self.zone.clone() }
    }

    pub async fn read(client: &Client, event: EventId) -> Result<Self> {
        let mut event = Self::read_unaligned(client, event).await?;
        clocks::align_contents(client, [&mut event]).await?;
        Ok(event)
    }

    /// With its zone by our own tables, for reads that need not wait for [`clocks`].
    pub async fn read_unaligned(client: &Client, event: EventId) -> Result<Self> {
        Self::read_as(client, event, "events").await
    }

    /// The event's export at a level of `detail`, as any type that picks from it.
    pub(crate) async fn read_as<T: DeserializeOwned>(client: &Client, event: EventId, detail: &str) -> Result<T> {
        match export::fetch::<Vec<T>>(client, READ.at(&[&event]).query("detail", detail)).await?.pop() {
            Some(found) => Ok(found),
            None => Err(export::explain_absence(client, event).await),
        }
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Wire {
    id: EventId,
    title: String,
    r#type: EventType,
    start_date: ExportTime,
    end_date: ExportTime,
    #[serde(deserialize_with = "Zone::from_site")]
    timezone: Zone,
    description: String,
    location: Option<String>,
    room_fullname: Option<String>,
    address: Option<String>,
    category_id: Option<CategoryId>,
    category: Option<String>,
    chairs: Vec<StoredPerson>,
    folders: Vec<Folder>,
    #[serde(default)]
    keywords: Vec<String>,
    label: Option<Label>,
    has_any_protection: bool,
    /// The access list, which only managers get.
    allowed: Option<IgnoredAny>,
    url: String,
}

impl From<Wire> for Event {
    fn from(wire: Wire) -> Self {
        Self {
            id: wire.id,
            title: wire.title,
            kind: wire.r#type,
            start: wire.start_date.instant(),
            end: wire.end_date.instant(),
            zone: wire.timezone,
            description_html: wire.description,
            place: Place { venue_name: wire.location, room_name: wire.room_fullname, address: wire.address },
            category: wire.category_id.zip(wire.category),
            chairs: wire.chairs,
            material: wire.folders,
            keywords: wire.keywords,
            label: wire.label,
            is_protected: wire.has_any_protection,
            can_manage: wire.allowed.is_some(),
            url: wire.url,
        }
    }
}
