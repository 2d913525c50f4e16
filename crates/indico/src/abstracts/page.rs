//! An abstract as its page shows it to the caller.

use scraper::{ElementRef, Html};
use serde::Serialize;
use serde_json::{Map, Value};

use super::list::{EXPORT_SOME, export_some};
use super::{State, missing};
use crate::events::{self, Event};
use crate::form::Fields;
use crate::html::{numbers_after, select, text_of};
use crate::http::{Client, Route};
use crate::ids::{AbstractId, ContributionId, EventId, PublicId, TrackId};
use crate::people::{AuthorType, ListedPerson};
use crate::reviewing::{Comment, Review, Visibility};
use crate::text::{html_to_markdown, stored_to_markdown};
use crate::time::{LocalTime, Zone};
use crate::{Error, Result, if_allowed};

pub(super) const PAGE: Route = Route::get("event/{event}/abstracts/{abstract}/");
pub(super) const WITH_ZONE: Route = Route::group(&[PAGE, events::READ]);
pub const READ: Route = Route::group(&[WITH_ZONE, EXPORT_SOME]);

// Indico's classes, unlike its words, are the same in every language.
const STATES: &[(&str, State)] = &[
    ("success", State::Accepted),
    ("error", State::Rejected),
    ("dashed", State::Withdrawn),
    ("visited", State::Merged),
    ("strong", State::Duplicate),
    ("warning", State::Invited),
];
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

#[derive(Debug, Serialize)]
pub struct Abstract {
    #[serde(skip)]
    pub abstract_id: AbstractId,
    pub public_id: PublicId,
    pub title: String,
    pub state: State,
    /// The talk that it became.
    pub contribution_id: Option<ContributionId>,
    pub score: Option<f64>,
    pub description: String,
    pub persons: Vec<ListedPerson>,
    pub submitter: String,
    pub submitted: Option<LocalTime>,
    pub submitted_for: Vec<String>,
    pub accepted_for: Option<String>,
    #[serde(rename = "type")]
    pub kind: String,
    pub submission_comment: String,
    /// The event's own fields, by title.
    pub answers: Map<String, Value>,
    pub files: Vec<String>,
    pub judgment_comment: String,
    pub reviews: Vec<Review>,
    pub comments: Vec<Comment>,
    /// Where the caller may review it now.
    #[serde(skip)]
    pub(super) review_slots: Vec<ReviewSlot>,
    #[serde(skip)]
    pub(super) comment_form: Option<Fields>,
    #[serde(skip)]
    pub(super) judgment_form: Option<Fields>,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct ReviewSlot {
    pub track: TrackId,
    /// The caller's review there, if they have written it.
    pub review: Option<u32>,
}

impl Abstract {
    /// The page, with the text as it was typed and the authors' addresses for those who may export them.
    pub async fn read(client: &Client, event: EventId, id: AbstractId) -> Result<(Self, Zone)> {
        let ids = [id];
        let (page, exported) = tokio::join!(Self::with_zone(client, event, id), export_some(client, event, &ids));
        let ((mut page, zone), exported) = (page?, if_allowed(exported)?);
        if let Some(exported) = exported.and_then(|mut found| found.pop()) {
            page.score = exported.score();
            page.description = stored_to_markdown(&exported.content);
            page.persons = exported.persons;
        }
        Ok((page, zone))
    }

    /// The page and the event's timezone, which its times are in.
    pub(super) async fn with_zone(client: &Client, event: EventId, id: AbstractId) -> Result<(Self, Zone)> {
        let (header, markup) = tokio::join!(Event::read(client, event), markup(client, event, id));
        let zone = header?.zone;
        Ok((Self::in_markup(client, &markup?, id, &zone)?, zone))
    }

    pub(super) async fn page(client: &Client, event: EventId, id: AbstractId, zone: &Zone) -> Result<Self> {
        Self::in_markup(client, &markup(client, event, id).await?, id, zone)
    }

    fn in_markup(client: &Client, markup: &str, id: AbstractId, zone: &Zone) -> Result<Self> {
        let page = Html::parse_document(markup);
        let parsed = container(page.root_element()).and_then(|root| parse(client, root, id, zone));
        parsed.ok_or_else(|| Error::unsupported("This Indico's page of an abstract has a layout that we do not know."))
    }

