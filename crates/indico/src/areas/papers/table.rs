//! The table of papers that managers and judges have.

use std::collections::HashMap;

use indico_model::ids::{ContributionId, PublicId};
use indico_model::reviewing::PaperState;
use indico_model::text::single_spaced;
use indico_model::{Error, Result};
use scraper::{ElementRef, Html};

use crate::html::{first, has, numbers_after, select, text_of};
use crate::questions::split;

/// What a list tells of a paper, which depends on the caller's role.
#[derive(Debug)]
pub struct PaperSummary {
    pub contribution: ContributionId,
    pub public_id: PublicId,
    pub title: String,
    pub state: Option<PaperState>,
    pub revision: Option<u32>,
    /// Of the latest revision, like `reviews`.
    pub score: Option<f64>,
    pub reviews: Option<usize>,
    /// Whether it waits for the caller's review.
    pub is_review_due: bool,
    pub judges: Vec<String>,
    pub content_reviewers: Vec<String>,
    pub layout_reviewers: Vec<String>,
}

impl PaperSummary {
    pub(super) fn new(contribution: ContributionId, public_id: PublicId, title: &str) -> Self {
        let (state, revision, score, reviews, is_review_due, judges, content_reviewers, layout_reviewers) =
            Default::default();
        let title = title.to_owned();
        Self {
            contribution,
            public_id,
            title,
            state,
            revision,
            score,
            reviews,
            is_review_due,
            judges,
            content_reviewers,
            layout_reviewers,
        }
    }
}

/// `team` has the full names of those who may be assigned. The table shows names as its reader likes them ("DOE, J."),
/// and has them in full only in lower case, for its search.
pub(super) fn read(markup: &str, team: &[String]) -> Result<Vec<PaperSummary>> {
    let page = Html::parse_document(markup);
    let team = team.iter().map(|name| (name.to_lowercase(), name.as_str())).collect();
    let has_column = |class: &str| has(page.root_element(), &format!("th.{class}-column"));
    let columns = ["judge", "content-reviewers", "layout-reviewers"].map(has_column);
    let rows = select(page.root_element(), "tr.contribution-row").into_iter().map(|row| in_row(row, columns, &team));
    let rows = rows.collect::<Option<_>>();
    rows.ok_or_else(|| Error::unsupported("This Indico's list of papers has a layout that we do not know."))
}

fn names(cell: ElementRef, team: &HashMap<String, &str>) -> Vec<String> {
    let searchable = single_spaced(cell.attr("data-searchable").unwrap_or_default());
    let lowered = split(&searchable, ", ", |name| team.contains_key(name)).into_iter();
    let mut names: Vec<_> = lowered.map(|name| team.get(name).copied().unwrap_or(name).to_owned()).collect();
    names.sort();
    names
}

fn in_row(row: ElementRef, columns: [bool; 3], team: &HashMap<String, &str>) -> Option<PaperSummary> {
    let mut cells = select(row, ".person-row-cell").into_iter().map(|cell| names(cell, team));
    let [judges, content_reviewers, layout_reviewers] =
        columns.map(|is_shown| if is_shown { cells.next().unwrap_or_default() } else { Vec::new() });
    // The key that the column is sorted by: `0-submitted-2`.
    let state = match first(row, "td[data-text]:not(.title-column)")?.attr("data-text")?.split('-').nth(1) {
        Some(name) => serde_json::from_value(name.into()).ok()?,
        None => PaperState::Missing,
    };
    let contribution = numbers_after(row.attr("id")?, "contrib-").next()?;
    Some(PaperSummary {
        state: Some(state),
        revision: select(row, ".revision-column").pop().and_then(|cell| text_of(cell).parse().ok()),
        judges,
        content_reviewers,
        layout_reviewers,
        ..PaperSummary::new(contribution, row.attr("data-friendly-id")?.parse().ok()?, row.attr("data-title")?)
    })
}
