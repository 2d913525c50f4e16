//! Reviewing an abstract.

use indico_model::ids::{AbstractId, EventId, TrackId};
use indico_model::questions::{Answer, Question, QuestionType};
use indico_model::reviewing::AbstractProposal;
use indico_model::text::{Format, comma_list};
use indico_model::{Cause, Changes, Error, Result};
use scraper::Html;
use serde_json::{Value, json};

use super::choices::{choose_ids, selected_labels};
use super::read::ReviewSlot;
use super::{Abstract, READ, ReviewEdited};
use crate::form::{Fields, Form};
use crate::http::{Client, Right, Route, Writer, confirm};
use crate::reviewing::{FIRST_REVIEW_STAYS, Review, ReviewEdits, ReviewValues};
use crate::{markdown, questions};

// The names of their fields depend on the track.
const NEW_REVIEW: Route = Route::form("event/{event}/abstracts/{abstract}/review/track/{track}", &[]);
const EDIT_REVIEW: Route = Route::form("event/{event}/abstracts/{abstract}/reviews/{review}/edit", &[]);
pub const REVIEW_QUESTIONS: Route = Route::group(&[NEW_REVIEW, EDIT_REVIEW]);
pub const REVIEW: Route = Route::group(&[REVIEW_QUESTIONS, READ]);

/// The caller's review, or what is to change of the one that they wrote.
pub struct ReviewEdit {
    pub action: Option<AbstractProposal>,
    pub answers: Vec<Answer>,
    pub comment: Option<String>,
    /// The one to review it in, if the caller has several.
    pub track: Option<TrackId>,
    pub proposed_tracks: Vec<TrackId>,
    pub other_abstract: Option<AbstractId>,
}

pub struct ReviewUpdate {
    event: EventId,
    id: AbstractId,
    slot: ReviewSlot,
    form: ReviewForm,
    changes: Changes,
    /// A new review has none.
    record: Option<ReviewEdited>,
    /// The review as it is stored, if it exists.
    pub earlier: Option<Review>,
}

pub(super) struct ReviewForm {
    pub form: Form,
    pub questions: Vec<Question>,
    /// For each question, the form's words for yes and no.
    yes_and_no: Vec<Vec<String>>,
}

/// What the caller would be asked in a review; nothing if they cannot write one. The form also tells what the
/// answers in `shown` mean.
pub async fn review_questions(client: &Client, event: EventId, shown: &mut Abstract) -> Result<Vec<Question>> {
    let Some(slot) = shown.review_slots.first() else { return Ok(Vec::new()) };
    let form = ReviewForm::load(client, event, shown.heading.id, *slot).await?;
    shown.reviews.iter_mut().for_each(|review| form.put_in_english(review));
    Ok(form.questions)
}

impl ReviewEdit {
    pub async fn prepare(&self, client: &Client, event: EventId, id: AbstractId) -> Result<ReviewUpdate> {
        let shown = Abstract::read(client, event, id).await?;
        let slot = self.slot(&shown)?;
        let other = Abstract::require_other(client, event, self.other_abstract);
        let (mut form, ()) = tokio::try_join!(ReviewForm::load(client, event, id, slot), other)?;
        let (before, stored) = (form.view(), form.values());
        self.fill(&mut form.form, slot)?;
        questions::fill(&mut form.form, &form.questions, &self.answers)?;
        let mut earlier = shown.reviews.into_iter().find(|review| Some(review.id) == slot.review);
        earlier.iter_mut().for_each(|review| form.put_in_english(review));
        let changes = match slot.review {
            Some(_) => Changes::between(&before, &form.view()),
            None => Changes::creating(form.view()),
        };
        let record = slot.review.map(|review| {
            // Indico keeps a rating, a yes or a no that the form leaves out, and takes no blank for it.
            let unclearable = form
                .questions
                .iter()
                .filter(|it| it.required || matches!(it.kind, QuestionType::Number | QuestionType::YesNo));
            let fields = ReviewEdits::between(client, [&stored, &form.values()], unclearable);
            ReviewEdited { event, abstract_id: id, review, fields }
        });
        if record.is_none() {
            client.cannot_undo(FIRST_REVIEW_STAYS);
        }
        Ok(ReviewUpdate { event, id, slot, form, changes, record, earlier })
    }

    fn slot(&self, shown: &Abstract) -> Result<ReviewSlot> {
        let fitting = shown.review_slots.iter().filter(|slot| self.track.is_none_or(|track| track == slot.track));
        let refusal = match fitting.collect::<Vec<_>>().as_slice() {
            [slot] => return Ok(**slot),
            _ if shown.review_slots.is_empty() => Right::ReviewAbstract
                .refusal("The token's user reviews none of this abstract's tracks, or the event is locked.")
                .because(Cause::NotATrackReviewer),
            _ => Error::invalid_input(format!(
                "track_id must be one of the tracks in which you review this abstract: {}.",
                comma_list(shown.review_track_ids(), 40)
            )),
        };
        Err(shown.why_not(refusal))
    }

