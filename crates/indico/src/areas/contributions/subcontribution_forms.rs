//! A subcontribution's fields, and creating one.

use indico_model::ids::{ContributionId, EventId, SubcontributionId};
use indico_model::text::Format;
use indico_model::time::SignedDuration;
use indico_model::{Code, Result};
use serde::Deserialize;
use serde_json::{Value, json};

use super::created::CreationValues;
use super::{ContributionEdit, CreationForms, EDIT_SUBCONTRIBUTION, SubcontributionCreated, list_from_export};
use crate::form::Fields;
use crate::http::{Route, Verb, Writer, confirm, only_new};
use crate::people::{Directory, LOOK_UP, ListKind, described};

const CREATE: Route = Route::new(Verb::Post, "event/{event}/manage/contributions/{contribution}/subcontributions/");
/// The same form as [`CREATE`], which unlike this dialog answers with the new id.
pub(super) const EMPTY_FORM: Route =
    Route::get("event/{event}/manage/contributions/{contribution}/subcontributions/create");
pub const WRITE_SUBCONTRIBUTION: Route =
    Route::group(&[EMPTY_FORM, CREATE, EDIT_SUBCONTRIBUTION, super::LIST, LOOK_UP]);
pub(super) const PEOPLE: (&str, ListKind) = ("speakers", ListKind::Speakers);

/// The subcontributions of one contribution.
pub struct SubcontributionForms<'a> {
    pub event: EventId,
    pub contribution: ContributionId,
    pub directory: &'a Directory,
}

impl SubcontributionForms<'_> {
    /// Adds one at the end. `known` are those that the contribution has already.
    pub async fn add(
        &self,
        writer: &Writer,
        new: &ContributionEdit,
        length: Option<SignedDuration>,
        known: &[SubcontributionId],
        creation_forms: &CreationForms,
    ) -> Result<SubcontributionId> {
        #[derive(Deserialize)]
        struct Created {
            id: SubcontributionId,
        }
        let target = CREATE.at(&[&self.event, &self.contribution]);
        let mut form = creation_forms
            .subcontribution
            .fields(writer, EMPTY_FORM.at(&[&self.event, &self.contribution]))
            .await?
            .clone();
        fill(&mut form, new, length)?;
        form.describe_in_markdown(new.description.as_ref())?;
        self.directory.fill(writer, &mut form, PEOPLE, &new.people).await?;
        let title = form.text("title");
        let (event, contribution, made) = (self.event, self.contribution, CreationValues::of(&form, PEOPLE.0)?);
        let record = SubcontributionCreated { event, contribution, id: None, siblings: known.to_vec(), made };
        let recording = writer.recording(&record);
        let request = recording.write(target, format!("create subcontribution {title:?}")).fields(form.submission());
        let id = match request.json::<Created>().await {
            Err(doubt) if doubt.code == Code::UnknownOutcome => {
                let look = async {
                    let contributions = list_from_export(writer, self.event, true).await?.into_iter();
                    let subcontributions = contributions
                        .filter(|contribution| contribution.id == self.contribution)
                        .flat_map(|contribution| contribution.subcontributions);
                    only_new(
                        subcontributions
                            .filter(|subcontribution| {
                                subcontribution.title == title && !known.contains(&subcontribution.id)
                            })
                            .map(|subcontribution| subcontribution.id)
                            .collect(),
                    )
                };
                confirm(Err::<(), _>(doubt), look).await
            }
            created => created.map(|created| created.id),
        }?;
        recording.amend(&SubcontributionCreated { id: Some(id), ..record });
        Ok(id)
    }
}

pub(super) fn fill(form: &mut Fields, edit: &ContributionEdit, length: Option<SignedDuration>) -> Result<()> {
    form.set_given("title", edit.title.as_deref())?;
    form.set_given("code", edit.code.as_deref())?;
    length.map_or(Ok(()), |length| form.set_duration("duration", length))
}

pub(super) fn view(form: &Fields) -> Result<Value> {
    Ok(json!({
        "title": form.text("title"),
        "description": Format::Markdown.read(form.text("description")),
        "duration_minutes": form.minutes("duration"),
        "persons": described(form, PEOPLE.0, PEOPLE.1)?,
        "code": form.text("code"),
    }))
}
