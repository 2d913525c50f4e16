//! Finding a phrase in the slides of a weekly meeting.

use serde_json::{Value, json};
use tempfile::TempDir;

use super::same;
use crate::Result;
use crate::bench::Target::*;
use crate::bench::{Job, Trial};

/// Each ends one deck a year.
const FIRST: &str = "97.3 %";
const SECOND: &str = "zeppelin";
const DECKS_A_YEAR: usize = 260;

pub fn jobs() -> Vec<Job> {
    vec![
        Job::new("A phrase in a year's slides, first search", |trial| first_search(trial, 1))
            .peer("pdftotext", |trial| download_and_grep(trial, FIRST))
            .targets(&[Calls(1), SpeedUp(2.0)]),
        Job::new("A phrase in a year's slides, next search", |trial| next_search(trial, 1))
            .peer("pdftotext", |trial| download_and_grep(trial, SECOND))
            .targets(&[Calls(1), SpeedUp(20.0)]),
        Job::new("The next search in a year's slides, beside listing them", |trial| next_search(trial, 1))
            .beside("listing", |trial| same("decks", addresses(trial)?.len(), DECKS_A_YEAR))
            .targets(&[SpeedUp(0.83)]),
        Job::new("A phrase in ten years' slides, first search", |trial| first_search(trial, 10))
            .once()
            .targets(&[Mebibytes(200)]),
        Job::new("A phrase in ten years' slides, next search", |trial| next_search(trial, 10))
            .once()
            .targets(&[Mebibytes(200)]),
        Job::new("What is new in ten years' slides", what_is_new).once(),
    ]
}

fn category(trial: &Trial, years: usize) -> Value {
    let last_words = json!({format!("The efficiency is {FIRST}."): 9, format!("The {SECOND} has landed."): 30});
    trial.shared_fixture("meetings_with_decks", json!({"weeks": 52 * years, "last_words": last_words}))["category_id"]
        .clone()
}

fn search(trial: &mut Trial, years: usize, query: &str) -> Result {
    let question = json!({"category_id": category(trial, years), "query": query, "inside_files": true});
    let pages = trial.list("search", "results", question)?.into_iter().map(|hit| hit["page"].clone());
    same("pages", pages.collect(), vec![json!(40); years])
}

/// Nothing is in the cache for as long as the folder is kept.
fn with_empty_cache(trial: &mut Trial) -> Result<TempDir> {
    let folder = TempDir::new()?;
    trial.as_reader();
    trial.data_dir = folder.path().to_string_lossy().into();
    Ok(folder)
}

fn downloads(trial: &Trial) -> usize {
    trial.requests().iter().filter(|request| request.path.contains("/attachments/")).count()
}

fn first_search(trial: &mut Trial, years: usize) -> Result {
    let _cache = with_empty_cache(trial)?;
    search(trial, years, FIRST)
}

fn next_search(trial: &mut Trial, years: usize) -> Result {
    // The cache of the benchmark's usual data folder is filled once, and serves all rounds.
    trial.as_reader();
    search(trial, years, FIRST)?;
    trial.start_over();
    search(trial, years, SECOND)?;
    same("downloads", downloads(trial), 0)
}

fn what_is_new(trial: &mut Trial) -> Result {
    trial.as_reader();
    let question = json!({"category_id": category(trial, 10), "changed_since": "+2d"});
    same("new files", trial.list("search", "results", question)?.len(), 0)
}

fn addresses(trial: &mut Trial) -> Result<Vec<String>> {
    trial.as_reader();
    let listing =
        trial.plain(&format!("/export/categ/{}.json?detail=contributions&nc=yes", category(trial, 1)), None)?;
    let within = |all: Vec<&'_ Value>, key: &str| -> Vec<Value> {
        all.into_iter().filter_map(|item| item[key].as_array()).flatten().cloned().collect()
    };
    let keys = ["results", "contributions", "folders", "attachments"];
    let files = keys.iter().fold(vec![listing], |all, key| within(all.iter().collect(), key));
    Ok(files.iter().filter_map(|file| file["download_url"].as_str().map(str::to_owned)).collect())
}

/// Looking through the text is not timed.
fn download_and_grep(trial: &mut Trial, phrase: &str) -> Result {
    let mut decks = 0;
    for address in addresses(trial)? {
        let file = trial.download(&address)?;
        decks += usize::from(String::from_utf8(trial.poppler("pdftotext", &[], file.path())?)?.contains(phrase));
    }
    same("decks", decks, 1)
}
