//! Questions that organisers define, in surveys, reviews and abstracts, and checking the answers to them.

use indico_model::text::{Format, comma_list, fold, pick, yes_or_no};
use indico_model::{Error, Result};
use schemars::JsonSchema;
use scraper::{ElementRef, Html};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::form::Fields;
use crate::html::{select, text_of};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    #[default]
    Text,
    // A review's rating is a number within the event's scale.
    #[serde(alias = "rating")]
    Number,
    #[serde(alias = "bool")]
    YesNo,
    SingleChoice,
    #[serde(alias = "multiselect")]
    MultipleChoice,
}

#[derive(Debug, Clone, Default, Serialize)]
pub struct Question {
    /// Its place, from 1, which tells questions of one title apart.
    pub number: usize,
    pub title: String,
    pub description: String,
    pub section: String,
    #[serde(rename = "type")]
    pub kind: Kind,
    pub required: bool,
    pub min: Option<i64>,
    pub max: Option<i64>,
    pub choices: Vec<String>,
    /// Indico's name for the answer, without any prefix of the form.
    #[serde(skip)]
    pub(crate) field: String,
    /// What is sent for each of `choices`.
    #[serde(skip)]
    pub(crate) values: Vec<String>,
    /// The page's words for yes and no, if those are the answers.
    #[serde(skip)]
    pub(crate) yes_and_no: Vec<String>,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
pub struct Answer {
    /// Its title or number.
    question: String,
    /// Text, a whole number, yes or no, or a choice.
    answer: Option<String>,
    /// For a multiple_choice.
    choices: Option<Vec<String>>,
}

impl Question {
    /// The questions of a form: its fields whose names contain `marker` and then an id.
    pub(crate) fn in_form(page: &Html, form: &Fields, marker: &str) -> Vec<Self> {
        let groups = select(page.root_element(), &format!(".form-group[id*='{marker}']"));
        groups.into_iter().zip(1..).filter_map(|(group, number)| Self::in_group(group, form, marker, number)).collect()
    }

    fn in_group(group: ElementRef, form: &Fields, marker: &str, number: usize) -> Option<Self> {
        let field = format!("{marker}{}", group.attr("id")?.rsplit_once(marker)?.1);
        let around = |css| group.ancestors().filter_map(ElementRef::wrap).find(|outer| is_a(*outer, css));
        // A review has the title beside the field's group, and a survey has it inside.
        let row = around("question-row").unwrap_or(group);
        let text = |root, css| select(root, css).first().copied().map(text_of).unwrap_or_default();
        let required = !select(row, "i.required, i.question-required").is_empty();
        let title = match text(row, ".question-text") {
            beside if beside.is_empty() => text(row, ".form-label label"),
            beside => beside.strip_suffix(" *").filter(|_| required).unwrap_or(&beside).to_owned(),
        };
        let offered = form.field(&field)?.choices.iter().filter(|choice| !choice.value.is_empty());
        let (values, choices): (Vec<_>, Vec<_>) = offered.map(|it| (it.value.clone(), it.label.clone())).unzip();
        let below = || select(row, ".form-field-description").pop().map(|it| Format::Html.read(&it.inner_html()));
        let question = Self {
            number,
            title,
            description: row.attr("title").map(str::to_owned).or_else(below).unwrap_or_default(),
            section: around("fieldset").map(|section| text(section, "legend")).unwrap_or_default(),
            required,
            field,
            ..Self::default()
        };
        let has = |css| !select(group, css).is_empty();
        Some(if let Some(input) = select(group, "input[type=number]").pop() {
            let bound = |name| input.attr(name)?.parse().ok();
            Self { kind: Kind::Number, min: bound("min"), max: bound("max"), ..question }
        } else if has(".rating-scale") {
            let scale = || values.iter().filter_map(|value| value.parse::<i64>().ok());
            Self { kind: Kind::Number, min: scale().min(), max: scale().max(), ..question }
        } else if values == ["1", "0"] {
            Self { kind: Kind::YesNo, yes_and_no: choices, ..question }
        } else if values.is_empty() {
            question
        } else {
            let kind = if has("input[type=checkbox]") { Kind::MultipleChoice } else { Kind::SingleChoice };
            Self { kind, choices, values, ..question }
        })
    }

    /// What Indico takes for an answer; null for a blank one.
    fn value_of(&self, answer: &Answer) -> Result<Value> {
        let given = answer.answer.iter().chain(answer.choices.iter().flatten());
        let given: Vec<_> = given.map(|text| text.trim()).filter(|text| !text.is_empty()).collect();
        match (self.kind, given.as_slice()) {
            (_, []) => Ok(Value::Null),
            (Kind::MultipleChoice, _) => {
                let chosen = given.iter().map(|label| self.choice(label)).collect::<Result<Vec<_>>>()?;
                Ok(self.values.iter().filter(|value| chosen.contains(value)).cloned().collect())
            }
            (Kind::SingleChoice, [label]) => Ok(self.choice(label)?.as_str().into()),
            (Kind::Text, [text]) => Ok((*text).into()),
            (Kind::Number, [digits]) => self.whole_number(digits).map(Value::from),
            (Kind::YesNo, [word]) => yes_or_no(word)
                .map(Value::from)
                .ok_or_else(|| Error::invalid_input(format!("{word:?} is neither yes nor no."))),
            _ => Err(Error::invalid_input("it takes one answer only.")),
        }
    }

