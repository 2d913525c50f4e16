//! Changing a survey that may have answers.

use indico_model::ids::{EventId, SurveyId};
use indico_model::questions::{NewQuestion, Question, QuestionEdit};
use indico_model::text::fold;
use indico_model::{Changes, Error, Result};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::addition::{self, Addition};
use super::outline::{self, Outline, QuestionId};
use super::read::SETTINGS;
use super::{RESULTS, Results, SettingsEdit};
use crate::form::{Edit, FieldEdits, Form};
use crate::http::{Client, Route, Writer};
use crate::markdown;
use crate::questions::QuestionUpdate;
use crate::undo::{Record, Reversal, Undoing};

pub const EDIT: Route = Route::group(&[SETTINGS, outline::ROUTES, addition::ROUTES, RESULTS]);

pub struct SurveyEdit {
    pub settings: SettingsEdit,
    pub add: Vec<NewQuestion>,
    pub change: Vec<QuestionEdit>,
    /// By title or number.
    pub remove: Vec<String>,
}

pub struct SurveyUpdate {
    settings: Edit,
    /// `None` if the edit leaves the questions alone.
    outline: Option<Outline>,
    changed: Vec<QuestionUpdate>,
    added: Vec<Question>,
    additions: Vec<Addition>,
    pub removed: Vec<RemovedQuestion>,
}

pub struct RemovedQuestion {
    id: QuestionId,
    pub title: String,
    /// How many go with it.
    pub answers: usize,
}

impl SurveyEdit {
    pub async fn prepare(&self, client: &Client, event: EventId, survey: SurveyId) -> Result<SurveyUpdate> {
        let added = NewQuestion::check_all(&self.add)?;
        let settings = self.settings.prepare(client, event, survey).await?;
        let (changed, additions, removed) = Default::default();
        let mut update = SurveyUpdate { settings, outline: None, changed, added, additions, removed };
        if self.add.is_empty() && self.change.is_empty() && self.remove.is_empty() {
            return Ok(update);
        }
        let outline = Outline::read(client, event, survey).await?;
        let edited = QuestionEdit::apply_all(&self.change, &outline.questions)?;
        let leaving = self.remove.iter().map(|name| Question::named(&outline.questions, name));
        let leaving = leaving.collect::<Result<Vec<_>>>().map_err(|error| error.about("remove_questions"))?;
        let results = if leaving.is_empty() { None } else { Some(Results::read(client, event, survey).await?) };
        for (id, before) in outline.each() {
            let after = edited.iter().find(|(it, _)| it.number == before.number).map(|(_, after)| after);
            if let Some(results) = results.as_ref().filter(|_| leaving.iter().any(|it| it.number == before.number)) {
                if after.is_some() {
                    return Err(Error::invalid_input("it is both changed and removed.").about(&before.title));
                }
                let answers = results.answers_to(before).count();
                update.removed.push(RemovedQuestion { id, title: before.title.clone(), answers });
                continue;
            }
            require_no_twin(after.unwrap_or(before), &update.added)?;
            if let Some(after) = after {
                update.changed.push(fill_form(client, &outline, id, (before, after.clone())).await?);
            }
        }
        update.additions = Addition::all_of(&outline, &update.added)?;
        Ok(SurveyUpdate { outline: Some(outline), ..update })
    }
}

/// So that a call that is tried again adds nothing twice.
fn require_no_twin(staying: &Question, added: &[Question]) -> Result<()> {
    match added
        .iter()
        .any(|new| fold(&new.title) == fold(&staying.title) && fold(&new.section) == fold(&staying.section))
    {
        true => Err(Error::conflict(format!("The survey asks {:?} already, as #{}.", staying.title, staying.number))),
        false => Ok(()),
    }
}

async fn fill_form(
    client: &Client,
    outline: &Outline,
    id: QuestionId,
    (before, mut after): (&Question, Question),
) -> Result<QuestionUpdate> {
    if after.description != before.description {
        after.description = markdown::to_store("description", &after.description)?;
    }
    let form = Form::load(client, outline.form_of(id)).await?;
    let (event, survey) = (outline.event, outline.survey);
    let new_choices = Vec::from_iter(after.choices.iter().skip(before.choices.len()).map(|it| it.caption.clone()));
    let record =
        move |fields| SurveyQuestionEdited { event, survey, id: id.item, new_choices: new_choices.clone(), fields };
    QuestionUpdate::new(form, (before, &after), record)
}

impl SurveyUpdate {
    pub fn title(&self) -> String {
        self.settings.title()
    }

    pub fn changes(&self) -> Result<Changes> {
        let mut changes = self.settings.changes()?;
        for question in &self.changed {
            changes.merge(question.changes()?);
        }
        changes.merge(self.comings_and_goings());
        Ok(changes)
    }

    /// Whether it changes anything besides removing questions.
    pub fn has_more_than_removals(&self) -> bool {
        self.settings.has_changes() || !self.changed.is_empty() || !self.added.is_empty()
    }

    fn comings_and_goings(&self) -> Changes {
        let mut changes = Changes::default();
        changes.note("added_questions", Vec::new(), self.added.iter().map(Question::to_string).collect());
        changes.note("removed_questions", self.removed.iter().map(|it| &it.title).collect(), Vec::new());
        changes
    }

    /// What cannot be taken back comes last.
    pub async fn save(self, writer: &Writer) -> Result<Changes> {
        let listed = self.comings_and_goings();
        let mut changes = self.settings.save(writer).await?;
        let Some(mut outline) = self.outline else { return Ok(changes) };
        for question in self.changed {
            changes.merge(question.save(writer).await?);
        }
        for addition in self.additions {
            outline = addition.send(writer, &outline).await?;
        }
        for question in self.removed {
            outline.delete_question(writer, question.id).await?;
        }
        changes.merge(listed);
        Ok(changes)
    }
}

#[derive(Serialize, Deserialize)]
pub struct SurveyQuestionEdited {
    event: EventId,
    survey: SurveyId,
    id: u32,
    new_choices: Vec<String>,
    fields: FieldEdits,
}

impl Record for SurveyQuestionEdited {
    const KIND: &'static str = "survey_question_edited";
    const ROUTES: Route = Route::group(&[outline::ROUTES, RESULTS]);

    async fn reverse(self, undoing: &Undoing) -> Result<Reversal> {
        let (client, event, survey) = (&undoing.client, self.event, self.survey);
        let outline = Outline::read(client, event, survey).await?;
        let Some((id, question)) = outline.each().find(|(id, _)| id.item == self.id) else {
            return Err(Error::conflict(format!(
                "A question of survey {survey} that it changed has been deleted since."
            )));
        };
        if !self.new_choices.is_empty() {
            let results = Results::read(client, event, survey).await?;
            let mut chosen = results.answers_to(question).flat_map(|answer| match answer {
                Value::Array(several) => several.as_slice(),
                one => std::slice::from_ref(one),
            });
            if let Some(new) = chosen.find(|it| self.new_choices.iter().any(|new| **it == *new.as_str())) {
                return Err(Error::conflict(format!("Someone has since answered {:?} with {new}.", question.title)));
            }
        }
        QuestionUpdate::reversal(Form::load(client, outline.form_of(id)).await?, &self.fields)
    }
}
