//! Adding questions to a survey that exists, and taking them off again while nobody has answered them.

use indico_model::ids::{EventId, SurveyId};
use indico_model::questions::Question;
use indico_model::text::fold;
use indico_model::{Changes, Error, Result};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::outline::{self, Outline, QuestionId};
use super::{RESULTS, Results, questionnaire};
use crate::form::Form;
use crate::http::{Route, TextFile, Verb, Writer, confirm};
use crate::undo::{Record, Reversal, Undoing, added_under};

const ADD: Route =
    Route::new(Verb::Post, "event/{event}/manage/surveys/{survey}/questionnaire/{section}/question/add-{type}");
pub(super) const ROUTES: Route = Route::group(&[ADD, questionnaire::IMPORT, outline::ROUTES]);

/// What one request adds.
pub(super) struct Addition {
    titles: Vec<String>,
    delivery: Delivery,
}

enum Delivery {
    /// One question, at the end of a section that there is.
    Form(Box<Form>),
    /// A file of new sections, at the end of the survey.
    Import(Value),
}

impl Addition {
    pub fn all_of(outline: &Outline, questions: &[Question]) -> Result<Vec<Self>> {
        let (mut additions, mut at_the_end) = (Vec::new(), Vec::new());
        for new in questions {
            let in_section = outline.each().filter(|(_, it)| fold(&it.section) == fold(&new.section)).last();
            match in_section.filter(|_| !new.section.is_empty()) {
                Some((id, _)) => {
                    let form = form_of(outline, id.section, new).map_err(|error| error.about(&new.title))?;
                    additions.push(Self { titles: vec![new.title.clone()], delivery: Delivery::Form(form.into()) });
                }
                None => at_the_end.push(new.clone()),
            }
        }
        if !at_the_end.is_empty() {
            let titles = at_the_end.iter().map(|new| new.title.clone()).collect();
            additions.push(Self { titles, delivery: Delivery::Import(questionnaire::file_of(&at_the_end)?) });
        }
        Ok(additions)
    }

    /// Gives the survey as it is then.
    pub async fn send(self, writer: &Writer, before: &Outline) -> Result<Outline> {
        let (event, survey, highest_id) = (before.event, before.survey, before.highest_id());
        let action = format!("adding the questions {:?}", self.titles);
        let mut record = SurveyQuestionsAdded { event, survey, highest_id, titles: self.titles, stored: Vec::new() };
        let writer = &writer.recording(&record);
        let sent = match self.delivery {
            Delivery::Form(mut form) => form.submit_for_redirect(writer, action).await.map(drop),
            Delivery::Import(file) => {
                let request = writer.write(questionnaire::IMPORT.at(&[&event, &survey]), action);
                request.text_file(TextFile::json(&file)).done().await
            }
        };
        let has_all = |now: &Outline| record.among(now).len() >= record.titles.len();
        let after =
            confirm(sent, async { Ok(Some(Outline::read(writer, event, survey).await?).filter(has_all)) }).await?;
        record.stored = record.among(&after).into_iter().map(|(id, new)| (id.item, content_of(new))).collect();
        writer.amend(&record);
        Ok(after)
    }
}

/// The form takes what a file has for the question, as Indico imports a file through it.
fn form_of(outline: &Outline, section: u32, question: &Question) -> Result<Form> {
    let item = questionnaire::item_of(question)?;
    let kind = item.get("field_type").and_then(Value::as_str).unwrap_or_default().to_owned();
    let mut form = Form::unloaded(ADD.at(&[&outline.event, &outline.survey, &section.to_string(), &kind]));
    let common = ["title", "description", "is_required"].into_iter().filter_map(|name| Some((name, item.get(name)?)));
    let details = item.get("field_data").and_then(Value::as_object).into_iter().flatten();
    for (name, value) in common.chain(details.map(|(name, value)| (name.as_str(), value))) {
        match value {
            Value::Null | Value::Bool(false) => {}
            Value::String(text) => form.add(name, text),
            other => form.add(name, &other.to_string()),
        }
    }
    Ok(form)
}

/// Without its number, which other questions change.
fn content_of(question: &Question) -> Value {
    json!(Question { number: 0, ..question.clone() })
}

#[derive(Serialize, Deserialize)]
pub struct SurveyQuestionsAdded {
    event: EventId,
    survey: SurveyId,
    /// Of all that the survey had.
    highest_id: u32,
    titles: Vec<String>,
    /// Once they are read back, each one's id and content.
    stored: Vec<(u32, Value)>,
}

impl SurveyQuestionsAdded {
    fn among<'a>(&self, outline: &'a Outline) -> Vec<(QuestionId, &'a Question)> {
        let is_ours = |(id, question): &(QuestionId, &Question)| match self.stored.is_empty() {
            true => id.item > self.highest_id && self.titles.iter().any(|title| fold(title) == fold(&question.title)),
            false => self.stored.iter().any(|(item, _)| *item == id.item),
        };
        outline.each().filter(is_ours).collect()
    }
}

impl Record for SurveyQuestionsAdded {
    const KIND: &'static str = "survey_questions_added";
    const ROUTES: Route = Route::group(&[outline::ROUTES, RESULTS]);

    async fn reverse(self, undoing: &Undoing) -> Result<Reversal> {
        let (client, event, survey) = (&undoing.client, self.event, self.survey);
        let (outline, results) =
            tokio::try_join!(Outline::read(client, event, survey), Results::read(client, event, survey))?;
        let (mut ours, mut changes) = (Vec::new(), Vec::new());
        for (id, question) in self.among(&outline) {
            let thing = format!("the question {:?}", question.title);
            if self.stored.iter().any(|(item, content)| *item == id.item && *content != content_of(question)) {
                return Err(Error::conflict(format!("Since it was made, {thing} has been edited.")));
            }
            added_under(&thing, Vec::from_iter(results.answers_to(question).next().map(|_| "answers".to_owned())))?;
            changes.push((thing, Changes::removing(json!({"title": question.title}))));
            ours.push(id);
        }
        if ours.is_empty() {
            return Ok(Reversal::default());
        }
        let is_ours = |item: &u32| ours.iter().any(|id| id.item == *item);
        let new = outline.sections.iter().filter(|it| it.id > self.highest_id && !it.items.is_empty());
        let sections = Vec::from_iter(new.filter(|it| it.items.iter().all(is_ours)).map(|it| it.id));
        ours.retain(|id| !sections.contains(&id.section));
        Ok(Reversal::new(changes, async move |writer| {
            for section in sections {
                outline.delete_section(&writer, section).await?;
            }
            for id in ours {
                outline.delete_question(&writer, id).await?;
            }
            Ok(())
        }))
    }
}
