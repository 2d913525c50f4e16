//! Creating an event, or a series of lectures.

use std::collections::BTreeSet;

use indico_model::ids::CategoryId;
use indico_model::people::{PeopleEdit, Person};
use indico_model::text::{Format, TextChange, comma_list};
use indico_model::time::LocalTime;
use indico_model::{Cause, Changes, Error, EventType, Place, ProtectionMode, Result, Title, if_allowed};
use serde_json::json;

use super::new_events::{NewEventWatch, read_new};
use super::series::{READ_SERIES, series_of};
use super::{CREATION_PREFIX, Dates, EDIT, Event, EventEdit, READ, SCAN, clocks};
use crate::categories;
use crate::form::{Fields, Form};
use crate::http::{Client, Right, Route, Writer};
use crate::people::{Directory, Rules};

const FIELDS: &[&str] = &[
    "event-creation-category",
    "event-creation-title",
    "event-creation-start_dt",
    "event-creation-end_dt",
    "event-creation-timezone",
    "event-creation-location_data",
    "event-creation-protection_mode",
];
pub const CREATE: Route =
    Route::form("event/create/{type}", FIELDS).also(&[READ, categories::READ, SCAN, READ_SERIES, clocks::ASK, EDIT]);

/// What an event starts out with.
#[derive(Debug, Clone)]
pub struct EventBasics {
    pub kind: EventType,
    /// `None` keeps it unlisted.
    pub category: Option<CategoryId>,
    pub title: Title,
    pub dates: Dates,
    /// Further starts of a lecture, each of the same length.
    pub occurrences: Vec<LocalTime>,
    pub place: Place,
    pub protection: ProtectionMode,
    pub description: Option<String>,
    pub chairs: Option<Vec<Person>>,
}

/// A filled creation form, and what is to follow it.
pub struct NewEvent {
    basics: EventBasics,
    form: Form,
    watch: NewEventWatch,
    /// The description and chairs, which the creation form of most events lacks.
    settings: EventEdit,
    described_chairs: Vec<String>,
    /// What is known of the chairs before the event exists.
    pub directory: Directory,
}

impl EventBasics {
    pub async fn prepare(self, client: &Client) -> Result<NewEvent> {
        if self.kind != EventType::Lecture && !self.occurrences.is_empty() {
            return Err(Error::invalid_input("Only a lecture has occurrences.").because(Cause::OnlyLecturesRecur));
        }
        if self.category.is_none() && self.protection != ProtectionMode::Inheriting {
            return Err(Error::invalid_input("An unlisted event is always private, so it takes no protection_mode."));
        }
        let settings = EventEdit {
            description: self.description.clone().map(|text| TextChange::whole(text, false)),
            people: PeopleEdit::whole_list(self.chairs.clone()),
            ..EventEdit::default()
        };
        Fields::unchecked().describe(settings.description.as_ref(), "", Format::Html)?;
        let (directory, rules) = (Directory::default(), rules_for(client, &settings.people).await?);
        let described_chairs = directory.check_chairs(client, &rules, &settings.people).await?;

        let target = CREATE.at(&[&json!(self.kind).as_str().unwrap_or_default()]);
        let may_create = async {
            let Some(category) = self.category else { return Ok(()) };
            categories::require_creation_right(client, category).await
        };
        let (mut form, watch, ()) = tokio::try_join!(
            Form::load(client, target),
            NewEventWatch::begin(client, self.category, &self.title, &self.dates),
            may_create,
        )?;
        form.use_prefix(CREATION_PREFIX);
        form.set_zone(&self.dates.timezone)?;
        self.fill(&mut form, &self.dates_on_site(client).await?)?;
        Ok(NewEvent { basics: self, form, watch, settings, described_chairs, directory })
    }

    /// Each once, in order.
    fn starts(&self) -> BTreeSet<LocalTime> {
        self.occurrences.iter().copied().chain([self.dates.start]).collect()
    }

    /// The form takes the wall clock, so the site's offsets matter only where they may change.
    async fn dates_on_site(&self, client: &Client) -> Result<Dates> {
        let all = self.starts().into_iter().map(|start| self.dates.starting_at(start));
        let spans: Vec<_> = all.filter(Dates::touch_a_night).map(|dates| (dates.start, dates.end)).collect();
        Ok(Dates { timezone: clocks::around(client, &self.dates.timezone, &spans).await?, ..self.dates.clone() })
    }

