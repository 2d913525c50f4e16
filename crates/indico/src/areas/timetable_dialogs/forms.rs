//! The dialogs that create entries, and that edit blocks and breaks.

use indico_model::ids::{ContributionId, EntryId, EventId, SessionBlockId};
use indico_model::people::PeopleEdit;
use indico_model::text::{Format, TextChange};
use indico_model::time::{Date, SignedDuration, Timestamp};
use indico_model::{EntryKind, Place, Result};
use serde_json::{Value, json};

use super::dialog::{Dialog, DialogReply, Dialogs, dialog};
use super::{Editor, EntryEdited, EntryValues};
use crate::contributions::{self, ContributionCreated, ContributionEdit, CreationForms};
use crate::form::{Edit, Fields, Form};
use crate::http::{Client, Route, Writer};
use crate::people::{Directory, LOOK_UP, ListKind, Rules, described};
use crate::timetable::Entry;

const CONTRIBUTION_FIELDS: &[&str] = &["title", "description", "time", "duration", "person_link_data", "location_data"];
const ADD_CONTRIBUTION: Dialog = dialog!("add-contribution", Route::form, CONTRIBUTION_FIELDS);
const ADD_BREAK: Dialog =
    dialog!("add-break", Route::form, &["title", "description", "time", "duration", "location_data"]);
const ADD_BLOCK: Dialog =
    dialog!("add-session-block", Route::form, &["title", "time", "duration", "person_links", "location_data"]);
pub(super) const EDIT: Dialog = dialog!("entry/{entry}/edit/", Route::form, &["title", "location_data"]);

pub const ADD: Route = Route::group(&[
    ADD_CONTRIBUTION.of_event,
    ADD_CONTRIBUTION.of_session,
    ADD_BREAK.of_event,
    ADD_BREAK.of_session,
    ADD_BLOCK.of_session,
    LOOK_UP,
]);
pub const EDIT_ENTRY: Route = Route::group(&[EDIT.of_event, EDIT.of_session, LOOK_UP]);
pub(super) const CONVENERS: (&str, ListKind) = ("person_links", ListKind::Conveners);

/// What to put into an entry's form besides its times. `None` leaves a field as it is.
#[derive(Debug, Clone, Default)]
pub struct EntryEdit {
    pub title: Option<String>,
    pub description: Option<TextChange>,
    /// Lets the save turn an old HTML description into Markdown that looks plainer.
    pub drop_formatting: bool,
    pub people: PeopleEdit,
    pub place: Place,
    /// Stops inheriting the place, even if it stays the same.
    pub owns_place: bool,
    /// These two are for a contribution.
    pub kind: Option<String>,
    pub board_number: Option<String>,
}

impl EntryEdit {
    /// The same edit of a contribution's own form.
    pub fn of_contribution(&self) -> Result<ContributionEdit> {
        Ok(ContributionEdit {
            title: self.title.as_deref().map(str::parse).transpose()?,
            description: self.description.clone(),
            drop_formatting: self.drop_formatting,
            people: self.people.clone(),
            place: self.place.clone(),
            owns_place: self.owns_place,
            kind: self.kind.clone(),
            board_number: self.board_number.clone(),
            ..ContributionEdit::default()
        })
    }

    /// Finds what is wrong with the description of something new.
    pub fn check_description(&self) -> Result<()> {
        Fields::unchecked().describe_in_markdown(self.description.as_ref())
    }

    /// For a block or a break. `description` is the one that it has, and `action` names the write.
    pub async fn prepare(
        &self,
        client: &Client,
        dialogs: Dialogs,
        (entry, kind): (EntryId, EntryKind),
        description: &str,
        directory: &Directory,
        action: String,
    ) -> Result<Edit> {
        let (mut form, people) =
            directory.load(client, dialogs.target(EDIT, Some(&entry)), CONVENERS, &self.people).await?;
        form.keep_indent(description);
        let (event, list) = (dialogs.event, people.recorder());
        let edit = form.edit(action, view, |form| {
            self.fill(form, kind)?;
            people.put(form)
        })?;
        Ok(edit.recorded_as(move |mut fields| EntryEdited { event, entry, people: list.take(&mut fields), fields }))
    }

    /// All but the people.
    fn fill(&self, form: &mut Fields, kind: EntryKind) -> Result<()> {
        match kind {
            EntryKind::Contribution => return self.of_contribution()?.fill(form),
            EntryKind::Break => form.describe_in_markdown(self.description.as_ref())?,
            EntryKind::SessionBlock => {}
        }
        form.set_given("title", self.title.as_deref())?;
        form.set_place(&self.place)?;
        if self.owns_place { form.own_place() } else { Ok(()) }
    }
}

