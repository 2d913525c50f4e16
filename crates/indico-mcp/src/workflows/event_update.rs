//! Changing an event's dates, settings and publication together: all is checked before the first is saved.

use indico::events::{self, EventEdit, SettingsEdit};
use indico::{Client, Route, Writer};
use indico_model::ids::EventId;
use indico_model::{Changes, Result};

use super::event_dates::{self, DatesEdit, NewDates};

pub const ROUTES: Route = Route::group(&[events::EDIT, events::PUBLISH, event_dates::ROUTES]);

pub struct EventUpdate {
    event: EventId,
    dates: Option<DatesEdit>,
    settings: SettingsEdit,
    /// Only if it differs from what Indico has.
    published: Option<bool>,
}

impl EventUpdate {
    pub async fn prepare(
        client: &Client,
        event: EventId,
        dates: NewDates,
        settings: EventEdit,
        published: Option<bool>,
    ) -> Result<Self> {
        let dates = async { if dates.is_given() { dates.prepare(client, event).await.map(Some) } else { Ok(None) } };
        let published = async {
            let Some(wanted) = published else { return Ok(None) };
            Ok((events::is_published(client, event).await? != wanted).then_some(wanted))
        };
        let (dates, settings, published) = tokio::try_join!(dates, settings.prepare(client, event), published)?;
        Ok(Self { event, dates, settings, published })
    }

    pub async fn preview(&self, client: &Client) -> Result<Changes> {
        let mut changes = match &self.dates {
            Some(dates) => dates.preview(client).await?,
            None => Changes::default(),
        };
        changes.merge(self.settings.changes()?);
        changes.note("published", self.published.map(|published| !published), self.published);
        Ok(changes)
    }

    /// The dates go first, as Indico rejects them if the timetable no longer fits.
    pub async fn save(self, writer: &Writer) -> Result<Changes> {
        let has_dates = self.dates.is_some();
        let mut changes = match self.dates {
            Some(dates) => dates.save(writer).await?,
            None => Changes::default(),
        };
        changes.merge(self.settings.save(writer, has_dates).await?);
        if let Some(published) = self.published {
            events::set_published(writer, self.event, published).await?;
            changes.note("published", !published, published);
        }
        Ok(changes)
    }
}
