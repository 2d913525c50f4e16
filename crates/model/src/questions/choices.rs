//! Choosing by caption.

use super::{Answer, Choice, Question, within};
use crate::text::pick;
use crate::{Cause, Error, Result};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ChosenOption {
    pub id: String,
    pub guests: u64,
}

impl Question {
    /// From `Dinner` or `Dinner (+1)`.
    pub(super) fn choose(&self, text: &str) -> Result<ChosenOption> {
        let (choice, guests) = self.choice_and_guests(text)?;
        let guests = within(guests, (None, Some(choice.most_guests)), "the number of guests")?;
        Ok(ChosenOption { id: choice.id.clone(), guests })
    }

    pub(super) fn choose_several(&self, answer: &Answer) -> Result<Vec<ChosenOption>> {
        let joined = answer.words().map(|text| self.captions_in(text)).transpose()?.unwrap_or_default();
        let captions = joined.iter().map(String::as_str).chain(answer.captions());
        let given = captions.map(|caption| self.choose(caption)).collect::<Result<Vec<_>>>()?;
        let last_given = |choice: &Choice| given.iter().rfind(|chosen| chosen.id == choice.id).cloned();
        let chosen: Vec<_> = self.choices.iter().filter_map(last_given).collect();
        within(chosen.len() as i64, (self.min, self.max), "the number of choices").map(|_| chosen)
    }

    fn choice_and_guests(&self, text: &str) -> Result<(&Choice, u64)> {
        let named = |text| {
            let by_id = |error| self.choices.iter().find(|choice| choice.id == text).ok_or(error);
            pick(&self.choices, text, |choice| vec![&choice.caption]).or_else(by_id)
        };
        let suffixed = text.strip_suffix(')').and_then(|text| text.rsplit_once("(+"));
        match (named(text), suffixed.and_then(|(caption, guests)| Some((caption, guests.parse().ok()?)))) {
            (Err(_), Some((caption, guests))) => Ok((named(caption.trim())?, guests)),
            (whole, _) => Ok((whole?, 0)),
        }
    }

    /// Takes apart `Lunch; Tea; no cake`, where a caption may have the separator in it.
    fn captions_in(&self, text: &str) -> Result<Vec<String>> {
        if self.choice_and_guests(text).is_ok() {
            return Ok(vec![text.to_owned()]);
        }
        let separator = if text.contains(';') { ";" } else { "," };
        let parts: Vec<_> = text.split(separator).collect();
        let lengths = || self.choices.iter().map(|choice| choice.caption.split(separator).count());
        within(parts.len(), (None, Some(2 * lengths().sum::<usize>())), "the number of choices")?;
        let (longest, mut furthest) = (lengths().max().unwrap_or(1), 0);
        // For each count of parts, the ways to read that many. Two are enough to refuse.
        let mut readings: Vec<Vec<Vec<String>>> = vec![vec![Vec::new()]];
        for end in 1..=parts.len() {
            let mut ending_here = Vec::new();
            for (start, earlier) in readings.iter().enumerate().skip(end.saturating_sub(longest)) {
                let caption = parts.get(start..end).unwrap_or_default().join(separator).trim().to_owned();
                if self.choice_and_guests(&caption).is_ok() {
                    ending_here.extend(earlier.iter().map(|before| [before.clone(), vec![caption.clone()]].concat()));
                }
            }
            ending_here.truncate(2);
            furthest = if ending_here.is_empty() { furthest } else { end };
            readings.push(ending_here);
        }
        match readings.pop().unwrap_or_default().as_slice() {
            [only] => Ok(only.clone()),
            [one, other, ..] => Err(Error::invalid_input(format!("{text:?} could mean {one:?} or {other:?}."))
                .because(Cause::AmbiguousChoices)),
            // The first of these is no choice, and will be refused by name.
            [] => Ok(parts.iter().skip(furthest).map(|part| part.trim().to_owned()).collect()),
        }
    }
}