    fn fill(&self, form: &mut Fields, slot: ReviewSlot) -> Result<()> {
        match self.action {
            Some(AbstractProposal::ChangeTracks) if !form.has("proposed_tracks") => {
                return Err(Error::invalid_input("action: the event has no other track to propose."));
            }
            Some(action) => form.set("proposed_action", &action.to_string())?,
            None if slot.review.is_none() => return Err(Error::invalid_input("action is required for a new review.")),
            None => {}
        }
        if let Some(comment) = &self.comment {
            form.set("comment", &markdown::to_store_over("comment", comment, form.text("comment"))?)?;
        }
        form.set_given("proposed_related_abstract", self.other_abstract.map(|other| other.to_string()).as_deref())?;
        choose_ids(form, "proposed_tracks", "proposed_track_ids", &self.proposed_tracks)?;
        for (name, field, is_given, is_needed) in [
            ("other_abstract_id", "proposed_related_abstract", self.other_abstract.is_some(), is_about_another(form)),
            ("proposed_track_ids", "proposed_tracks", !self.proposed_tracks.is_empty(), changes_tracks(form)),
        ] {
            if (is_given && !is_needed) || (is_needed && form.text(field).is_empty()) {
                let (action, verb) = (form.text("proposed_action"), if is_needed { "needs" } else { "takes no" });
                return Err(Error::invalid_input(format!("The action {action} {verb} {name}.")));
            }
        }
        Ok(())
    }
}

impl ReviewUpdate {
    pub fn changes(&self) -> Changes {
        self.changes.clone()
    }

    /// Gives the review as it is then.
    pub async fn save(self, writer: &Writer) -> Result<Review> {
        let Self { event, id, slot, mut form, record, .. } = self;
        let action = format!("reviewing abstract {id}");
        let sent = match record {
            Some(mut record) => {
                let writer = writer.recording(&record);
                form.form.save(&writer, action).await?;
                record.fields.confirm(&form.values());
                writer.amend(&record);
                Ok(())
            }
            None => form.form.submit_for_redirect(writer, action).await.map(drop),
        };
        let look = async {
            let after = Abstract::read(writer, event, id).await?;
            let ours = after.review_slots.iter().find(|now| now.track == slot.track).and_then(|now| now.review);
            Ok(after.reviews.into_iter().find(|review| Some(review.id) == ours))
        };
        let mut saved = confirm(sent, look).await?;
        form.put_in_english(&mut saved);
        Ok(saved)
    }
}

impl ReviewForm {
    pub async fn load(client: &Client, event: EventId, id: AbstractId, slot: ReviewSlot) -> Result<Self> {
        let target = match slot.review {
            Some(review) => EDIT_REVIEW.at(&[&event, &id, &review.to_string()]),
            None => NEW_REVIEW.at(&[&event, &id, &slot.track]),
        };
        let (mut form, markup) = Form::load_with_markup(client, target).await?;
        form.use_prefix(&format!("track-{}-", slot.track));
        let questions = questions::in_form(&Html::parse_document(&markup), &form, "question_");
        let yes_and_no = questions.iter().map(|question| questions::yes_and_no(&form, question)).collect();
        Ok(Self { form, questions, yes_and_no })
    }

    /// An abstract's page has yes and no in its own language, and so has this form.
    fn put_in_english(&self, review: &mut Review) {
        let titles = questions::by_title(self.questions.iter().map(|question| (question.title.clone(), ().into())));
        for (title, words) in titles.keys().zip(&self.yes_and_no) {
            if let Some(answer) = review.answers.get_mut(title)
                && let Some(english) = answer.as_str().and_then(|shown| questions::in_english(shown, words))
            {
                *answer = english.into();
            }
        }
    }

    /// What saving it stores. Indico clears the fields that do not go with the action, and those are not sent.
    pub fn values(&self) -> ReviewValues {
        let mut values = ReviewValues::new();
        for (name, value) in self.form.submission() {
            // After the prefix `track-12-`.
            let Some(field) = name.splitn(3, '-').nth(2).filter(|field| *field != "csrf_token") else { continue };
            if field == "proposed_tracks" {
                let mut tracks = self.form.values(field).to_vec();
                tracks.sort();
                values.insert(field.to_owned(), tracks.into());
            } else if !["", "__None"].contains(&value.trim()) {
                values.insert(field.to_owned(), value.trim().replace("\r\n", "\n").into());
            }
        }
        values
    }

    pub fn view(&self) -> Value {
        let form = &self.form;
        let other = form.text("proposed_related_abstract").parse::<AbstractId>().ok();
        let proposes_type = proposes(form, AbstractProposal::Accept);
        json!({
            "action": form.text("proposed_action"),
            "proposed_type": if proposes_type { form.selected_label("proposed_contribution_type") } else { "" },
            "proposed_tracks": if changes_tracks(form) { selected_labels(form, "proposed_tracks") } else { Vec::new() },
            "other_abstract_id": other.filter(|_| is_about_another(form)),
            "answers": Some(questions::answers_in(form, &self.questions)).filter(|answers| !answers.is_empty()),
            "comment": Format::Markdown.read(form.text("comment")),
        })
    }
}

fn proposes(form: &Fields, proposal: AbstractProposal) -> bool {
    form.text("proposed_action") == proposal.to_string()
}

fn changes_tracks(form: &Fields) -> bool {
    proposes(form, AbstractProposal::ChangeTracks)
}

fn is_about_another(form: &Fields) -> bool {
    proposes(form, AbstractProposal::Merge) || proposes(form, AbstractProposal::MarkAsDuplicate)
}
