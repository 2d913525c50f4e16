//! A survey's answers. They come from the Excel export, as the CSV one drops minus signs and line breaks.

use calamine::Data;
use indico_model::ids::{EventId, SurveyId};
use indico_model::questions::{Choice, Question, QuestionType};
use indico_model::{Code, Error, Result};
use serde_json::{Map, Value};

use super::SurveySummary;
use super::list::{MANAGED, find};
use super::questionnaire::{self, PREVIEW};
use crate::html::{select, text_of};
use crate::http::{Client, Reply, Route, Verb};
use crate::questions::{self, in_english};

const PATH: &str = "event/{event}/manage/surveys/{survey}/submissions.xlsx";
const EXPORT: Route = Route::get(PATH);
const OLD_EXPORT: Route = Route::new(Verb::ReadByPost, PATH);
pub const RESULTS: Route = Route::group(&[EXPORT, OLD_EXPORT, PREVIEW, MANAGED, questionnaire::EXPORT]);

/// Between the choices of one answer. A choice may contain it too.
const SEPARATOR: &str = "; ";

pub struct Results {
    pub summary: SurveySummary,
    pub questions: Vec<Question>,
    /// Oldest first.
    pub submissions: Vec<Submission>,
}

pub struct Submission {
    /// Local to the event.
    pub time: String,
    pub name: String,
    pub email: String,
    /// By the question's number: a number, a text, or a list of captions.
    pub answers: Map<String, Value>,
}

impl Results {
    pub async fn read(client: &Client, event: EventId, survey: SurveyId) -> Result<Self> {
        let (summary, questions, rows) = tokio::join!(
            find(client, event, survey),
            questionnaire::read(client, event, survey),
            rows(client, event, survey)
        );
        let (summary, (questions, _), rows) = (summary?, questions?, rows?);
        let submissions = rows.iter().skip(1).map(|row| Submission::new(row, &questions)).collect::<Option<Vec<_>>>();
        let mut submissions = submissions
            .ok_or_else(|| Error::conflict("The survey's questions changed while it was read. Try again."))?;
        untranslate(client, event, survey, &questions, &mut submissions).await?;
        submissions.sort_by(|a, b| a.time.cmp(&b.time));
        Ok(Self { summary, questions, submissions })
    }

    /// Without those who left it blank.
    pub(super) fn answers_to(&self, question: &Question) -> impl Iterator<Item = &Value> + use<'_> {
        let key = question.number.to_string();
        self.submissions
            .iter()
            .filter_map(move |submission| submission.answers.get(&key))
            .filter(|answer| *answer != "")
    }

    /// Whether the export cannot tell one of this question's choices from several others together.
    pub fn is_ambiguous(question: &Question) -> bool {
        let is_made_of_others = |choice: &Choice| {
            let others: Vec<_> = question.choices.iter().filter(|it| it.caption != choice.caption).cloned().collect();
            split(&choice.caption, &others).iter().all(|part| others.iter().any(|other| other.caption == *part))
        };
        question.kind == QuestionType::MultipleChoice && question.choices.iter().any(is_made_of_others)
    }
}

async fn rows(client: &Client, event: EventId, survey: SurveyId) -> Result<Vec<Vec<Data>>> {
    // Indico redirects when there are no answers.
    let read = |reply: &Reply| if reply.redirect.is_some() { Ok(Vec::new()) } else { crate::workbook::rows(reply) };
    let fetch = |route: Route| client.read(route.at(&[&event, &survey])).expect_redirect().parse(read);
    match fetch(EXPORT).await {
        Err(error) if error.code == Code::Unsupported => fetch(OLD_EXPORT).await,
        other => other,
    }
}

/// The export has yes and no in the site's language. The preview of the questions shows which is which.
async fn untranslate(
    client: &Client,
    event: EventId,
    survey: SurveyId,
    questions: &[Question],
    submissions: &mut [Submission],
) -> Result<()> {
    let keys: Vec<_> =
        questions.iter().filter(|it| it.kind == QuestionType::YesNo).map(|it| it.number.to_string()).collect();
    let answers = submissions.iter_mut().flat_map(|submission| &mut submission.answers);
    let answers: Vec<_> = answers.filter(|(key, _)| keys.contains(key)).map(|(_, answer)| answer).collect();
    if answers.iter().all(|answer| **answer == "Yes" || **answer == "No") {
        return Ok(());
    }
    let page = client.read(PREVIEW.at(&[&event, &survey])).document().await?;
    let label = |value| {
        let id = select(page.root_element(), &format!("[name^=question_][type=radio][value='{value}']"))
            .pop()?
            .attr("id")?;
        select(page.root_element(), "label").into_iter().find(|label| label.attr("for") == Some(id)).map(text_of)
    };
    let yes_and_no = [1, 0].map(|value| label(value).unwrap_or_default());
    for answer in answers {
        if let Some(english) = answer.as_str().and_then(|shown| in_english(shown, &yes_and_no)) {
            *answer = english.into();
        }
    }
    Ok(())
}

impl Submission {
    fn new(row: &[Data], questions: &[Question]) -> Option<Self> {
        let [name, email, time, cells @ ..] = row else { return None };
        let answers = questions.iter().zip(cells).filter(|(_, cell)| **cell != Data::Empty);
        (cells.len() == questions.len()).then(|| Self {
            time: time_in(time),
            name: name.to_string(),
            email: email.to_string(),
            answers: answers.map(|(question, cell)| (question.number.to_string(), answer(question, cell))).collect(),
        })
    }
}

fn time_in(cell: &Data) -> String {
    if let Data::DateTime(time) = cell {
        let (year, month, day, hour, minute, ..) = time.to_ymd_hms_milli();
        return format!("{year}-{month:02}-{day:02}T{hour:02}:{minute:02}");
    }
    // Older releases write text. In another form than the British, which is the default, it is passed on as it is.
    let text = cell.to_string();
    let time = jiff::civil::DateTime::strptime("%d %b %Y, %H:%M", &text);
    time.map_or(text, |time| indico_model::time::LocalTime(time).to_string())
}

fn answer(question: &Question, cell: &Data) -> Value {
    let text = cell.to_string();
    match question.kind {
        QuestionType::Number => text.parse::<i64>().map_or_else(|_| text.into(), Value::from),
        QuestionType::MultipleChoice => split(&text, &question.choices).into(),
        _ => text.replace("\r\n", "\n").into(),
    }
}

fn split<'a>(joined: &'a str, choices: &[Choice]) -> Vec<&'a str> {
    questions::split(joined, SEPARATOR, |part| choices.iter().any(|choice| choice.caption == part))
}
