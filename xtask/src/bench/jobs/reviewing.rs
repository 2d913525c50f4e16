//! Ranking a big conference's abstracts and papers, and reading a big survey.

use serde_json::json;

use super::{items, same};
use crate::Result;
use crate::bench::Target::*;
use crate::bench::{Job, Trial};

pub fn jobs() -> Vec<Job> {
    let best_abstracts = |trial: &mut Trial| best_ten(trial, "many_abstracts", "list_abstracts", "abstracts");
    let best_papers = |trial: &mut Trial| best_ten(trial, "many_papers", "list_papers", "papers");
    vec![
        Job::new("Rank 1,000 abstracts", best_abstracts).targets(&[Calls(1), Requests(1), ResultKilobytes(25)]),
        Job::new("Rank 1,000 papers", best_papers).targets(&[Calls(1), Requests(2), ResultKilobytes(25)]),
        Job::new("Tally 2,000 survey answers", tally).targets(&[Calls(1), Requests(4), ResultKilobytes(25)]),
    ]
}

/// In both fixtures, every hundredth has the top score.
fn best_ten(trial: &mut Trial, fixture: &str, tool: &str, list: &'static str) -> Result {
    trial.toolsets = list;
    let event = trial.shared_fixture(fixture, json!({"count": 1000}));
    let page = trial.call(tool, json!({"event_id": event["event_id"], "by_score": true}))?;
    let best = items(&page[list]).take(10).filter_map(|row| row["public_id"].as_u64());
    same("the best", best.collect::<Vec<_>>(), (100..=1000).step_by(100).collect())?;
    same("total", &page["total"], &json!(1000))
}

fn tally(trial: &mut Trial) -> Result {
    trial.toolsets = "surveys";
    let survey = trial.shared_fixture("many_survey_answers", json!({"count": 2000}));
    let page = trial.call("get_survey_results", survey)?;
    same("would come again", &page["tallies"][0]["counts"], &json!({"Yes": 1500, "No": 500}))?;
    same("meals", &page["tallies"][2]["counts"], &json!({"Lunch": 1500, "Dinner": 1000, "Coffee": 500}))
}
