//! An abstract as its page shows it to the caller.

use indico_model::ids::{AbstractId, ContributionId, EventId, PublicId, TrackId};
use indico_model::people::StoredPerson;
use indico_model::text::Format;
use indico_model::time::{LocalTime, Timestamp, Zone};
use indico_model::{Code, Error, Result, if_allowed};
use scraper::{ElementRef, Html};
use serde::Serialize;
use serde_json::{Map, Value};

use super::list::{EXPORT_SOME, export_one};
use super::markup::{by_class, first, linked_abstract, markdown_after, own_text, text, time_in, tracks_in, typed};
use super::timeline::{self, ReviewSlot};
use super::{State, authors, missing};
use crate::events::{self, Event, clocks};
use crate::form::Fields;
use crate::html::{numbers_after, select};
use crate::http::{Client, Route};
use crate::questions::by_title;
use crate::reviewing::{Comment, Review};

const FOR_MANAGERS: Route = Route::get("event/{event}/manage/abstracts/{abstract}/");
pub(super) const PAGE: Route = Route::get("event/{event}/abstracts/{abstract}/").also(&[FOR_MANAGERS]);
pub(super) const WITH_ZONE: Route = Route::group(&[PAGE, events::READ, clocks::ASK]);
pub const READ: Route = Route::group(&[WITH_ZONE, EXPORT_SOME]);

const REVIEWED_FOR: &str = "#abstract-reviewed-for-tracks-box";
const STATES: &[(&str, State)] = &[
    ("success", State::Accepted),
    ("error", State::Rejected),
    ("dashed", State::Withdrawn),
    ("visited", State::Merged),
    ("strong", State::Duplicate),
    ("warning", State::Invited),
];

#[derive(Debug, Serialize)]
pub struct Abstract {
    #[serde(skip)]
    pub abstract_id: AbstractId,
    pub public_id: PublicId,
    pub title: String,
    pub state: State,
    /// The contribution that it became.
    pub contribution_id: Option<ContributionId>,
    /// The one that it was merged into, or is a duplicate of.
    pub other_abstract_id: Option<AbstractId>,
    pub score: Option<f64>,
    pub description: String,
    pub persons: Vec<StoredPerson>,
    pub submitter: String,
    pub submitted: Option<LocalTime>,
    pub submitted_for: Vec<String>,
    /// Shown to those who may change it, until it is judged.
    pub reviewed_for: Vec<String>,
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
    #[serde(skip)]
    pub(super) judged: Option<Timestamp>,
    /// One for each of `reviewed_for`. The page has the ids of those that the caller reviews or convenes.
    #[serde(skip)]
    pub(super) reviewed_for_ids: Vec<Option<TrackId>>,
    /// Where the caller may review it now.
    #[serde(skip)]
    pub(super) review_slots: Vec<ReviewSlot>,
    #[serde(skip)]
    pub(super) comment_form: Option<Fields>,
    #[serde(skip)]
    pub(super) judgment_form: Option<Fields>,
}

impl Abstract {
    /// The page, with the text as it was typed and the authors' addresses for those who may export them.
    pub async fn read(client: &Client, event: EventId, id: AbstractId) -> Result<(Self, Zone)> {
        let (page, exported) = tokio::join!(Self::with_zone(client, event, id, None), export_one(client, event, id));
        let (mut page, zone) = page?;
        if let Some((exported, mut answers)) = if_allowed(exported)?.flatten() {
            page.score = exported.score();
            page.description = Format::Markdown.read(&exported.content);
            page.persons = exported.persons;
            for review in &mut page.reviews {
                review.answers = answers.remove(&review.id).unwrap_or(std::mem::take(&mut review.answers));
            }
        }
        Ok((page, zone))
    }

