//! Correcting an abstract: its form, and the tracks that review it.

use indico_model::ids::{AbstractId, EventId, TrackId};
use indico_model::people::PeopleEdit;
use indico_model::reviewing::AbstractState;
use indico_model::text::{Format, TextChange};
use indico_model::{Cause, Code, Error, Result, Title};
use serde_json::{Value, json};

use super::choices::{choose_type, replace_tracks, selected_labels};
use super::{AbstractEdited, EXPORT_SOME, ExportedAbstract, READ, ReviewingTracksChanged, Verdict};
use crate::form::{Edit, Fields, Form};
use crate::http::{Client, Route};
use crate::people::{self, Directory, ListKind, NewList};

pub(super) const FIELDS: &[&str] = &["title", "person_links"];
const AS_AUTHOR: Route = Route::form("event/{event}/abstracts/{abstract}/edit", FIELDS);
const AS_MANAGER: Route = Route::form("event/{event}/manage/abstracts/{abstract}/edit", FIELDS);
const REVIEWING_TRACKS: Route = Route::form("event/{event}/abstracts/{abstract}/reviewing-tracks", &[]);
pub const EDIT: Route = Route::group(&[AS_AUTHOR, AS_MANAGER, REVIEWING_TRACKS, EXPORT_SOME, READ, people::LOOK_UP]);

pub(super) const PEOPLE: (&str, ListKind) = ("person_links", ListKind::Speakers);
pub(super) const SUBMITTED_FOR: &str = "submitted_for_tracks";
const REVIEWED_FOR: &str = "reviewed_for_tracks";

/// `None` leaves a value as it is.
pub struct AbstractEdit {
    pub title: Option<Title>,
    pub description: Option<TextChange>,
    pub people: PeopleEdit,
    pub tracks: Option<Vec<TrackId>>,
    /// Empty for none.
    pub contribution_type: Option<String>,
}

impl AbstractEdit {
    pub fn is_given(&self) -> bool {
        self.is_about_content() || self.tracks.is_some()
    }

    fn is_about_content(&self) -> bool {
        self.title.is_some() || self.description.is_some() || self.people.is_given() || self.contribution_type.is_some()
    }

    /// The forms to save, in order.
    pub async fn prepare(&self, client: &Client, event: EventId, now: &Verdict) -> Result<Vec<Edit>> {
        require_unjudged(now)?;
        let (id, mut edits, mut tracks) = (now.heading.id, Vec::new(), self.tracks.as_deref());
        let submitted_for = tracks.filter(|_| !has_fixed_tracks(now));
        if self.is_about_content() || submitted_for.is_some() {
            match self.prepare_form(client, event, now, submitted_for).await {
                // A convener may have the right to the tracks alone.
                Err(error) if error.code == Code::Forbidden && !self.is_about_content() => {}
                edit => {
                    edits.push(edit?);
                    tracks = tracks.filter(|_| submitted_for.is_none());
                }
            }
        }
        if let Some(tracks) = tracks {
            let form = load_reviewing_tracks(client, event, id).await?;
            let action = format!("changing the tracks that review abstract {id}");
            let edit = form.edit(action, tracks_view, |form| replace_tracks(form, REVIEWED_FOR, tracks))?;
            edits.push(edit.recorded_as(move |fields| ReviewingTracksChanged { event, id, fields }));
        }
        Ok(edits)
    }

