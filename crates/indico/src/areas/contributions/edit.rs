//! A contribution's form.

use indico_model::ids::{ContributionId, EventId};
use indico_model::people::PeopleEdit;
use indico_model::text::{Format, TextChange};
use indico_model::time::SignedDuration;
use indico_model::{Error, Minutes, Place, Result, Title, if_allowed, if_visible};
use serde::de::IgnoredAny;
use serde_json::{Value, json};

use super::description::Description;
use super::read::explain_missing;
use super::{Contribution, ContributionEdited, READ};
use crate::form::{Edit, Fields, Form};
use crate::http::{Client, Route, Verb, Writer, confirm};
use crate::people::{Directory, KEEP_SUBMITTERS, LOOK_UP, ListKind, NewList, described};
use crate::timetable::{self, Timetable};

pub(super) const FIELDS: &[&str] =
    &["title", "description", "duration", "person_link_data", "location_data", "keywords"];
pub(crate) const PEOPLE: (&str, ListKind) = ("person_link_data", ListKind::Contribution);
/// Without `standalone`, the reply renders every contribution of the event.
pub const EDIT: Route = Route::form("event/{event}/manage/contributions/{contribution}/edit?standalone=1", FIELDS)
    .also(&[READ, LOOK_UP, KEEP_SUBMITTERS, timetable::READ]);
pub const SET_LENGTH: Route =
    Route::new(Verb::Post, "event/{event}/manage/contributions/{contribution}/duration").also(&[READ]);

/// What to put into a contribution's form. `None` leaves a field as it is.
#[derive(Debug, Clone, Default)]
pub struct ContributionEdit {
    pub title: Option<Title>,
    pub description: Option<TextChange>,
    /// Lets the save turn an old HTML description into Markdown that looks plainer.
    pub drop_formatting: bool,
    pub duration: Option<Minutes>,
    pub people: PeopleEdit,
    pub place: Place,
    /// Stops inheriting the place, even if it stays the same.
    pub owns_place: bool,
    /// The name of one of the event's contribution types; empty for none.
    pub kind: Option<String>,
    pub keywords: Option<Vec<String>>,
    pub board_number: Option<String>,
    pub code: Option<String>,
}

impl ContributionEdit {
    pub async fn prepare(
        &self,
        client: &Client,
        event: EventId,
        contribution: ContributionId,
        directory: &Directory,
    ) -> Result<Edit> {
        Ok(self.load(client, event, contribution, directory, false).await?.0)
    }

    /// As [`Self::prepare`]. If the description is old HTML and only the length would change, this leaves the length
    /// out and says so, for the caller to take a route that does not touch the description.
    pub async fn prepare_sparing_html(
        &self,
        client: &Client,
        event: EventId,
        contribution: ContributionId,
        directory: &Directory,
    ) -> Result<(Edit, bool)> {
        self.load(client, event, contribution, directory, true).await
    }

    async fn load(
        &self,
        client: &Client,
        event: EventId,
        contribution: ContributionId,
        directory: &Directory,
        spares_html: bool,
    ) -> Result<(Edit, bool)> {
        let (form, people, description) = load_to_save(client, event, contribution, directory, &self.people).await?;
        let list = people.recorder();
        let mut spares_length = false;
        let edit = form.edit(format!("editing talk {contribution}"), view, |form| {
            self.fill_details(form)?;
            description.change(form, self.description.as_ref())?;
            let is_resized = self.duration.is_some_and(|new| form.minutes("duration") != Some(new.get().into()));
            spares_length = spares_html
                && !self.drop_formatting
                && is_resized
                && description.is_html()
                && !form.has_changes()
                && !people.is_changed();
            if !spares_length {
                self.fill_length(form)?;
            }
            people.put(form)?;
            description.guard(form, self.drop_formatting)
        })?;
        description.declare_losses(client, &edit);
        let record =
            move |mut fields| ContributionEdited { event, contribution, people: list.take(&mut fields), fields };
        Ok((edit.recorded_as(record), spares_length))
    }

    /// Fills a creation form, except for its people.
    pub(crate) fn fill(&self, form: &mut Fields) -> Result<()> {
        self.fill_details(form)?;
        form.describe_in_markdown(self.description.as_ref())?;
        self.fill_length(form)
    }

