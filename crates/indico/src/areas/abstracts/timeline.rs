//! The reviews and comments on an abstract's page.

use indico_model::reviewing::CommentVisibility;
use scraper::ElementRef;

use super::markup::{by_class, linked_abstract, markdown, time_in, tracks_in, typed_text};
use super::read::ReviewSlot;
use crate::html::{first, has, numbers_after, select, text_at, text_of};
use crate::questions::by_title;
use crate::reviewing::{Comment, ProposalDetails, Review};

const REVIEWS: &str = ".i-timeline > [id^=proposal-review-]";
const ACTIONS: &[(&str, &str)] = &[
    ("success", "accept"),
    ("error", "reject"),
    ("warning", "change_tracks"),
    ("strong", "mark_as_duplicate"),
    ("visited", "merge"),
];
const VISIBILITIES: &[(&str, CommentVisibility)] = &[
    ("judges", CommentVisibility::Judges),
    ("conveners", CommentVisibility::Conveners),
    ("reviewers", CommentVisibility::Reviewers),
    ("users", CommentVisibility::Users),
];

pub(super) fn reviews(root: ElementRef) -> Option<Vec<Review>> {
    select(root, REVIEWS).into_iter().map(review).collect()
}

pub(super) fn comments(root: ElementRef) -> Option<Vec<Comment>> {
    select(root, ".i-timeline > [id^=review-comment-]").into_iter().map(comment).collect()
}

fn review(item: ElementRef) -> Option<Review> {
    let answers = select(item, "ul.review-questions > li").into_iter().map(|row| {
        let answer = match first(row, ".score") {
            Some(rating) => text_of(rating).parse::<i64>().ok().into(),
            None => typed_text(row, ".question-text + div").into(),
        };
        (text_at(row, ".question-text"), answer)
    });
    let proposal = first(item, ".review-badges")?;
    Some(Review {
        id: numbers_after(item.attr("id")?, "review-").next()?,
        reviewer: text_at(item, ".i-timeline-item-metadata strong"),
        created: time_in(item)?,
        reviewed_for: tracks_in(item, ".i-timeline-item-metadata").pop()?,
        action: by_class(first(proposal, ".underline"), ACTIONS)?.to_owned(),
        details: ProposalDetails {
            contribution_type: text_at(proposal, "strong"),
            tracks: tracks_in(item, ".i-box-content"),
            other_abstract: linked_abstract(proposal),
        },
        score: text_at(proposal, ".highlight").parse().ok(),
        answers: by_title(answers),
        comment: markdown(first(item, ".markdown-text")),
    })
}

fn comment(item: ElementRef) -> Option<Comment> {
    Some(Comment {
        id: numbers_after(item.attr("id")?, "comment-").next()?,
        is_editable: has(item, ".js-edit-comment"),
        is_edited: has(item, ".review-comment-edited"),
        author: text_at(item, ".i-box-header strong"),
        created: time_in(item)?,
        visibility: by_class(first(item, ".review-comment-visibility"), VISIBILITIES)
            .unwrap_or(CommentVisibility::Contributors),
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
