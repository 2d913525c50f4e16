//! Reading the questions of a form, and entering the answers as Indico takes them.

use indico_model::Result;
use indico_model::questions::{Answer, AnswerValue, Choice, Question, QuestionType, pair_with_questions, unanswered};
use indico_model::text::Format;
use scraper::{ElementRef, Html};
use serde_json::{Map, Value, json};

use super::by_title;
use crate::form::{self, Fields};
use crate::html::{has, select, text_at};

/// The questions of a form: its fields whose names contain `marker` and then an id.
pub(crate) fn in_form(page: &Html, form: &Fields, marker: &str) -> Vec<Question> {
    let groups = select(page.root_element(), &format!(".form-group[id*='{marker}']"));
    groups.into_iter().zip(1..).filter_map(|(group, number)| in_group(group, form, marker, number)).collect()
}

fn in_group(group: ElementRef, form: &Fields, marker: &str, number: usize) -> Option<Question> {
    let field = format!("{marker}{}", group.attr("id")?.rsplit_once(marker)?.1);
    let around = |css| group.ancestors().filter_map(ElementRef::wrap).find(|outer| is_a(*outer, css));
    // A review has the title beside the field's group, and a survey has it inside.
    let row = around("question-row").unwrap_or(group);
    let required = has(row, "i.required, i.question-required");
    let title = match text_at(row, ".question-text") {
        beside if beside.is_empty() => text_at(row, ".form-label label"),
        beside => beside.strip_suffix(" *").filter(|_| required).unwrap_or(&beside).to_owned(),
    };
    let choice = |it: &form::Choice| Choice { id: it.value.clone(), caption: it.label.clone(), most_guests: 0 };
    let choices: Vec<_> = offered(form.field(&field)?).map(choice).collect();
    let below = || select(row, ".form-field-description").pop().map(|it| Format::Html.read(&it.inner_html()));
    let question = Question {
        number,
        title,
        description: row.attr("title").map(str::to_owned).or_else(below).unwrap_or_default(),
        section: around("fieldset").map(|section| text_at(section, "legend")).unwrap_or_default(),
        required,
        field,
        ..Question::default()
    };
    Some(if let Some(input) = select(group, "input[type=number]").pop() {
        let bound = |name| input.attr(name)?.parse().ok();
        Question { kind: QuestionType::Number, min: bound("min"), max: bound("max"), ..question }
    } else if has(group, ".rating-scale") {
        let scale = || choices.iter().filter_map(|choice| choice.id.parse::<i64>().ok());
        Question { kind: QuestionType::Number, min: scale().min(), max: scale().max(), ..question }
    } else if choices.iter().map(|choice| &choice.id).eq(["1", "0"]) {
        Question { kind: QuestionType::YesNo, ..question }
    } else if choices.is_empty() {
        question
    } else if has(group, "input[type=checkbox]") {
        Question { kind: QuestionType::MultipleChoice, choices, ..question }
    } else {
        Question { kind: QuestionType::SingleChoice, choices, ..question }
    })
}

fn offered(field: &form::Field) -> impl Iterator<Item = &form::Choice> {
    field.choices.iter().filter(|choice| !choice.value.is_empty())
}

fn is_a(element: ElementRef, tag_or_class: &str) -> bool {
    element.value().name() == tag_or_class || element.value().classes().any(|class| class == tag_or_class)
}

/// The form's words for yes and no, if those are the answers to this question.
pub(crate) fn yes_and_no(form: &Fields, question: &Question) -> Vec<String> {
    let field = form.field(&question.field).filter(|_| question.kind == QuestionType::YesNo);
    field.into_iter().flat_map(offered).map(|choice| choice.label.clone()).collect()
}

/// Checked answers by field, with null for a blank one. A required question may be left out only if it `is_answered`.
pub(crate) fn check<'a>(
    questions: &'a [Question],
    answers: &[Answer],
    is_answered: impl Fn(&str) -> bool,
) -> Result<Vec<(&'a str, Value)>> {
    let mut checked = Vec::new();
    for (question, answer) in pair_with_questions(questions, answers)? {
        let value = match question.read(answer).map_err(|error| error.about(&question.title))? {
            AnswerValue::Blank => Value::Null,
            AnswerValue::Text(text) => json!(text),
            AnswerValue::Number(number) => json!(number),
            AnswerValue::Date(time) => json!(time),
            AnswerValue::YesNo(is_yes) => json!(is_yes),
            AnswerValue::Choices(chosen) => chosen.into_iter().map(|chosen| chosen.id).collect(),
        };
        checked.push((question.field.as_str(), value));
    }
    let is_open = |question: &&Question| match checked.iter().find(|(field, _)| *field == question.field) {
        Some((_, value)) => value.is_null(),
        None => !is_answered(&question.field),
    };
    unanswered(questions.iter().filter(|question| question.required).filter(is_open))?;
    Ok(checked)
}

/// Checks answers and enters them into the form that asks the questions.
pub(crate) fn fill(form: &mut Fields, questions: &[Question], answers: &[Answer]) -> Result<()> {
    for (field, value) in check(questions, answers, |field| !form.text(field).is_empty())? {
        let values = match value {
            // A group of buttons or boxes is emptied by leaving it out, and a text by sending it blank.
            Value::Null if form.field(field).is_some_and(|field| !field.choices.is_empty()) => Vec::new(),
            Value::Null => vec![String::new()],
            Value::Bool(yes) => vec![u8::from(yes).to_string()],
            Value::Array(values) => values.iter().filter_map(Value::as_str).map(str::to_owned).collect(),
            Value::String(text) => vec![text],
            number => vec![number.to_string()],
        };
        form.set_all(field, values)?;
    }
    Ok(())
}

/// The answers that a form holds, by title and as results show them. A blank one is left out.
pub(crate) fn answers_in(form: &Fields, questions: &[Question]) -> Map<String, Value> {
    let shown = |question: &Question| {
        let (text, values) = (form.text(&question.field), form.values(&question.field));
        let mut chosen = question.choices.iter().filter(|choice| values.contains(&choice.id));
        match question.kind {
            _ if text.is_empty() => Value::Null,
            QuestionType::Number => text.parse::<i64>().map_or_else(|_| json!(text), Value::from),
            QuestionType::YesNo | QuestionType::Checkbox => json!(if text == "0" { "No" } else { "Yes" }),
            QuestionType::SingleChoice => json!(chosen.next()),
            QuestionType::MultipleChoice => json!(chosen.collect::<Vec<_>>()),
            QuestionType::Text | QuestionType::Textarea | QuestionType::Date => json!(text.replace("\r\n", "\n")),
        }
    };
    let mut answers = by_title(questions.iter().map(|question| (question.title.clone(), shown(question))));
    answers.retain(|_, answer| !answer.is_null());
    answers
}