impl Editor<'_> {
    pub(super) fn set_slot(&self, form: &mut Fields, start: Timestamp, end: Timestamp) -> Result<()> {
        form.set("time", &self.zone.local(start).0.strftime("%H:%M").to_string())?;
        form.set_duration("duration", end.duration_since(start))
    }

    /// For a contribution, a break, or a block of the editor's session.
    pub async fn prepare_new(
        &self,
        kind: EntryKind,
        (start, end): (Timestamp, Timestamp),
        block: Option<SessionBlockId>,
        new: &EntryEdit,
        (creation_forms, directory): (&CreationForms, &Directory),
    ) -> Result<NewEntry> {
        let (dialog, shared_form) = match kind {
            EntryKind::Contribution => (ADD_CONTRIBUTION, Some(&creation_forms.contribution)),
            EntryKind::SessionBlock => (ADD_BLOCK, Some(&creation_forms.block)),
            EntryKind::Break => (ADD_BREAK, None),
        };
        let target = self.dialogs.target(dialog, None).query("day", self.zone.local(start).date());
        let target = block.into_iter().fold(target, |target, block| target.query("session_block_id", block));
        // Only an entry's own form has the event's colour for breaks, and the venue that goes with a room.
        let mut form = match shared_form.filter(|_| !new.place.is_given()) {
            Some(shared_form) => {
                let mut fields = shared_form.fields(self.writer, target.clone()).await?.clone();
                fields.inherit_place();
                Form::with_fields(target, fields)
            }
            None => Form::load(self.writer, target).await?,
        };
        self.set_slot(&mut form, start, end)?;
        new.fill(&mut form, kind)?;
        let list = if kind == EntryKind::Contribution { contributions::PEOPLE } else { CONVENERS };
        directory.fill(self.writer, &mut form, list, &new.people).await?;
        Ok(NewEntry { event: self.dialogs.event, form })
    }

    /// `writer` is the editor's own, under the records of the new entry.
    pub async fn create(&self, writer: &Writer, mut new: NewEntry) -> Result<Entry> {
        new.form.submit::<DialogReply>(writer, &self.action).await?.entry(self.zone)
    }
}

/// A filled creation dialog.
pub struct NewEntry {
    event: EventId,
    form: Form,
}

impl NewEntry {
    /// Of a block or a break.
    pub fn values(&self) -> Result<EntryValues> {
        EntryValues::of(&self.form)
    }

    /// Of a contribution. `namesakes` are those that have its title already.
    pub fn record(&self, namesakes: Vec<ContributionId>) -> Result<ContributionCreated> {
        ContributionCreated::of(self.event, &self.form, namesakes)
    }
}

pub(super) fn view(form: &Fields) -> Result<Value> {
    let view = json!({
        "title": form.text("title"),
        "description": Format::Markdown.read(form.text("description")),
        "persons": described(form, CONVENERS.0, CONVENERS.1)?,
    });
    form.with_place(view)
}

/// The event's default length for a contribution outside any session. `day` is any day of the event.
pub async fn contribution_length(
    client: &Client,
    event: EventId,
    day: Date,
    creation_forms: &CreationForms,
) -> Result<Option<SignedDuration>> {
    Ok(creation_forms
        .of_contribution(client, event, day)
        .await?
        .minutes("duration")
        .and_then(SignedDuration::try_from_mins))
}

impl CreationForms {
    /// For the event's managers. `day` is any day of the event.
    pub async fn rules_for_people(&self, client: &Client, event: EventId, day: Date) -> Result<Rules> {
        Ok(Rules::of(self.of_contribution(client, event, day).await?, contributions::PEOPLE.0))
    }

    /// The names of the event's contribution types; otherwise as [`Self::rules_for_people`].
    pub async fn contribution_types(&self, client: &Client, event: EventId, day: Date) -> Result<Vec<String>> {
        Ok(self.of_contribution(client, event, day).await?.offered("type").map(|choice| choice.label.clone()).collect())
    }

    pub(super) async fn of_contribution(&self, client: &Client, event: EventId, day: Date) -> Result<&Fields> {
        self.contribution.fields(client, ADD_CONTRIBUTION.of_event.at(&[&event]).query("day", day)).await
    }
}
