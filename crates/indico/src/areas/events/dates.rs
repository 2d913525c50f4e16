//! An event's start, end and timezone.

use indico_model::ids::EventId;
use indico_model::time::{LocalTime, Timestamp, Zone};
use indico_model::{Error, Result};
use serde_json::{Value, json};

use super::clocks;
use crate::form::Form;
use crate::http::{Client, Route, Writer};

pub const DATES: Route = Route::form("event/{event}/manage/settings/dates", &["start_dt", "end_dt", "timezone"]);
/// What a conference's main page shows in place of its real start and end.
const DISPLAYED: [&str; 2] = ["start_dt_override", "end_dt_override"];

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Dates {
    pub start: LocalTime,
    pub end: LocalTime,
    pub timezone: Zone,
}

impl Dates {
    /// The same length on the wall clock, from another start.
    pub fn starting_at(&self, start: LocalTime) -> Self {
        Self { start, end: self.end.shifted(start.since(self.start)), timezone: self.timezone.clone() }
    }

    /// Whether a clock change could fall into them, in any zone: clocks change at night.
    pub fn touch_a_night(&self) -> bool {
        self.start.date() != self.end.date() || self.start.0.hour() < 5 || self.end.0.hour() >= 22
    }

    /// With the zone as the site has it around them. The site must know the zone.
    pub async fn on_site(self, client: &Client) -> Result<Self> {
        Ok(Self { timezone: clocks::around(client, &self.timezone, &[(self.start, self.end)]).await?, ..self })
    }

    /// The start and end as instants, if both exist and are in order.
    pub fn checked(&self) -> Result<(Timestamp, Timestamp)> {
        let start = self.timezone.instant(self.start).map_err(|error| error.about("start"))?;
        let end = self.timezone.instant(self.end).map_err(|error| error.about("end"))?;
        if end <= start {
            return Err(Error::invalid_input(format!("end ({}) must be after start ({}).", self.end, self.start)));
        }
        Ok((start, end))
    }
}

pub struct DatesForm {
    event: EventId,
    form: Form,
}

impl DatesForm {
    pub async fn load(client: &Client, event: EventId) -> Result<Self> {
        Ok(Self { event, form: Form::load(client, DATES.at(&[&event])).await? })
    }

    /// What a load would give for a meeting or lecture with these dates, on a site whose form [is stock](Self::is_stock).
    pub fn unloaded(event: EventId, dates: &Dates, has_timetable: bool) -> Self {
        let mut form = Form::unloaded(DATES.at(&[&event]));
        form.add_all("start_dt", dates.start.for_forms().into());
        form.add_all("end_dt", dates.end.for_forms().into());
        form.add("timezone", &dates.timezone.to_string());
        if has_timetable {
            form.add("update_timetable", "y");
        }
        Self { event, form }
    }

    /// Whether no plugin has added a field, which a form that was not loaded would wipe.
    pub fn is_stock(&self) -> bool {
        const STOCK: [&str; 5] = ["csrf_token", "start_dt", "end_dt", "timezone", "update_timetable"];
        self.form.names().all(|name| STOCK.contains(&name) || DISPLAYED.contains(&name))
    }

    /// As loaded, or as Indico has them after a save.
    pub fn dates(&self) -> Result<Dates> {
        let time = |field| self.form.time(field).ok_or_else(|| self.form.lacks(field));
        Ok(Dates {
            start: time("start_dt")?,
            end: time("end_dt")?,
            timezone: Zone::named_by_site(self.form.text("timezone")),
        })
    }

    /// What the form shows, under the names that callers use.
    pub fn values(&self) -> Result<Value> {
        Ok(self.values_with(&self.dates()?))
    }

    /// The same once these dates are saved.
    pub fn values_with(&self, Dates { start, end, timezone }: &Dates) -> Value {
        let [displayed_start, displayed_end] = self.displayed_dates();
        json!({
            "start": start,
            "end": end,
            "timezone": timezone,
            "displayed_start": displayed_start,
            "displayed_end": displayed_end,
        })
    }

    pub fn displayed_dates(&self) -> [Option<LocalTime>; 2] {
        DISPLAYED.map(|field| self.form.time(field))
    }

    /// `None` leaves one as it is. Takes effect with the next save.
    pub fn set_displayed_dates(&mut self, times: [Option<LocalTime>; 2]) -> Result<()> {
        let mut given = DISPLAYED.into_iter().zip(times).filter_map(|(field, time)| Some((field, time?)));
        given.try_for_each(|(field, time)| self.form.set_time(field, time))
    }

    /// Refuses a zone that the site does not offer. Takes effect with the next save.
    pub fn set_zone(&mut self, zone: &Zone) -> Result<()> {
        self.form.set_zone(zone)
    }

    pub fn has_timetable(&self) -> bool {
        self.form.has("update_timetable")
    }

    /// With `move_timetable`, Indico moves every entry by as much time as the start moves.
    pub async fn save(&mut self, writer: &Writer, dates: &Dates, move_timetable: bool) -> Result<()> {
        let action = self.fill(dates, move_timetable)?;
        self.form.save(writer, action).await
    }

    /// The same, for a caller who confirms it by another read.
    pub async fn send(&mut self, writer: &Writer, dates: &Dates, move_timetable: bool) -> Result<()> {
        let action = self.fill(dates, move_timetable)?;
        self.form.submit_for_redirect(writer, action).await.map(drop)
    }

    /// Gives the name of the write.
    fn fill(&mut self, dates: &Dates, move_timetable: bool) -> Result<String> {
        self.form.set_time("start_dt", dates.start)?;
        self.form.set_time("end_dt", dates.end)?;
        self.form.set_zone(&dates.timezone)?;
        self.form.restate("update_timetable", Vec::from_iter(move_timetable.then(|| "y".to_owned())));
        Ok(format!("setting event {} to {} – {} ({})", self.event, dates.start, dates.end, dates.timezone))
    }
}
