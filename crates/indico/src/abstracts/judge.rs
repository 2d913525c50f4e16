//! Deciding on abstracts. Accepting one creates its talk.

use std::collections::{BTreeSet, HashMap};

use futures::future::try_join_all;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::list::{EXPORT_SOME, FILTER, export_some, without_list};
use super::notifications::{RULES, has_rules};
use super::page::PAGE;
use super::{Abstract, Exported, State, choose_ids, missing};
use crate::form::{Fields, Form};
use crate::http::{Client, Route, Verb, confirm};
use crate::ids::{AbstractId, ContributionId, EventId, PublicId, SessionId, TrackId};
use crate::reviewing::name_of;
use crate::text::listed;
use crate::time::Zone;
use crate::{Code, Error, Result, contributions, if_allowed};

const MANY_PATH: &str = "event/{event}/manage/abstracts/judge";
const FORM_FOR_MANY: Route = Route::new(Verb::ReadByPost, MANY_PATH);
const MANY: Route = Route::new(Verb::Post, MANY_PATH);
const ONE: Route = Route::new(Verb::Post, "event/{event}/abstracts/{abstract}/judge");
pub const JUDGE: Route =
    Route::group(&[FORM_FOR_MANY, MANY, ONE, EXPORT_SOME, FILTER, PAGE, RULES, contributions::LIST_FOR_MANAGERS]);