    async fn prepare_form(
        &self,
        client: &Client,
        event: EventId,
        now: &Verdict,
        tracks: Option<&[TrackId]>,
    ) -> Result<Edit> {
        let (id, directory) = (now.heading.id, Directory::new(event));
        let (form, people) = load_to_save(client, event, now, &directory, &self.people).await?;
        client.warn_of(directory.notes());
        let (list, shown_tracks) = (people.recorder(), selected_labels(&form, SUBMITTED_FOR).len());
        let edit = form.edit(format!("editing abstract {id}"), view, |form| {
            form.set_given("title", self.title.as_deref())?;
            if self.description.is_some() {
                require_text_field(form)?;
            }
            form.describe_in_markdown(self.description.as_ref())?;
            choose_type(form, "submitted_contrib_type", self.contribution_type.as_deref())?;
            tracks.map_or(Ok(()), |tracks| replace_tracks(form, SUBMITTED_FOR, tracks))?;
            people.put(form)
        })?;
        let has_more_tracks = |stored: &ExportedAbstract| stored.submitted_for_tracks.len() > shown_tracks;
        if !has_fixed_tracks(now) && now.exported.as_ref().is_some_and(has_more_tracks) {
            let loss = "It has several tracks and the call now takes one only, so Indico keeps just one when it saves.";
            if tracks.is_none() {
                return Err(Error::conflict(loss).because(Cause::NeedsTracks));
            }
            client.cannot_undo_part(loss);
        }
        Ok(edit.recorded_as(move |mut fields| AbstractEdited { event, id, people: list.take(&mut fields), fields }))
    }
}

pub(super) fn require_text_field(form: &Fields) -> Result<()> {
    let refusal = || Error::disabled("description: this call for abstracts takes no text.");
    form.field("description").map(drop).ok_or_else(refusal)
}

pub(super) fn require_unjudged(now: &Verdict) -> Result<()> {
    match now.state {
        AbstractState::Submitted | AbstractState::Withdrawn | AbstractState::Invited => Ok(()),
        state => Err(Error::conflict(format!("The abstract is {state}, and Indico lets nobody edit it then."))
            .because(Cause::AbstractJudged)),
    }
}

/// Once it is reviewed, or reviewed elsewhere than it was submitted, its form still offers tracks and ignores them.
pub(super) fn has_fixed_tracks(now: &Verdict) -> bool {
    now.exported.as_ref().is_some_and(|stored| {
        let is_under_review = now.state == AbstractState::Submitted && !stored.reviews.is_empty();
        let mut submitted_for = Vec::from_iter(stored.submitted_for_tracks.iter().map(|track| track.id));
        submitted_for.sort();
        let is_moved = stored.tracks().iter().map(|track| track.id).ne(submitted_for);
        now.state != AbstractState::Invited && (is_under_review || is_moved)
    })
}

/// A manager's form also has the private types.
pub(super) async fn load_to_save(
    client: &Client,
    event: EventId,
    now: &Verdict,
    directory: &Directory,
    people: &PeopleEdit,
) -> Result<(Form, NewList)> {
    let route = if now.exported.is_some() { AS_MANAGER } else { AS_AUTHOR };
    let loaded = directory.load(client, route.at(&[&event, &now.heading.id]), PEOPLE, people).await;
    let (mut form, list) = loaded.map_err(|error| match error.code {
        Code::Forbidden => error.and("Authors can edit an abstract only until its first review or the deadline."),
        _ => error,
    })?;
    form.keep_indent(now.exported.as_ref().map_or("", |stored| &stored.content));
    Ok((form, list))
}

pub(super) async fn load_reviewing_tracks(client: &Client, event: EventId, id: AbstractId) -> Result<Form> {
    let mut form = Form::load(client, REVIEWING_TRACKS.at(&[&event, &id])).await?;
    // With no track ticked the request would be empty, and Indico would keep them all.
    form.add("submitted", "1");
    Ok(form)
}

pub(super) fn view(form: &Fields) -> Result<Value> {
    Ok(json!({
        "title": form.text("title"),
        "description": Format::Markdown.read(form.text("description")),
        "persons": people::described(form, PEOPLE.0, PEOPLE.1)?,
        "submitted_for": selected_labels(form, SUBMITTED_FOR),
        "type": form.selected_label("submitted_contrib_type"),
    }))
}

pub(super) fn tracks_view(form: &Fields) -> Result<Value> {
    Ok(json!({"reviewed_for": selected_labels(form, REVIEWED_FOR)}))
}