    /// Indico's forms answer the id of any other abstract with "This field is required".
    pub(super) async fn require_readable(client: &Client, event: EventId, other: Option<AbstractId>) -> Result<()> {
        let Some(other) = other else { return Ok(()) };
        markup(client, event, other).await.map(drop).map_err(|error| error.about("other_abstract_id"))
    }

    /// The tracks in which the caller may write or change a review.
    pub fn review_track_ids(&self) -> Vec<TrackId> {
        self.review_slots.iter().map(|slot| slot.track).collect()
    }
}

async fn markup(client: &Client, event: EventId, id: AbstractId) -> Result<String> {
    client.require_token()?;
    let markup = client.read(PAGE.at(&[&event, &id])).page().await;
    markup.map_err(|error| error.or_missing(missing(event, id)))
}

/// What holds the heading, the submission and its reviews. Only newer releases give it an id.
fn container(page: ElementRef) -> Option<ElementRef> {
    let around = first(page, ".submission-title")?.ancestors().filter_map(ElementRef::wrap);
    around.into_iter().find(|element| first(*element, ".submission-info").is_some())
}

fn parse(client: &Client, root: ElementRef, id: AbstractId, zone: &Zone) -> Option<Abstract> {
    let heading = first(root, ".submission-title h3")?;
    let (summary, info) = (first(root, ".review-summary")?, first(root, ".submission-info")?);
    let state = by_class(first(summary, ".i-tag"), STATES).unwrap_or(State::Submitted);
    let tracks = |inside| select(inside, ".review-group [title]").into_iter().filter_map(|track| track.attr("title"));
    let links = |inside, css| select(inside, css).into_iter().filter_map(|link| link.attr("href"));
    let form = |css| first(root, css).map(|form| Fields::read(&form.html()));
    let submission = info.parent().and_then(ElementRef::wrap)?;
    let fields = select(info, ".field-value")
        .into_iter()
        .map(|field| (text(field, "label").trim_end_matches(':').to_owned(), text(field, ".value:not(.empty)").into()));
    let judgment = select(root, ":scope > .i-timeline:last-of-type > .i-timeline-item .i-box-content").pop();
    Some(Abstract {
        abstract_id: id,
        public_id: text(heading, ".submission-id").trim_start_matches('#').parse().ok()?,
        title: own_text(heading),
        state,
        contribution_id: links(summary, "a").find_map(|link| numbers_after(link, "/contributions/").next()),
        score: text(root, ".abstract-comment-badges .i-tag").parse().ok(),
        description: markdown_after(first(root, ".abstract-content"), ".abstract-authorship-block"),
        persons: persons(info),
        submitter: text(submission, ".i-box-header strong"),
        submitted: time_in(submission, zone),
        submitted_for: tracks(info).map(str::to_owned).collect(),
        accepted_for: tracks(summary).next().filter(|_| state == State::Accepted).map(str::to_owned),
        kind: text(summary, ".abstract-contribution-type"),
        submission_comment: text(info, "div.text-not-important"),
        answers: fields.collect(),
        files: links(info, ".attachment-list a")
            .filter_map(|link| Some(client.site().base().join(link).ok()?.into()))
            .collect(),
        judgment_comment: markdown_after(judgment.filter(|_| state != State::Submitted), ":scope > .titled-rule"),
        reviews: select(root, "[id^=proposal-review-]")
            .into_iter()
            .map(|it| review(it, zone))
            .collect::<Option<_>>()?,
        comments: select(root, "[id^=review-comment-]")
            .into_iter()
            .map(|it| comment(it, zone))
            .collect::<Option<_>>()?,
        review_slots: review_slots(root),
        comment_form: form("form.new-comment"),
        judgment_form: form("#judgment-form"),
    })
}

/// The page has a list for each role, and someone may be on two.
fn persons(info: ElementRef) -> Vec<ListedPerson> {
    let mut persons: Vec<ListedPerson> = Vec::new();
    for line in select(info, ".info-line") {
        let role = text(line, "label").to_lowercase();
        for entry in select(line, ".event-user > span") {
            let name = own_text(entry);
            let (first_name, last_name) = name.rsplit_once(' ').unwrap_or(("", &name));
            let affiliation = text(entry, ".affiliation");
            let affiliation = affiliation.strip_prefix('(').and_then(|it| it.strip_suffix(')')).unwrap_or_default();
            let known = persons.iter().position(|person| person.name() == name);
            let mut person = known.map(|position| persons.remove(position)).unwrap_or_else(|| ListedPerson {
                first_name: first_name.to_owned(),
                last_name: last_name.to_owned(),
                affiliation: affiliation.trim().to_owned(),
                speaker: Some(false),
                ..ListedPerson::default()
            });
            match role.trim_end_matches([':', 's']) {
                "speaker" => person.speaker = Some(true),
                "co-author" => person.author_type = AuthorType::Secondary,
                _ => person.author_type = AuthorType::Primary,
            }
            persons.insert(known.unwrap_or(persons.len()), person);
        }
    }
    persons
}

fn review(item: ElementRef, zone: &Zone) -> Option<Review> {
    let answers = select(item, "ul.review-questions > li").into_iter().map(|row| {
        let answer = match first(row, ".score") {
            Some(rating) => text_of(rating).parse::<i64>().ok().into(),
            None => text(row, ".question-text + div").into(),
        };
        (text(row, ".question-text"), answer)
    });
    Some(Review {
        id: numbers_after(item.attr("id")?, "review-").next()?,
        reviewer: text(item, ".i-timeline-item-metadata strong"),
        time: time_in(item, zone)?,
        reviewed_for: first(item, ".review-group [title]")?.attr("title")?.to_owned(),
        action: by_class(first(item, ".review-badges .underline"), ACTIONS)?.to_owned(),
        score: text(item, ".review-badges .highlight").parse().ok(),
        answers: answers.collect(),
        comment: markdown(first(item, ".markdown-text")),
    })
}

fn comment(item: ElementRef, zone: &Zone) -> Option<Comment> {
    Some(Comment {
        id: numbers_after(item.attr("id")?, "comment-").next()?,
        is_editable: first(item, ".js-edit-comment").is_some(),
        author: text(item, ".i-box-header strong"),
        time: time_in(item, zone)?,
        visibility: by_class(first(item, ".review-comment-visibility"), VISIBILITIES)
            .unwrap_or(Visibility::Contributors),
        text: markdown(first(item, ".markdown-text")),
    })
}

fn review_slots(root: ElementRef) -> Vec<ReviewSlot> {
    let offered = select(root, "#review-timeline-input [data-href]").into_iter().filter_map(|button| {
        Some(ReviewSlot { track: numbers_after(button.attr("data-href")?, "/review/track/").next()?, review: None })
    });
    let written = select(root, "[id^=proposal-review-]").into_iter().filter_map(|item| {
        let review = numbers_after(first(item, ".js-edit-review")?.attr("data-href")?, "/reviews/").next();
        let track = numbers_after(first(item, ".review-group a")?.attr("href")?, "/reviewing/").next()?;
        Some(ReviewSlot { track, review })
    });
    offered.chain(written).collect()
}

fn first<'a>(root: ElementRef<'a>, css: &str) -> Option<ElementRef<'a>> {
    select(root, css).first().copied()
}

