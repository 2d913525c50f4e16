//! Creating and editing subcontributions.

use serde::Deserialize;
use serde_json::Value;

use super::description::Description;
use super::{Blanks, list_from_export};
use crate::form::{Edit, Fields, Form};
use crate::http::{Client, Route, Verb, confirm, only_new};
use crate::ids::{ContributionId, EventId, SubcontributionId};
use crate::people::{Directory, LOOK_UP, ListKind};
use crate::text::Format;
use crate::time::SignedDuration;
use crate::timetable::EntryEdit;
use crate::{Code, Error, Result};

const CREATE: Route = Route::new(Verb::Post, "event/{event}/manage/contributions/{contribution}/subcontributions/");
/// The same form as [`CREATE`], which unlike this dialog answers with the new id.
const BLANK: Route = Route::get("event/{event}/manage/contributions/{contribution}/subcontributions/create");
const EDIT: Route = Route::form(
    "event/{event}/manage/contributions/{contribution}/subcontributions/{subcontribution}/edit?standalone=1",
    &["title", "description", "duration", "speakers"],
);
pub const WRITE_SUBCONTRIBUTION: Route = Route::group(&[BLANK, CREATE, EDIT, super::LIST, LOOK_UP]);
const PEOPLE: (&str, ListKind) = ("speakers", ListKind::Speakers);

/// The subcontributions of one talk.
pub struct Parts<'a> {
    pub client: &'a Client,
    pub event: EventId,
    pub talk: ContributionId,
    pub directory: &'a Directory,
}

impl Parts<'_> {
    /// Adds one at the end. `known` are those that the talk has already.
    pub async fn add(
        &self,
        new: &EntryEdit,
        length: Option<SignedDuration>,
        known: &[SubcontributionId],
        blanks: &Blanks,
    ) -> Result<SubcontributionId> {
        #[derive(Deserialize)]
        struct Created {
            id: SubcontributionId,
        }
        let target = CREATE.at(&[&self.event, &self.talk]);
        let mut form = blanks.subcontribution.fields(self.client, BLANK.at(&[&self.event, &self.talk])).await?.clone();
        fill(&mut form, new, length)?;
        form.describe_in_markdown(new.description.as_ref())?;
        self.directory.fill(self.client, &mut form, PEOPLE, &new.people).await?;
        let title = form.text("title");
        let request = self.client.write(target, format!("create subcontribution {title:?}")).fields(form.submission());
        match request.json::<Created>().await {
            Err(doubt) if doubt.code == Code::UnknownOutcome => {
                let look = async {
                    let talks = list_from_export(self.client, self.event, true).await?.into_iter();
                    let parts = talks.filter(|talk| talk.id == self.talk).flat_map(|talk| talk.subcontributions);
                    only_new(
                        parts
                            .filter(|part| part.title == title && !known.contains(&part.id))
                            .map(|part| part.id)
                            .collect(),
                    )
                };
                confirm(Err::<(), _>(doubt), look).await
            }
            created => created.map(|created| created.id),
        }
    }

    pub async fn prepare(
        &self,
        part: SubcontributionId,
        edit: &EntryEdit,
        length: Option<SignedDuration>,
    ) -> Result<Edit> {
        let target = EDIT.at(&[&self.event, &self.talk, &part]);
        let (mut form, people) = self.directory.load(self.client, target, PEOPLE, &edit.people).await?;
        // Nothing but the form has the description.
        let description = Description::restore(&mut form, None);
        form.edit(
            format!("editing subcontribution {part}"),
            |_| Ok(Value::Null),
            |form| {
                fill(form, edit, length)?;
                description.change(form, edit.description.as_ref())?;
                people.put(form)?;
                if form.has_changes() && form.minutes("duration") == Some(0) {
                    return Err(Error::invalid_input(
                        "Indico saves a subcontribution only with a length. Give it one.",
                    ));
                }
                description.guard(form, edit.drop_formatting)
            },
        )
    }

    /// No export has it.
    pub async fn description(&self, part: SubcontributionId) -> Result<String> {
        let form = Form::load(self.client, EDIT.at(&[&self.event, &self.talk, &part])).await?;
        Ok(Format::Markdown.read(form.text("description")))
    }
}

fn fill(form: &mut Fields, edit: &EntryEdit, length: Option<SignedDuration>) -> Result<()> {
    form.set_given("title", edit.title.as_deref())?;
    length.map_or(Ok(()), |length| form.set_duration("duration", length))
}
