use indico::surveys::{self, SettingsEdit, SurveyEdit, SurveyUpdate};
use indico_model::Title;
use indico_model::questions::{NewQuestion, QuestionEdit};

use crate::tools::prelude::*;

pub fn tool() -> Tool {
    let description = "Change a survey's settings and questions; what is not given stays. Changed questions keep their \
                       answers. Sends no mail.";
    let undo = Undo::Except("A removed question and its answers");
    let effects = Effects { deletes: Deletes::Sometimes, repeatable: false, undo, ..Effects::EDITS };
    Tool::write("update_survey", effects, description, prepare).routes(&[surveys::EDIT])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    survey_id: SurveyId,
    title: Option<Title>,
    /// Markdown.
    introduction: Option<String>,
    /// Do not record who gives which answers from now on.
    anonymous: Option<bool>,
    /// Only for those who have its secret link.
    private: Option<bool>,
    /// Each goes to the end of its section, or else of the survey.
    #[serde(default)]
    #[schemars(length(max = 500))]
    add_questions: Vec<NewQuestion>,
    #[serde(default)]
    change_questions: Vec<QuestionEdit>,
    /// Titles or numbers. Their answers are deleted, which needs INDICO_ALLOW_DELETE.
    #[serde(default)]
    remove_questions: Vec<String>,
}

#[derive(Serialize)]
struct Updated {
    event_id: EventId,
    survey_id: SurveyId,
    title: String,
    deleted_answers: Option<usize>,
    url: String,
}

struct Update {
    result: Updated,
    survey: SurveyUpdate,
}

async fn prepare(call: Call, given: Parameters) -> Result<Update> {
    let Parameters { event_id, survey_id, title, introduction, anonymous, private, .. } = given;
    let edit = SurveyEdit {
        settings: SettingsEdit { title, introduction, anonymous, private },
        add: given.add_questions,
        change: given.change_questions,
        remove: given.remove_questions,
    };
    let client = call.client();
    let survey = edit.prepare(client, event_id, survey_id).await?;
    if anonymous == Some(true) && survey.changes()?.has("anonymous") {
        client.warn("Any answers so far keep their names.");
    }
    let deleted_answers = survey.removed.iter().map(|question| question.answers).reduce(|sum, more| sum + more);
    let lasting = "A removed question and its answers cannot be brought back.";
    match deleted_answers {
        Some(_) if survey.has_more_than_removals() => client.cannot_undo_part(lasting),
        Some(_) => client.cannot_undo(lasting),
        None => {}
    }
    let url = surveys::url(client, event_id, survey_id);
    Ok(Update { result: Updated { event_id, survey_id, title: survey.title(), deleted_answers, url }, survey })
}

impl Change for Update {
    async fn preview(&self, _: &Client) -> Result<Preview> {
        Ok(Preview::new(&self.result, self.survey.changes()?))
    }

    async fn apply(self, writer: &Writer) -> Result<Receipt> {
        Ok(Receipt::changed(self.result, self.survey.save(writer).await?))
    }

    fn losses(&self) -> Losses {
        let others = self.survey.removed.iter().map(|it| format!("{} with {} answer(s)", it.title, it.answers));
        Losses { others: others.collect(), ..Losses::default() }
    }
}