fn text(root: ElementRef, css: &str) -> String {
    first(root, css).map(text_of).unwrap_or_default()
}

/// Without the text of the elements inside it.
fn own_text(element: ElementRef) -> String {
    let parts = element.children().filter_map(|child| child.value().as_text());
    parts.flat_map(|part| part.split_whitespace()).collect::<Vec<_>>().join(" ")
}

fn by_class<T: Copy>(element: Option<ElementRef>, meanings: &[(&str, T)]) -> Option<T> {
    element?.value().classes().find_map(|class| Some(meanings.iter().find(|(name, _)| *name == class)?.1))
}

fn time_in(item: ElementRef, zone: &Zone) -> Option<LocalTime> {
    Some(zone.local(first(item, "time")?.attr("datetime")?.parse().ok()?))
}

fn markdown(element: Option<ElementRef>) -> String {
    element.map(|element| html_to_markdown(&element.inner_html())).unwrap_or_default()
}

/// What follows the last match of `css` inside an element.
fn markdown_after(element: Option<ElementRef>, css: &str) -> String {
    let rest = element.and_then(|element| select(element, css).pop()).into_iter().flat_map(|mark| mark.next_siblings());
    html_to_markdown(&rest.filter_map(ElementRef::wrap).map(|part| part.html()).collect::<String>())
}
