//! Reading an abstract's page.

use indico_model::ids::AbstractId;
use indico_model::reviewing::AbstractState;
use indico_model::{Error, Result};
use scraper::{ElementRef, Html};

use super::markup::{by_class, linked_abstract, markdown_after, own_text, time_in, tracks_in, typed_text};
use super::{Abstract, Heading, persons, timeline};
use crate::form::Fields;
use crate::html::{first, numbers_after, select, text_at};
use crate::http::Client;
use crate::questions::by_title;

const REVIEWED_FOR: &str = "#abstract-reviewed-for-tracks-box";
const STATES: &[(&str, AbstractState)] = &[
    ("success", AbstractState::Accepted),
    ("error", AbstractState::Rejected),
    ("dashed", AbstractState::Withdrawn),
    ("visited", AbstractState::Merged),
    ("strong", AbstractState::Duplicate),
    ("warning", AbstractState::Invited),
];

pub(super) fn parse(client: &Client, markup: &str, id: AbstractId) -> Result<Abstract> {
    let page = Html::parse_document(markup);
    let parsed = container(page.root_element()).and_then(|root| in_container(client, root, id));
    parsed.ok_or_else(|| Error::unsupported("This Indico's page of an abstract has a layout that we do not know."))
}

/// What holds the heading, the submission and its reviews. Only newer releases give it an id.
fn container(page: ElementRef) -> Option<ElementRef> {
    let around = first(page, ".submission-title")?.ancestors().filter_map(ElementRef::wrap);
    around.into_iter().find(|element| first(*element, ".submission-info").is_some())
}

fn in_container(client: &Client, root: ElementRef, id: AbstractId) -> Option<Abstract> {
    let heading = first(root, ".submission-title h3")?;
    let (summary, info) = (first(root, ".review-summary")?, first(root, ".submission-info")?);
    let (submission, content) = (info.parent().and_then(ElementRef::wrap)?, first(root, ".abstract-content"));
    let state = by_class(first(summary, ".i-tag"), STATES).unwrap_or(AbstractState::Submitted);
    let links = |inside, css| select(inside, css).into_iter().filter_map(|link| link.attr("href"));
    let form = |css| first(root, css).map(|form| Fields::read(&form.html()));
    let fields = select(info, ".field-value").into_iter().map(|field| {
        let label = text_at(field, "label");
        (label.strip_suffix(':').unwrap_or(&label).to_owned(), typed_text(field, ".value:not(.empty)").into())
    });
    let is_judged = !matches!(state, AbstractState::Submitted | AbstractState::Withdrawn | AbstractState::Invited);
    let judgment = select(root, ":scope > .i-timeline:last-of-type > .i-timeline-item").pop().filter(|_| is_judged);
    let verdict = judgment.and_then(|judgment| first(judgment, ".i-box-content"));
    let reviewing = select(root, &format!("{REVIEWED_FOR} .review-group"));
    let track_id = |track| links(track, "a").find_map(|link| numbers_after(link, "/reviewing/").next());
    let public_id = text_at(heading, ".submission-id").trim_start_matches('#').parse().ok()?;
    Some(Abstract {
        heading: Heading { id, public_id, title: own_text(heading) },
        state,
        contribution: links(summary, "a").find_map(|link| numbers_after(link, "/contributions/").next()),
        other_abstract: verdict.and_then(linked_abstract),
        score: text_at(root, ".abstract-comment-badges .i-tag").parse().ok(),
        description: markdown_after(content, ":scope > .abstract-authorship-block"),
        persons: persons::read(content, info),
        submitter: text_at(submission, ".i-box-header strong"),
        submitted: time_in(submission),
        submitted_for: tracks_in(submission, ".submission-info"),
        reviewed_for: tracks_in(root, REVIEWED_FOR),
        accepted_for: tracks_in(root, ".review-summary").pop().filter(|_| state == AbstractState::Accepted),
        contribution_type: if state == AbstractState::Accepted {
            text_at(summary, ".abstract-contribution-type")
        } else {
            submitted_type(info)
        },
        submission_comment: typed_text(info, "div.text-not-important"),
        answers: by_title(fields),
        files: links(info, ".attachment-list a")
            .filter_map(|link| Some(client.site().base().join(link).ok()?.into()))
            .collect(),
        judgment_comment: markdown_after(verdict, ":scope > .titled-rule"),
        reviews: timeline::reviews(root)?,
        comments: timeline::comments(root)?,
        judged: judgment.and_then(time_in),
        reviewed_for_ids: reviewing.into_iter().map(track_id).collect(),
        review_slots: timeline::review_slots(root),
        comment_form: form("form.new-comment"),
        judgment_form: form("#judgment-form"),
        withdrawal_prompt: first(root, "[data-href$='/withdraw']")
            .map(|button| button.attr("data-confirm").unwrap_or_default().to_owned()),
    })
}

/// Of the submission's lines, only the one for its type has nothing but a label and text.
fn submitted_type(info: ElementRef) -> String {
    let mut lines = select(info, ".info-line").into_iter();
    lines.find(|line| first(*line, ".review-group, .author-list").is_none()).map(own_text).unwrap_or_default()
}
