//! The reviews and comments on an abstract's page.

use indico_model::ids::TrackId;
use indico_model::time::Zone;
use scraper::ElementRef;

use super::markup::{by_class, first, linked_abstract, markdown, text, time_in, tracks_in, typed};
use crate::html::{numbers_after, select, text_of};
use crate::questions::by_title;
use crate::reviewing::{Comment, Proposed, Review, Visibility};

const REVIEWS: &str = ".i-timeline > [id^=proposal-review-]";
const ACTIONS: &[(&str, &str)] = &[
    ("success", "accept"),
    ("error", "reject"),
    ("warning", "change_tracks"),
    ("strong", "mark_as_duplicate"),
    ("visited", "merge"),
];
const VISIBILITIES: &[(&str, Visibility)] = &[
    ("judges", Visibility::Judges),
    ("conveners", Visibility::Conveners),
    ("reviewers", Visibility::Reviewers),
    ("users", Visibility::Users),
];

#[derive(Debug, Clone, Copy)]
pub(super) struct ReviewSlot {
    pub track: TrackId,
    /// The caller's review there, if they have written it.
    pub review: Option<u32>,
}

pub(super) fn reviews(root: ElementRef, zone: &Zone) -> Option<Vec<Review>> {
    select(root, REVIEWS).into_iter().map(|item| review(item, zone)).collect()
}

pub(super) fn comments(root: ElementRef, zone: &Zone) -> Option<Vec<Comment>> {
    select(root, ".i-timeline > [id^=review-comment-]").into_iter().map(|item| comment(item, zone)).collect()
}

fn review(item: ElementRef, zone: &Zone) -> Option<Review> {
    let answers = select(item, "ul.review-questions > li").into_iter().map(|row| {
        let answer = match first(row, ".score") {
            Some(rating) => text_of(rating).parse::<i64>().ok().into(),
            None => typed(row, ".question-text + div").into(),
        };
        (text(row, ".question-text"), answer)
    });
    let proposal = first(item, ".review-badges")?;
    Some(Review {
        id: numbers_after(item.attr("id")?, "review-").next()?,
        reviewer: text(item, ".i-timeline-item-metadata strong"),
        time: zone.local(time_in(item)?),
        reviewed_for: tracks_in(item, ".i-timeline-item-metadata").pop()?,
        action: by_class(first(proposal, ".underline"), ACTIONS)?.to_owned(),
        details: Proposed {
            proposed_type: text(proposal, "strong"),
            proposed_tracks: tracks_in(item, ".i-box-content"),
            other_abstract_id: linked_abstract(proposal),
        },
        score: text(proposal, ".highlight").parse().ok(),
        answers: by_title(answers),
        comment: markdown(first(item, ".markdown-text")),
    })
}

fn comment(item: ElementRef, zone: &Zone) -> Option<Comment> {
    Some(Comment {
        id: numbers_after(item.attr("id")?, "comment-").next()?,
        is_editable: first(item, ".js-edit-comment").is_some(),
        author: text(item, ".i-box-header strong"),
        time: zone.local(time_in(item)?),
        visibility: by_class(first(item, ".review-comment-visibility"), VISIBILITIES)
            .unwrap_or(Visibility::Contributors),
        text: markdown(first(item, ".markdown-text")),
    })
}

pub(super) fn review_slots(root: ElementRef) -> Vec<ReviewSlot> {
    let offered = select(root, "#review-timeline-input [data-href]").into_iter().filter_map(|button| {
        Some(ReviewSlot { track: numbers_after(button.attr("data-href")?, "/review/track/").next()?, review: None })
    });
    let written = select(root, REVIEWS).into_iter().filter_map(|item| {
        let review = numbers_after(first(item, ".js-edit-review")?.attr("data-href")?, "/reviews/").next();
        let track = numbers_after(first(item, ".review-group a")?.attr("href")?, "/reviewing/").next()?;
        Some(ReviewSlot { track, review })
    });
    offered.chain(written).collect()
}