    fn fill(&self, form: &mut Fields, dates: &Dates) -> Result<()> {
        let (start, end) = dates.checked()?;
        let minutes = end.duration_since(start).as_mins();
        // Where the field is missing, Indico ignores it and lists the event.
        if self.category.is_none() && !form.has("listing") {
            let message = "This Indico does not offer unlisted events to this user, so nothing was created.";
            return Err(Error::disabled(message).because(Cause::NoUnlistedEvents));
        }
        form.add("listing", &self.category.is_some().to_string());
        form.add("create_booking", "false");
        form.set_json("category", &self.category.map_or(json!({}), |id| json!({"id": id})))?;
        form.set("title", &self.title)?;
        form.set("protection_mode", self.protection.name())?;
        form.set_place(&self.place)?;
        if self.kind != EventType::Lecture {
            form.set_time("start_dt", dates.start)?;
            return form.set_time("end_dt", dates.end);
        }
        let occurrence = |start: LocalTime| {
            dates.timezone.instant(start).map_err(|error| error.about("occurrences"))?;
            let [date, time] = start.for_forms();
            Ok(json!({"date": date, "time": time, "duration": minutes}))
        };
        if self.starts().first() != Some(&dates.start) {
            return Err(Error::invalid_input("occurrences must be later than start."));
        }
        form.set_json("occurrences", &self.starts().into_iter().map(occurrence).collect::<Result<Vec<_>>>()?)
    }
}

/// In a category that the user cannot read, only the form's complaint about that field tells of the missing right.
fn explain_category(error: Error) -> Error {
    match error.causes.contains(&Cause::RejectedField(format!("{CREATION_PREFIX}category"))) {
        true => Right::CreateEvents
            .refusal("The token's user may not create events in this category.")
            .because(Cause::MayNotCreateEvents),
        false => error,
    }
}

/// Only affiliations depend on the site's rules. Of the forms that create events, a lecture's has a list of people.
async fn rules_for(client: &Client, people: &PeopleEdit) -> Result<Rules> {
    if people.named().all(|person| person.affiliation.is_none()) {
        return Ok(Rules::default());
    }
    let form = if_allowed(Form::load(client, CREATE.at(&[&"lecture"])).await)?;
    Ok(form.map(|form| Rules::of(&form, &format!("{CREATION_PREFIX}person_link_data")).site_wide()).unwrap_or_default())
}

impl NewEvent {
    pub fn basics(&self) -> &EventBasics {
        &self.basics
    }

    pub fn changes(&self) -> Result<Changes> {
        let EventBasics { kind, category, title, dates, protection, description, .. } = &self.basics;
        let values = json!({
            "title": title,
            "event_type": kind,
            "category_id": category,
            "listed": category.is_some(),
            "start": dates.start,
            "end": dates.end,
            "timezone": dates.timezone,
            "occurrences": Vec::from_iter(self.basics.starts().into_iter().skip(1)),
            "protection_mode": protection,
            "published": (*kind == EventType::Conference).then_some(false),
            "description": description,
            "persons": self.described_chairs,
        });
        self.form.with_place(values).map(Changes::creating)
    }

    pub fn watch(&self) -> &NewEventWatch {
        &self.watch
    }

    pub fn is_series(&self) -> bool {
        self.basics.starts().len() > 1
    }

    /// Whether [`Self::save_settings`] has to follow.
    pub fn has_settings(&self) -> bool {
        self.settings.is_given()
    }

    /// Gives the new events, in start order.
    pub async fn submit(&mut self, writer: &Writer) -> Result<Vec<Event>> {
        let EventBasics { title, dates, .. } = &self.basics;
        let sent = self.form.submit_for_redirect(writer, format!("creating the event {:?}", &**title)).await;
        let sent = sent.map_err(explain_category);
        let first = read_new(writer, self.watch.identify(writer, sent).await?, dates.start).await?;
        if self.is_series() { series_of(writer, first.id).await } else { Ok(vec![first]) }
    }

    pub async fn save_settings(&self, writer: &Writer, events: &[Event]) -> Result<()> {
        for event in events {
            let saving = async { self.settings.clone().prepare(writer, event.id).await?.save(writer, false).await };
            saving.await.map_err(|error| {
                let ids = comma_list(events.iter().map(|event| event.id), events.len());
                let lack = format!("The event exists (event_id {ids}), but may lack its description or people.");
                error.and(lack).because(Cause::EventUnfinished)
            })?;
        }
        Ok(())
    }
}
