use indico::events::{self, Event};
use indico::questions::mean;
use indico::surveys::{self, Results, Submission};
use indico_model::questions::{Question, QuestionType};
use indico_model::time::Zone;
use serde_json::{Map, Value};

use super::survey_row::SurveyRow;
use crate::tools::prelude::*;

pub fn tool() -> Tool {
    let description = "A survey's results, for managers: tallies of all answers, then each submission with its answers \
                       by question number.";
    let tool = Tool::read("get_survey_results", description, run);
    tool.lists(&["submissions"]).default_limit(50).routes(&[events::READ, surveys::RESULTS])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    survey_id: SurveyId,
}

#[derive(Serialize)]
struct SurveyResults {
    event_id: EventId,
    timezone: Zone,
    #[serde(flatten)]
    survey: SurveyRow,
    tallies: Vec<Tally>,
    submissions: Vec<Row>,
}

#[derive(Serialize)]
struct Tally {
    number: usize,
    title: String,
    answered: usize,
    counts: Map<String, Value>,
    mean: Option<f64>,
    min: Option<i64>,
    max: Option<i64>,
    note: Option<&'static str>,
}

#[derive(Serialize)]
struct Row {
    time: String,
    name: String,
    email: String,
    answers: Map<String, Value>,
}

async fn run(call: Call, Parameters { event_id, survey_id }: Parameters) -> Result<SurveyResults> {
    let (event, Results { summary, questions, submissions }) =
        tokio::try_join!(Event::read(call.client(), event_id), Results::read(call.client(), event_id, survey_id))?;
    let tallies = questions.into_iter().map(|question| Tally::new(question, &submissions)).collect();
    let row = |Submission { time, name, email, answers }| Row { time, name, email, answers };
    let submissions = submissions.into_iter().map(row).collect();
    Ok(SurveyResults { event_id, timezone: event.zone, survey: summary.into(), tallies, submissions })
}

impl Tally {
    fn new(question: Question, submissions: &[Submission]) -> Self {
        let key = question.number.to_string();
        let answers: Vec<_> = submissions.iter().filter_map(|submission| submission.answers.get(&key)).collect();
        let mut counts = Map::new();
        if question.kind == QuestionType::YesNo || question.kind.has_choices() {
            counts.extend(question.choices.iter().map(|choice| (choice.caption.clone(), 0.into())));
            let chosen = answers.iter().flat_map(|it| it.as_array().map_or(std::slice::from_ref(*it), Vec::as_slice));
            for choice in chosen.filter_map(Value::as_str) {
                let count = counts.entry(choice).or_insert(0.into());
                *count = (count.as_u64().unwrap_or_default() + 1).into();
            }
        }
        let numbers = || answers.iter().filter_map(|answer| answer.as_i64());
        Self {
            number: question.number,
            answered: answers.len(),
            counts,
            mean: mean(answers.iter().filter_map(|answer| answer.as_f64())),
            min: numbers().min(),
            max: numbers().max(),
            note: Results::is_ambiguous(&question)
                .then_some("One choice reads like several others together, and was counted in their place."),
            title: question.title,
        }
    }
}
