//! Creating and editing subcontributions.

use serde::Deserialize;

use super::{Blanks, list_from_export};
use crate::form::{Fields, Form};
use crate::http::{Client, Route, Verb, confirm, only_new};
use crate::ids::{ContributionId, EventId, SubcontributionId};
use crate::people::ListKind;
use crate::text::stored_to_markdown;
use crate::time::SignedDuration;
use crate::timetable::EntryEdit;
use crate::{Code, Result};

const CREATE: Route = Route::new(Verb::Post, "event/{event}/manage/contributions/{contribution}/subcontributions/");
/// The same form as [`CREATE`], which unlike this dialog answers with the new id.
const BLANK: Route = Route::get("event/{event}/manage/contributions/{contribution}/subcontributions/create");
const EDIT: Route = Route::form(
    "event/{event}/manage/contributions/{contribution}/subcontributions/{subcontribution}/edit?standalone=1",
    &["title", "description", "duration", "speakers"],
);
pub const WRITE_SUBCONTRIBUTION: Route = Route::group(&[BLANK, CREATE, EDIT, super::LIST]);

/// The subcontributions of one talk.
pub struct Parts<'a> {
    pub client: &'a Client,
    pub event: EventId,
    pub talk: ContributionId,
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

    pub async fn edit(&self, part: SubcontributionId, edit: &EntryEdit, length: Option<SignedDuration>) -> Result<()> {
        let mut form = self.form(part).await?;
        fill(&mut form, edit, length)?;
        form.save(format!("editing subcontribution {part}")).await
    }

    /// No export has it.
    pub async fn description(&self, part: SubcontributionId) -> Result<String> {
        Ok(stored_to_markdown(self.form(part).await?.text("description")))
    }

    async fn form(&self, part: SubcontributionId) -> Result<Form> {
        Form::load(self.client, EDIT.at(&[&self.event, &self.talk, &part])).await
    }
}

fn fill(form: &mut Fields, edit: &EntryEdit, length: Option<SignedDuration>) -> Result<()> {
    // The form shows old HTML as a lossy conversion. Left out, the stored text stays as it is.
    if edit.description.is_none() && form.field("description").is_some_and(|field| field.warning.is_some()) {
        form.restate("description", Vec::new());
    }
    form.set_given("title", edit.title.as_deref())?;
    form.set_markdown("description", edit.description.as_deref())?;
    length.map_or(Ok(()), |length| form.set_duration("duration", length))?;
    edit.people.apply(form, "speakers", ListKind::Speakers)
}
