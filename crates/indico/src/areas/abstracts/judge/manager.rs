//! Judging as a manager, who has one form for many abstracts.

use std::collections::HashMap;

use futures::future::try_join_all;
use indico_model::ids::{AbstractId, ContributionId, EventId};
use indico_model::text::comma_list;
use indico_model::{Code, Result};
use serde::Deserialize;

use super::{Judged, Judgment, Outcome, Verdict, pages};
use crate::abstracts::list::{EXPORT_SOME, FILTER, export_some, without_list};
use crate::abstracts::notifications::{self, Placing, was_mailed};
use crate::abstracts::{Exported, missing};
use crate::contributions;
use crate::form::{Fields, Form};
use crate::http::{Client, Route, Verb, confirm};
use crate::reviewing::name_of;

const PATH: &str = "event/{event}/manage/abstracts/judge";
const BLANK: Route = Route::new(Verb::ReadByPost, PATH);
const FORM: Route = Route::new(Verb::Post, PATH);
pub(super) const JUDGE: Route = Route::group(&[BLANK, FORM, EXPORT_SOME, FILTER, contributions::LIST_FOR_MANAGERS]);

/// For so few abstracts, their pages cost less than the list of a large event's contributions.
const FEW: usize = 8;

/// What a manager needs to judge many abstracts in one request.
pub(super) struct Desk {
    found: Vec<Exported>,
    form: Form,
    mail_templates: Vec<String>,
}

impl Judgment {
    pub(super) async fn desk(&self, client: &Client, event: EventId, ids: &[AbstractId]) -> Result<Desk> {
        let (found, blank, mail_templates, session) = tokio::try_join!(
            export_some(client, event, ids),
            client.read(BLANK.at(&[&event])).field("judgment", name_of(self.action)).page(),
            async { if self.notifies() { notifications::templates(client, event).await } else { Ok(Vec::new()) } },
            without_list(client, event),
        )?;
        let mut form = Form::with_fields(client, FORM.at(&[&event]), Fields::read(&blank));
        form.use_session(session);
        Ok(Desk { found, form, mail_templates })
    }

    pub(super) async fn as_manager(
        &self,
        client: &Client,
        event: EventId,
        ids: &[AbstractId],
        Desk { found, mut form, mail_templates }: Desk,
    ) -> Result<Outcome> {
        let unknown: Vec<_> = ids.iter().filter(|id| found.iter().all(|known| known.name.id != **id)).collect();
        if !unknown.is_empty() {
            return Err(missing(event, comma_list(unknown, 20)));
        }
        self.fill(&mut form)?;
        for (switch, on) in
            [("use_review_track", self.track_id.is_none()), ("override_contrib_type", self.r#type.is_some())]
        {
            if form.has(switch) {
                form.tick(switch, on)?;
            }
        }
        let (mut outcome, mut placings) = (self.outcome(), Vec::new());
        for known in found {
            let reason = self.obstacle(known.state, known.tracks().len());
            placings.extend(reason.is_none().then(|| self.placing(&known, &form)));
            outcome.add(known.name.id, known.name.public_id, known.name.title, reason);
        }
        if outcome.judged.is_empty() {
            return Ok(outcome);
        }
        if self.is_dry() {
            let rules = notifications::rules(client, event, &mail_templates).await?;
            let is_ruled = |placing: &Placing| rules.iter().any(|rule| rule.matches(self.state(), placing));
            return Ok(outcome.with_mails(placings.iter().map(is_ruled).collect()));
        }
        let judged = self.send(client, event, form, &outcome.judged).await?;
        let mails = async {
            if mail_templates.is_empty() { Ok(Vec::new()) } else { mailed(client, event, &judged, &placings).await }
        };
        let contributions = async {
            if self.action == Verdict::Accept {
                find_contributions(client, event, &mut outcome.judged).await
            } else {
                Ok(())
            }
        };
        let (mailed, ()) = tokio::try_join!(mails, contributions)?;
        Ok(outcome.with_mails(mailed))
    }

    /// Where Indico's rules for mail will see an abstract once it is judged.
    fn placing(&self, known: &Exported, form: &Fields) -> Placing {
        let tracks = match (self.action, self.track_id) {
            (Verdict::Accept, Some(track)) => [track].into(),
            (Verdict::Accept, None) => known.tracks().iter().map(|track| track.id).collect(),
            _ => known.submitted_for_tracks.iter().map(|track| track.id).collect(),
        };
        let type_id = match self.r#type {
            Some(_) => form.text("accepted_contrib_type").parse().ok(),
            None => known.submitted_contrib_type.map(|kind| kind.id),
        };
        Placing { tracks, type_id }
    }

    /// Gives the abstracts as they are then, in the same order.
    async fn send(&self, client: &Client, event: EventId, mut form: Form, due: &[Judged]) -> Result<Vec<Exported>> {
        let due: Vec<_> = due.iter().map(|judged| judged.abstract_id).collect();
        // The form has a field for each abstract, and was loaded for none.
        form.add_all("abstract_id", due.iter().map(ToString::to_string).collect());
        let sent = form.old_submit_for_redirect(self.action_on(&due)).await;
        let is_judged = |now: &Exported| {
            now.state == self.state()
                && self.track_id.is_none_or(|track| now.accepted_track.as_ref().is_some_and(|it| it.id == track))
        };
        let look = async {
            let now = export_some(client, event, &due).await?;
            Ok(Some(now).filter(|now| now.len() == due.len() && now.iter().all(is_judged)))
        };
        confirm(sent, look).await
    }
}

/// Whether each abstract's authors were mailed. The rules treat those that are placed alike the same, so the log of
/// one speaks for them all.
async fn mailed(client: &Client, event: EventId, judged: &[Exported], placings: &[Placing]) -> Result<Vec<bool>> {
    let examples: HashMap<_, _> = placings.iter().zip(judged).collect();
    let (kinds, logs): (Vec<_>, Vec<_>) =
        examples.into_iter().map(|(kind, it)| (kind, was_mailed(client, event, it.name.id, it.judgment_dt))).unzip();
    let sent: HashMap<_, _> = kinds.into_iter().zip(try_join_all(logs).await?).collect();
    Ok(placings.iter().map(|placing| sent.get(placing) == Some(&true)).collect())
}

/// Someone who manages abstracts but not contributions has only each abstract's page to learn its contribution from.
async fn find_contributions(client: &Client, event: EventId, accepted: &mut [Judged]) -> Result<()> {
    #[derive(Deserialize)]
    struct Contribution {
        id: ContributionId,
        abstract_id: Option<AbstractId>,
    }

    let mut contributions = HashMap::new();
    if accepted.len() > FEW {
        match client.read(contributions::LIST_FOR_MANAGERS.at(&[&event])).json::<Vec<Contribution>>().await {
            Err(error) if error.is_denial() || error.code == Code::NotFound => {}
            listed => contributions.extend(
                listed?.into_iter().filter_map(|contribution| Some((contribution.abstract_id?, contribution.id))),
            ),
        }
    }
    let others: Vec<_> =
        accepted.iter().map(|it| it.abstract_id).filter(|id| !contributions.contains_key(id)).collect();
    let shown = pages(client, event, &others).await?;
    contributions.extend(shown.into_iter().filter_map(|shown| Some((shown.abstract_id, shown.contribution_id?))));
    for judged in accepted {
        judged.contribution_id = contributions.get(&judged.abstract_id).copied();
    }
    Ok(())
}
