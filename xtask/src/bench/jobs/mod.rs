//! The benchmark's rows, one file for each group.

mod agenda;
mod chasing;
mod conference;
mod corrections;
mod enrolling;
mod limits;
mod load;
mod meeting_series;
mod meetings;
mod my_day;
mod organising;
mod pictures;
mod program;
mod registrations;
mod reviewing;
mod saving;
mod sheets;
mod slide_search;
mod slides;
mod talks;

use std::fmt::Debug;

use serde_json::Value;

use super::Job;
use crate::{Result, ensure};

pub fn all() -> impl Iterator<Item = Job> {
    let groups = [
        program::jobs,
        conference::jobs,
        meetings::jobs,
        meeting_series::jobs,
        my_day::jobs,
        slides::jobs,
        slide_search::jobs,
        pictures::jobs,
        saving::jobs,
        talks::jobs,
        agenda::jobs,
        sheets::jobs,
        registrations::jobs,
        chasing::jobs,
        corrections::jobs,
        enrolling::jobs,
        reviewing::jobs,
        organising::jobs,
        load::jobs,
        limits::jobs,
    ];
    groups.into_iter().flat_map(|jobs| jobs())
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn same<T: PartialEq + Debug>(what: &str, found: T, expected: T) -> Result {
    ensure(found == expected, format!("{what}: expected {expected:?}, found {found:?}"))
}

fn mentions(answer: impl ToString, words: &str) -> Result {
    let answer = answer.to_string();
    ensure(answer.contains(words), format!("{words:?} is not in the answer, which begins: {answer:.500}"))
}
