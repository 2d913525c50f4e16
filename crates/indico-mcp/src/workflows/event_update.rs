//! Changing an event's dates, settings, publication and category together: all is checked before the first is saved.

use std::sync::Arc;

use indico::events::{self, EventEdit, SettingsEdit};
use indico::{Client, Route, Writer};
use indico_model::ids::EventId;
use indico_model::{Changes, Error, Result};

use super::contribution_types::{self, TypesEdit, WantedTypes};
use super::event_dates::{self, DatesEdit, ExportedEvent, NewDates};
use super::refiling::{self, NewCategory, Refiling};

pub const ROUTES: Route =
    Route::group(&[events::EDIT, events::PUBLISH, event_dates::ROUTES, contribution_types::ROUTES, refiling::ROUTES]);

#[derive(Clone)]
pub struct WantedEvent {
    pub dates: NewDates,
    pub settings: EventEdit,
    pub types: WantedTypes,
    pub published: Option<bool>,
    pub category: Option<Arc<NewCategory>>,
}

pub struct EventUpdate {
    event: EventId,
    dates: Option<DatesEdit>,
    settings: SettingsEdit,
    types: TypesEdit,
    /// Only if it differs from what Indico has.
    published: Option<bool>,
    refiling: Option<Refiling>,
}

impl WantedEvent {
    pub fn is_given(&self) -> bool {
        let Self { dates, settings, types, published, category } = self;
        dates.is_given() || settings.is_given() || types.is_given() || published.is_some() || category.is_some()
    }

    pub async fn prepare(
        self,
        client: &Client,
        event: EventId,
        exported: Option<ExportedEvent>,
    ) -> Result<EventUpdate> {
        let Self { dates, settings, types, published, category } = self;
        let dates =
            async { if dates.is_given() { dates.prepare(client, event, exported).await.map(Some) } else { Ok(None) } };
        let published = async {
            let Some(wanted) = published else { return Ok(None) };
            Ok::<_, Error>((events::is_published(client, event).await? != wanted).then_some(wanted))
        };
        let refiling = async {
            let Some(category) = &category else { return Ok(None) };
            Box::pin(category.prepare(client, event)).await
        };
        let (settings, types) = (settings.prepare(client, event), Box::pin(types.prepare(client, event)));
        let (dates, settings, types, published, refiling) = tokio::join!(dates, settings, types, published, refiling);
        // Of several refusals, the one that names the widest right comes first, whichever arrived first.
        let (dates, settings, refiling, types, published) = (dates?, settings?, refiling?, types?, published?);
        Ok(EventUpdate { event, dates, settings, types, published, refiling })
    }
}

impl EventUpdate {
    pub fn dates(&self) -> Option<&DatesEdit> {
        self.dates.as_ref()
    }

    pub async fn preview(&self, client: &Client) -> Result<Changes> {
        let mut changes = match &self.dates {
            Some(dates) => dates.preview(client).await?,
            None => Changes::default(),
        };
        changes.merge(self.settings.changes()?);
        changes.merge(self.types.changes.clone());
        changes.merge(self.refiling.as_ref().map(Refiling::changes).unwrap_or_default());
        changes.note("published", self.published.map(|published| !published), self.published);
        Ok(changes)
    }

    /// The dates go first, as Indico rejects them if the timetable no longer fits. A programme is published last, to
    /// the readers that the event has by then.
    pub async fn save(self, writer: &Writer) -> Result<Changes> {
        let has_dates = self.dates.is_some();
        let mut changes = match self.dates {
            Some(dates) => dates.save(writer).await?,
            None => Changes::default(),
        };
        changes.merge(self.settings.save(writer, has_dates).await?);
        changes.merge(Box::pin(self.types.save(writer, self.event)).await?);
        if let Some(refiling) = self.refiling {
            changes.merge(Box::pin(refiling.save(writer)).await?);
        }
        if let Some(published) = self.published {
            events::set_published(writer, self.event, published).await?;
            changes.note("published", !published, published);
        }
        Ok(changes)
    }
}