/// For so few abstracts, their pages cost less than the list of a large event's talks.
const FEW: usize = 8;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Verdict {
    Accept,
    Reject,
    MarkAsDuplicate,
    Merge,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
pub struct Judgment {
    /// From list_abstracts.
    #[schemars(length(max = 2000))]
    abstract_ids: Vec<AbstractId>,
    action: Verdict,
    /// To accept into. By default each abstract's own track.
    track_id: Option<TrackId>,
    /// For the new talks; from list_sessions.
    session_id: Option<SessionId>,
    /// Of the new talks. By default as submitted.
    r#type: Option<String>,
    /// For merge and mark_as_duplicate.
    other_abstract_id: Option<AbstractId>,
    /// Shown to the authors.
    comment: Option<String>,
    /// false: mail nobody.
    #[schemars(extend("default" = true))]
    notify: Option<bool>,
    dry_run: Option<bool>,
}

#[derive(Debug, Serialize)]
struct Judged {
    abstract_id: AbstractId,
    public_id: PublicId,
    title: String,
    contribution_id: Option<ContributionId>,
    /// Why it was left alone.
    reason: Option<String>,
}

#[derive(Debug, Serialize)]
pub struct Outcome {
    state: State,
    dry_run: Option<bool>,
    /// Whether the event has rules by which Indico mails authors, and they were asked for. Conveners are not told.
    mails_authors: Option<bool>,
    skipped: Vec<Judged>,
    judged: Vec<Judged>,
}

/// What a manager needs to judge many abstracts in one request.
struct Desk {
    found: Vec<Exported>,
    form: Form,
    has_mail_rules: bool,
}

impl Judgment {
    pub async fn deliver(&self, client: &Client, event: EventId) -> Result<Outcome> {
        let ids = self.checked_ids()?;
        let other = Abstract::require_readable(client, event, self.other_abstract_id);
        let ((), desk) = tokio::try_join!(other, async { if_allowed(self.desk(client, event, &ids).await) })?;
        let mut outcome = Outcome {
            state: self.state(),
            dry_run: self.dry_run.filter(|dry_run| *dry_run),
            mails_authors: None,
            skipped: Vec::new(),
            judged: Vec::new(),
        };
        match desk {
            Some(desk) => self.as_manager(client, event, &ids, desk, &mut outcome).await?,
            None => self.as_convener(client, event, &ids, &mut outcome).await?,
        }
        Ok(outcome)
    }

    fn state(&self) -> State {
        match self.action {
            Verdict::Accept => State::Accepted,
            Verdict::Reject => State::Rejected,
            Verdict::MarkAsDuplicate => State::Duplicate,
            Verdict::Merge => State::Merged,
        }
    }

    fn checked_ids(&self) -> Result<Vec<AbstractId>> {
        let is_placed = self.track_id.is_some() || self.session_id.is_some() || self.r#type.is_some();
        let is_about_another = matches!(self.action, Verdict::Merge | Verdict::MarkAsDuplicate);
        let complaint = if self.abstract_ids.is_empty() {
            "abstract_ids is empty. Take them from list_abstracts."
        } else if is_placed && self.action != Verdict::Accept {
            "track_id, session_id and type go with accept only."
        } else if is_about_another != self.other_abstract_id.is_some() {
            "other_abstract_id goes with merge and mark_as_duplicate, and they need it."
        } else if self.other_abstract_id.is_some_and(|other| self.abstract_ids.contains(&other)) {
            "other_abstract_id must not be among abstract_ids."
        } else {
            let distinct: BTreeSet<_> = self.abstract_ids.iter().copied().collect();
            return Ok(distinct.into_iter().collect());
        };
        Err(Error::invalid_input(complaint))
    }

    async fn desk(&self, client: &Client, event: EventId, ids: &[AbstractId]) -> Result<Desk> {
        let (found, blank, has_mail_rules, session) = tokio::try_join!(
            export_some(client, event, ids),
            client.read(FORM_FOR_MANY.at(&[&event])).field("judgment", name_of(self.action)).page(),
            has_rules(client, event),
            without_list(client, event),
        )?;
        let mut form = Form::with_fields(client, MANY.at(&[&event]), Fields::read(&blank));
        form.use_session(session);
        Ok(Desk { found, form, has_mail_rules })
    }

    async fn as_manager(
        &self,
        client: &Client,
        event: EventId,
        ids: &[AbstractId],
        Desk { found, mut form, has_mail_rules }: Desk,
        outcome: &mut Outcome,
    ) -> Result<()> {
        let unknown: Vec<_> = ids.iter().filter(|id| found.iter().all(|known| known.name.id != **id)).collect();
        if !unknown.is_empty() {
            return Err(missing(event, listed(unknown, 20)));
        }
        for known in found {
            let is_undecided = self.action == Verdict::Accept && self.track_id.is_none() && known.tracks().len() > 1;
            let reason =
                already(known.state).or(is_undecided.then(|| "It is in several tracks; give track_id.".into()));
            outcome.add(known.name.id, known.name.public_id, known.name.title, reason);
        }
        let due: Vec<_> = outcome.judged.iter().map(|judged| judged.abstract_id).collect();
        self.fill(&mut form)?;
        outcome.mails_authors = Some(has_mail_rules && self.notify != Some(false));
        if due.is_empty() || outcome.dry_run.is_some() {
            return Ok(());
        }
        // The form has a field for each abstract, and was loaded for none.
        form.add_all("abstract_id", due.iter().map(ToString::to_string).collect());
        let sent = form.submit_for_redirect(self.action_on(&due)).await;
        let is_judged = |now: &Exported| {
            now.state == self.state()
                && self.track_id.is_none_or(|track| now.accepted_track.as_ref().is_some_and(|it| it.id == track))
        };
        confirm(sent, async { Ok(export_some(client, event, &due).await?.iter().all(is_judged).then_some(())) })
            .await?;
        if self.action == Verdict::Accept { find_talks(client, event, &mut outcome.judged).await } else { Ok(()) }
    }

    /// Where an event lets conveners judge, they do it on each abstract's page.
    async fn as_convener(
        &self,
        client: &Client,
        event: EventId,
        ids: &[AbstractId],
        outcome: &mut Outcome,
    ) -> Result<()> {
        let mut forms = Vec::new();
        for shown in pages(client, event, ids).await? {
            let id = shown.abstract_id;
            if shown.state == State::Submitted {
                let refusal =
                    || Error::forbidden(format!("The token's user may not judge abstract {id}. Ask a manager."));
                let mut form =
                    Form::with_fields(client, ONE.at(&[&event, &id]), shown.judgment_form.ok_or_else(refusal)?);
                self.fill(&mut form)?;
                forms.push(form);
            }
            outcome.add(id, shown.public_id, shown.title, already(shown.state));
        }
        for (mut form, judged) in forms.into_iter().zip(&mut outcome.judged).filter(|_| self.dry_run != Some(true)) {
            let sent = form.submit_for_redirect(self.action_on(&[judged.abstract_id])).await;
            let look = async {
                let shown = Abstract::page(client, event, judged.abstract_id, &Zone::UTC).await?;
                Ok(Some(shown).filter(|shown| shown.state == self.state()))
            };
            judged.contribution_id = confirm(sent, look).await?.contribution_id;
        }
        Ok(())
    }

    fn action_on(&self, ids: &[AbstractId]) -> String {
        format!("judging abstract {} as {}", listed(ids, 20), name_of(self.state()))
    }

    /// The form for many abstracts has two switches that the form for one lacks.
    fn fill(&self, form: &mut Fields) -> Result<()> {
        form.set("judgment", &name_of(self.action))?;
        form.set_given("judgment_comment", self.comment.as_deref())?;
        form.tick("send_notifications", self.notify != Some(false))?;
        choose_ids(form, "accepted_track", "track_id", self.track_id.as_slice())?;
        choose_ids(form, "session", "session_id", self.session_id.as_slice())?;
        if let Some(kind) = &self.r#type {
            form.choose("accepted_contrib_type", kind)?;
        }
        for (switch, on) in
            [("use_review_track", self.track_id.is_none()), ("override_contrib_type", self.r#type.is_some())]
        {
            if form.has(switch) {
                form.tick(switch, on)?;
            }
        }
        let field = if self.action == Verdict::Merge { "merged_into" } else { "duplicate_of" };
        form.set_given(field, self.other_abstract_id.map(|other| other.to_string()).as_deref())
    }
}

impl Outcome {
    fn add(&mut self, abstract_id: AbstractId, public_id: PublicId, title: String, reason: Option<String>) {
        let list = if reason.is_some() { &mut self.skipped } else { &mut self.judged };
        list.push(Judged { abstract_id, public_id, title, contribution_id: None, reason });
    }
}

fn already(state: State) -> Option<String> {
    (state != State::Submitted).then(|| format!("It is {} already.", name_of(state)))
}

async fn pages(client: &Client, event: EventId, ids: &[AbstractId]) -> Result<Vec<Abstract>> {
    let zone = Zone::UTC;
    try_join_all(ids.iter().map(|id| Abstract::page(client, event, *id, &zone))).await
}

/// Someone who manages abstracts but not talks has only each abstract's page to learn its talk from.
async fn find_talks(client: &Client, event: EventId, accepted: &mut [Judged]) -> Result<()> {
    #[derive(Deserialize)]
    struct Talk {
        id: ContributionId,
        abstract_id: Option<AbstractId>,
    }

    let mut talks = HashMap::new();
    if accepted.len() > FEW {
        match client.read(contributions::LIST_FOR_MANAGERS.at(&[&event])).json::<Vec<Talk>>().await {
            Err(error) if error.is_denial() || error.code == Code::NotFound => {}
            listed => talks.extend(listed?.into_iter().filter_map(|talk| Some((talk.abstract_id?, talk.id)))),
        }
    }
    let others: Vec<_> = accepted.iter().map(|it| it.abstract_id).filter(|id| !talks.contains_key(id)).collect();
    let shown = pages(client, event, &others).await?;
    talks.extend(shown.into_iter().filter_map(|shown| Some((shown.abstract_id, shown.contribution_id?))));
    for judged in accepted {
        judged.contribution_id = talks.get(&judged.abstract_id).copied();
    }
    Ok(())
}