    /// The page and the event's timezone, which its times are in. A caller that is about to write gives `now`.
    pub(super) async fn with_zone(
        client: &Client,
        event: EventId,
        id: AbstractId,
        now: Option<Timestamp>,
    ) -> Result<(Self, Zone)> {
        let (header, markup) = tokio::join!(Event::read(client, event), markup(client, event, id));
        let (zone, markup) = (header?.zone, markup?);
        let shown = markup.split("<time datetime=\"").skip(1).filter_map(|rest| rest.split('"').next()?.parse().ok());
        let instants: Vec<_> = shown.chain(now).collect();
        let zone = clocks::at_instants(client, &zone, instants).await?;
        Ok((Self::in_markup(client, &markup, id, &zone)?, zone))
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
    let read = |route: Route| client.read(route.at(&[&event, &id])).page();
    let markup = match read(PAGE).await {
        // An abstract that someone has only been invited to write has a page in the management area alone.
        Err(denial) if denial.code == Code::Forbidden => if_allowed(read(FOR_MANAGERS).await)?.ok_or(denial),
        markup => markup,
    };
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
    let (submission, content) = (info.parent().and_then(ElementRef::wrap)?, first(root, ".abstract-content"));
    let state = by_class(first(summary, ".i-tag"), STATES).unwrap_or(State::Submitted);
    let links = |inside, css| select(inside, css).into_iter().filter_map(|link| link.attr("href"));
    let form = |css| first(root, css).map(|form| Fields::read(&form.html()));
    let fields = select(info, ".field-value").into_iter().map(|field| {
        let label = text(field, "label");
        (label.strip_suffix(':').unwrap_or(&label).to_owned(), typed(field, ".value:not(.empty)").into())
    });
    let is_judged = !matches!(state, State::Submitted | State::Withdrawn | State::Invited);
    let judgment = select(root, ":scope > .i-timeline:last-of-type > .i-timeline-item").pop().filter(|_| is_judged);
    let verdict = judgment.and_then(|judgment| first(judgment, ".i-box-content"));
    let reviewing = select(root, &format!("{REVIEWED_FOR} .review-group"));
    let track_id = |track| links(track, "a").find_map(|link| numbers_after(link, "/reviewing/").next());
    Some(Abstract {
        abstract_id: id,
        public_id: text(heading, ".submission-id").trim_start_matches('#').parse().ok()?,
        title: own_text(heading),
        state,
        contribution_id: links(summary, "a").find_map(|link| numbers_after(link, "/contributions/").next()),
        other_abstract_id: verdict.and_then(linked_abstract),
        score: text(root, ".abstract-comment-badges .i-tag").parse().ok(),
        description: markdown_after(content, ":scope > .abstract-authorship-block"),
        persons: authors::read(content, info),
        submitter: text(submission, ".i-box-header strong"),
        submitted: time_in(submission).map(|time| zone.local(time)),
        submitted_for: tracks_in(submission, ".submission-info"),
        reviewed_for: tracks_in(root, REVIEWED_FOR),
        accepted_for: tracks_in(root, ".review-summary").pop().filter(|_| state == State::Accepted),
        kind: if state == State::Accepted {
            text(summary, ".abstract-contribution-type")
        } else {
            submitted_type(info)
        },
        submission_comment: typed(info, "div.text-not-important"),
        answers: by_title(fields),
        files: links(info, ".attachment-list a")
            .filter_map(|link| Some(client.site().base().join(link).ok()?.into()))
            .collect(),
        judgment_comment: markdown_after(verdict, ":scope > .titled-rule"),
        reviews: timeline::reviews(root, zone)?,
        comments: timeline::comments(root, zone)?,
        judged: judgment.and_then(time_in),
        reviewed_for_ids: reviewing.into_iter().map(track_id).collect(),
        review_slots: timeline::review_slots(root),
        comment_form: form("form.new-comment"),
        judgment_form: form("#judgment-form"),
    })
}

/// Of the submission's lines, only the one for its type has nothing but a label and text.
fn submitted_type(info: ElementRef) -> String {
    let mut lines = select(info, ".info-line").into_iter();
    lines.find(|line| first(*line, ".review-group, .author-list").is_none()).map(own_text).unwrap_or_default()
}
