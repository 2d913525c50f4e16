//! Which question an answer is for.

use std::collections::HashSet;

use super::{Answer, Question};
use crate::text::{comma_list, fold};
use crate::{Cause, Error, Result};

/// Tells equal titles apart, in whatever case they are: the later ones become `Remarks (2)`.
pub fn number_repeats<'a>(titles: impl IntoIterator<Item = &'a mut String>) {
    let mut taken = HashSet::new();
    for title in titles {
        let (bare, mut count) = (title.clone(), 1);
        while !taken.insert(fold(title)) {
            count += 1;
            *title = format!("{bare} ({count})");
        }
    }
}

/// Each answer with its question, which it names by title or by number.
pub fn pair_with_questions<'q, 'a>(
    questions: &'q [Question],
    answers: &'a [Answer],
) -> Result<Vec<(&'q Question, &'a Answer)>> {
    let mut pairs: Vec<(&Question, _)> = Vec::new();
    for answer in answers {
        let question = named(questions, answer.question.trim(), answers)?;
        if pairs.iter().any(|(earlier, _)| earlier.number == question.number) {
            return Err(Error::invalid_input("it is answered twice.").about(&question.title));
        }
        pairs.push((question, answer));
    }
    Ok(pairs)
}

pub(super) fn named<'q>(questions: &'q [Question], name: &str, answers: &[Answer]) -> Result<&'q Question> {
    let mut meant = titled(questions, name);
    // Beside `Remarks (2)`, `Remarks` is the first, as in a result.
    if meant.len() > 1 && answers.iter().any(|other| fold(&other.question) == fold(&format!("{name} (2)"))) {
        meant.truncate(1);
    }
    let number = name.strip_prefix('#').unwrap_or(name).parse().ok();
    if meant.iter().all(|question| Some(question.number) != number) {
        meant.extend(questions.iter().find(|question| Some(question.number) == number));
    }
    let all = |questions: Vec<&Question>| {
        comma_list(questions.iter().map(|question| format!("#{} {:?}", question.number, question.title)), 40)
    };
    match meant.as_slice() {
        [only] => Ok(only),
        [] => Err(Error::invalid_input(format!(
            "There is no question {name:?}. The questions are: {}.",
            all(questions.iter().collect())
        ))),
        _ => {
            Err(Error::invalid_input(format!("{name:?} could be any of {}.", all(meant)))
                .because(Cause::AmbiguousQuestion))
        }
    }
}

/// Those that `name` fits most closely.
fn titled<'q>(questions: &'q [Question], name: &str) -> Vec<&'q Question> {
    let (folded, mut numbered) = (fold(name), questions.iter().map(|it| it.title.clone()).collect::<Vec<_>>());
    number_repeats(&mut numbered);
    let closeness = |(question, numbered): (&'q Question, &String)| {
        let fits = [
            question.field == name,
            question.title == name,
            fold(&question.title) == folded,
            fold(numbered) == folded,
            question.other_names.iter().any(|other| fold(other) == folded),
        ];
        Some((fits.iter().position(|fits| *fits)?, question))
    };
    let fitting: Vec<_> = questions.iter().zip(&numbered).filter_map(closeness).collect();
    let closest = fitting.iter().map(|(rank, _)| *rank).min();
    fitting.into_iter().filter(|(rank, _)| Some(*rank) == closest).map(|(_, question)| question).collect()
}
