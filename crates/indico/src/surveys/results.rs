//! A survey's answers. They come from the Excel export, as the CSV one drops minus signs and line breaks.

use std::io::Cursor;

use calamine::{Data, Reader, Xlsx};
use serde::Serialize;
use serde_json::{Map, Value};

use super::{Listed, MANAGED, find, questionnaire};
use crate::http::{Client, Reply, Route, Verb};
use crate::ids::{EventId, SurveyId};
use crate::questions::{Kind, Question, mean};
use crate::{Code, Error, Result};

const PATH: &str = "event/{event}/manage/surveys/{survey}/submissions.xlsx";
const EXPORT: Route = Route::get(PATH);
const OLD_EXPORT: Route = Route::new(Verb::ReadByPost, PATH);
pub const RESULTS: Route = Route::group(&[EXPORT, OLD_EXPORT, MANAGED, questionnaire::EXPORT]);

/// Between the choices of one answer. A choice may contain it too.
const SEPARATOR: &str = "; ";

#[derive(Debug, Serialize)]
pub struct Results {
    #[serde(flatten)]
    listed: Listed,
    tallies: Vec<Tally>,
    submissions: Vec<Submission>,
}

#[derive(Debug, Serialize)]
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

#[derive(Debug, Serialize)]
struct Submission {
    /// Local to the event.
    time: String,
    name: String,
    email: String,
    /// By the question's number.
    answers: Map<String, Value>,
}

impl Results {
    pub async fn read(client: &Client, event: EventId, survey: SurveyId) -> Result<Self> {
        let (listed, questions, rows) = tokio::join!(
            find(client, event, survey),
            questionnaire::read(client, event, survey),
            rows(client, event, survey)
        );
        let (listed, questions, rows) = (listed?, questions?, rows?);
        let submissions = rows.iter().skip(1).map(|row| Submission::new(row, &questions)).collect::<Option<Vec<_>>>();
        let mut submissions = submissions
            .ok_or_else(|| Error::conflict("The survey's questions changed while it was read. Try again."))?;
        submissions.sort_by(|a, b| a.time.cmp(&b.time));
        let tallies = questions.into_iter().map(|question| Tally::new(question, &submissions)).collect();
        Ok(Self { listed, tallies, submissions })
    }
}

async fn rows(client: &Client, event: EventId, survey: SurveyId) -> Result<Vec<Vec<Data>>> {
    let read = |reply: &Reply| {
        // Indico redirects when there are no answers.
        if reply.redirect.is_some() {
            return Ok(Vec::new());
        }
        let sheet = Xlsx::new(Cursor::new(&reply.body)).ok().and_then(|mut book| book.worksheet_range_at(0)?.ok());
        Ok(sheet.ok_or_else(|| reply.not_from_indico())?.rows().map(<[Data]>::to_vec).collect())
    };
    let fetch = |route: Route| client.read(route.at(&[&event, &survey])).expect_redirect().parse(read);
    match fetch(EXPORT).await {
        Err(error) if error.code == Code::Unsupported => fetch(OLD_EXPORT).await,
        other => other,
    }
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
    time.map_or(text, |time| crate::time::LocalTime(time).to_string())
}

fn answer(question: &Question, cell: &Data) -> Value {
    let text = cell.to_string();
    match question.kind {
        Kind::Number => text.parse::<i64>().map_or_else(|_| text.into(), Value::from),
        Kind::MultipleChoice => split(&text, &question.choices).into(),
        _ => text.replace("\r\n", "\n").into(),
    }
}

fn split<'a>(mut joined: &'a str, choices: &[String]) -> Vec<&'a str> {
    let mut chosen = Vec::new();
    while !joined.is_empty() {
        let ends = joined.match_indices(SEPARATOR).map(|(end, _)| end).chain([joined.len()]);
        let cuts = ends.filter_map(|end| joined.split_at_checked(end));
        let longest = cuts.filter(|(start, _)| choices.iter().any(|choice| choice == start)).last();
        let (choice, rest) = longest.unwrap_or((joined, ""));
        chosen.push(choice);
        joined = rest.strip_prefix(SEPARATOR).unwrap_or(rest);
    }
    chosen
}

impl Tally {
    fn new(question: Question, submissions: &[Submission]) -> Self {
        let key = question.number.to_string();
        let answers: Vec<_> = submissions.iter().filter_map(|submission| submission.answers.get(&key)).collect();
        let mut counts = Map::new();
        if matches!(question.kind, Kind::YesNo | Kind::SingleChoice | Kind::MultipleChoice) {
            counts.extend(question.choices.iter().map(|choice| (choice.clone(), 0.into())));
            let chosen = answers.iter().flat_map(|it| it.as_array().map_or(std::slice::from_ref(*it), Vec::as_slice));
            for choice in chosen.filter_map(Value::as_str) {
                let count = counts.entry(choice).or_insert(0.into());
                *count = (count.as_u64().unwrap_or_default() + 1).into();
            }
        }
        let is_made_of_others = |choice: &String| {
            let others: Vec<_> = question.choices.iter().filter(|other| *other != choice).cloned().collect();
            split(choice, &others).iter().all(|part| others.iter().any(|other| other == part))
        };
        let is_ambiguous = question.kind == Kind::MultipleChoice && question.choices.iter().any(is_made_of_others);
        let numbers = || answers.iter().filter_map(|answer| answer.as_i64());
        Self {
            number: question.number,
            answered: answers.len(),
            counts,
            mean: mean(answers.iter().filter_map(|answer| answer.as_f64())),
            min: numbers().min(),
            max: numbers().max(),
            note: is_ambiguous
                .then_some("One choice reads like several others together, and was counted in their place."),
            title: question.title,
        }
    }
}