    fn fill_length(&self, form: &mut Fields) -> Result<()> {
        self.duration.map_or(Ok(()), |duration| form.set_duration("duration", duration.duration()))
    }

    fn fill_details(&self, form: &mut Fields) -> Result<()> {
        let kind = self.kind.as_deref().filter(|kind| form.has("type") || !kind.trim().is_empty());
        let labels = [kind, self.board_number.as_deref(), self.code.as_deref()];
        let needs_manager = self.duration.is_some()
            || self.keywords.is_some()
            || labels.iter().any(Option::is_some)
            || self.place.is_given();
        if needs_manager && is_for_submitters(form) {
            return Err(Error::forbidden(
                "A talk's submitters may change its title, description and people. The rest is for its managers.",
            ));
        }
        form.set_given("title", self.title.as_deref())?;
        form.set_given("board_number", self.board_number.as_deref())?;
        form.set_given("code", self.code.as_deref())?;
        if let Some(keywords) = &self.keywords {
            form.set_keywords(keywords)?;
        }
        match kind {
            Some(kind) if form.has("type") => form.choose("type", kind)?,
            Some(_) => {
                return Err(Error::invalid_input(
                    "type: this event has no contribution types. Add them in Indico, under Contributions, Settings.",
                ));
            }
            None => {}
        }
        form.set_place(&self.place)?;
        if self.owns_place { form.own_place() } else { Ok(()) }
    }
}

/// The form, set up so that saving it changes nothing by itself, and what `people` make of its list.
pub(super) async fn load_to_save(
    client: &Client,
    event: EventId,
    contribution: ContributionId,
    directory: &Directory,
    people: &PeopleEdit,
) -> Result<(Form, NewList, Description)> {
    let load = async || {
        let loaded = directory.load(client, EDIT.at(&[&event, &contribution]), PEOPLE, people).await;
        loaded.map_err(|error| explain_missing(error, event, contribution))
    };
    let (loaded, stored) = tokio::join!(load(), Contribution::read(client, event, contribution));
    let (mut form, mut list) = loaded?;
    let stored = match if_visible(stored)? {
        Some(stored) => Some(stored.description),
        None if form.text("description").is_empty() => None,
        // A coordinator of a draft may edit a contribution, yet read it only in their timetable.
        None => {
            let timetable = if_allowed(Timetable::read(client, event).await)?;
            (form, list) = load().await?;
            timetable.and_then(|timetable| Some(timetable.slot_of(contribution)?.description.clone()))
        }
    };
    // Sent back, a start in an hour that the clocks repeat would jump to its second pass. Left out, it stays.
    form.leave_out("start_dt");
    // A site that restricts keywords fails without them, even on a submitter's form, where it then ignores them.
    if is_for_submitters(&form) {
        form.add("keywords", "[]");
    }
    let description = Description::restore(&mut form, stored);
    Ok((form, list, description))
}

/// Changes a length and nothing else. For a contribution outside any block that ends on its day and within the event.
pub async fn resize(
    writer: &Writer,
    event: EventId,
    contribution: ContributionId,
    length: SignedDuration,
    action: &str,
) -> Result<()> {
    let look = async { Ok((Contribution::read(writer, event, contribution).await?.duration == length).then_some(())) };
    confirm(set_length(writer, event, contribution, length, action).await, look).await
}

/// The same, unconfirmed. This is the table's editor for one cell, with no room for another field.
pub(crate) async fn set_length(
    writer: &Writer,
    event: EventId,
    contribution: ContributionId,
    length: SignedDuration,
    action: &str,
) -> Result<()> {
    let mut form = Form::unloaded(SET_LENGTH.at(&[&event, &contribution]));
    form.set_duration("duration", length)?;
    form.submit::<IgnoredAny>(writer, action).await.map(drop)
}

fn is_for_submitters(form: &Fields) -> bool {
    form.has("title") && ["duration", "location_data"].iter().all(|field| !form.has(field))
}

pub(super) fn view(form: &Fields) -> Result<Value> {
    let view = json!({
        "title": form.text("title"),
        "description": Format::Markdown.read(form.text("description")),
        "duration_minutes": form.minutes("duration"),
        "persons": described(form, PEOPLE.0, PEOPLE.1)?,
        "type": form.selected_label("type"),
        "keywords": form.keywords()?,
        "board_number": form.text("board_number"),
        "code": form.text("code"),
    });
    form.with_place(view)
}