    fn choice(&self, label: &str) -> Result<&String> {
        let pairs: Vec<_> = self.choices.iter().zip(&self.values).collect();
        pick(&pairs, label, |(label, _)| vec![label]).map(|(_, value)| *value)
    }

    fn whole_number(&self, digits: &str) -> Result<i64> {
        let refuse = |why: String| Err(Error::invalid_input(format!("{digits:?} is {why}.")));
        match (digits.strip_suffix(".0").unwrap_or(digits).parse::<i64>(), self.min, self.max) {
            (Err(_), ..) => refuse("not a whole number".to_owned()),
            (Ok(number), Some(min), _) if number < min => refuse(format!("below the least allowed, {min}")),
            (Ok(number), _, Some(max)) if number > max => refuse(format!("above the most allowed, {max}")),
            (Ok(number), ..) => Ok(number),
        }
    }
}

fn is_a(element: ElementRef, tag_or_class: &str) -> bool {
    element.value().name() == tag_or_class || element.value().classes().any(|class| class == tag_or_class)
}

/// Checked answers, by field. A required question may be left out only if it `is_answered` already.
pub(crate) fn check<'a>(
    questions: &'a [Question],
    answers: &[Answer],
    is_answered: impl Fn(&str) -> bool,
) -> Result<Vec<(&'a str, Value)>> {
    let mut checked: Vec<(&str, Value)> = Vec::new();
    for answer in answers {
        let question = named(questions, &answer.question)?;
        let about = |error: Error| error.about(format_args!("Question {:?}", question.title));
        if checked.iter().any(|(field, _)| *field == question.field) {
            return Err(about(Error::invalid_input("it is answered twice.")));
        }
        checked.push((&question.field, question.value_of(answer).map_err(about)?));
    }
    let is_open = |question: &&Question| match checked.iter().find(|(field, _)| *field == question.field) {
        Some((_, value)) => value.is_null(),
        None => !is_answered(&question.field),
    };
    let open = questions.iter().filter(|question| question.required).filter(is_open);
    match open.map(|question| format!("{:?}", question.title)).collect::<Vec<_>>() {
        open if open.is_empty() => Ok(checked),
        open => Err(Error::invalid_input(format!("answers: these questions need one: {}.", comma_list(open, 30)))),
    }
}

fn named<'a>(questions: &'a [Question], name: &str) -> Result<&'a Question> {
    let (folded, number) = (fold(name), name.trim().parse::<usize>().ok());
    let titled: Vec<_> = questions.iter().filter(|question| fold(&question.title) == folded).collect();
    let all =
        |questions: Vec<&Question>| comma_list(questions.iter().map(|it| format!("{} {:?}", it.number, it.title)), 40);
    match (questions.iter().find(|question| Some(question.number) == number), titled.as_slice()) {
        (Some(question), _) | (None, &[question]) => Ok(question),
        (None, []) => Err(Error::invalid_input(format!(
            "There is no question {name:?}. The questions are: {}.",
            all(questions.iter().collect())
        ))),
        (None, _) => Err(Error::invalid_input(format!("{name:?} could be any of {}. Give its number.", all(titled)))),
    }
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

/// Indico shows a yes or a no in the language of the page, whose form has the same words in this order.
pub(crate) fn in_english(shown: &str, yes_and_no: &[String]) -> Option<&'static str> {
    yes_and_no.iter().zip(["Yes", "No"]).find_map(|(word, english)| (word == shown).then_some(english))
}

/// Things by their question's title. A title that comes again gets a count: `Remarks (2)`.
pub(crate) fn by_title(titled: impl IntoIterator<Item = (String, Value)>) -> Map<String, Value> {
    let mut map = Map::new();
    for (title, value) in titled {
        let mut keys = std::iter::once(title.clone()).chain((2..).map(|count: usize| format!("{title} ({count})")));
        let key = keys.find(|key| !map.contains_key(key)).unwrap_or_default();
        map.insert(key, value);
    }
    map
}

/// Takes apart a list that Indico has joined, whose known items may contain the separator themselves.
pub(crate) fn split<'a>(mut joined: &'a str, separator: &str, is_known: impl Fn(&str) -> bool) -> Vec<&'a str> {
    let mut items = Vec::new();
    while !joined.is_empty() {
        let ends = joined.match_indices(separator).map(|(end, _)| end).chain([joined.len()]);
        let cuts = ends.filter_map(|end| joined.split_at_checked(end));
        let longest = cuts.filter(|(start, _)| is_known(start)).last();
        let (item, rest) = longest.or(joined.split_once(separator)).unwrap_or((joined, ""));
        items.push(item);
        joined = rest.strip_prefix(separator).unwrap_or(rest);
    }
    items
}

/// The mean of ratings or other numeric answers, to two decimals, if there are any.
pub(crate) fn mean(numbers: impl IntoIterator<Item = f64>) -> Option<f64> {
    let (sum, count) = numbers.into_iter().fold((0.0, 0.0), |(sum, count), number| (sum + number, count + 1.0));
    (count > 0.0).then(|| (sum / count * 100.0_f64).round() / 100.0)
}
