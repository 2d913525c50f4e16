use indico::Edit;
use indico::abstracts::{self, AbstractEdit, MadeContribution, Verdict, Withdrawal};
use indico_model::Title;
use indico_model::people::PeopleEdit;
use indico_model::reviewing::AbstractState;
use indico_model::text::TextEdit;

use super::result::MAIL_RULES_UNSEEN;
use crate::tools::common::description::description_change;
use crate::tools::prelude::*;
use crate::workflows::judging::warn_of_kept_talks;

pub fn tool() -> Tool {
    let description = "Correct an abstract that is not judged yet, withdraw it, or reset its judgment. What is not given \
                       stays. To fix a name, give the person's email in add_persons.";
    let effects = Effects {
        deletes: Deletes::Sometimes,
        mails: Mails::Sometimes,
        undo: Undo::Except("Mail that has gone out; a reset; a withdrawal by the submitter, or after a judgment"),
        ..Effects::EDITS
    };
    let routes = &[abstracts::EDIT, abstracts::WITHDRAW, abstracts::RESET];
    Tool::write("update_abstract", effects, description, prepare).may_delete_contents().routes(routes)
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    abstract_id: AbstractId,
    title: Option<Title>,
    description: Option<String>,
    description_edit: Option<TextEdit>,
    #[serde(flatten)]
    people: PeopleEdit,
    /// All of its tracks, from list_tracks.
    track_ids: Option<Vec<TrackId>>,
    /// One of the event's types of talk; empty for none.
    r#type: Option<String>,
    /// Indico deletes the talk that it became, which needs delete_contents, and mails if the event is set up to.
    #[serde(default)]
    withdraw: bool,
    /// Makes a judged or withdrawn abstract submitted again. Its talk stays, and nobody is mailed.
    #[serde(default)]
    reset: bool,
}

#[derive(Clone, Serialize)]
struct Updated {
    event_id: EventId,
    abstract_id: AbstractId,
    public_id: PublicId,
    title: String,
    state: AbstractState,
    /// Whom Indico mailed, or would.
    mailed: Vec<String>,
    deleted_contribution_id: Option<ContributionId>,
    /// The talk that outlasts a reset.
    kept_contribution_id: Option<ContributionId>,
    /// Whole, as Indico forgets it.
    dropped_judgment_comment: String,
    url: String,
}

struct Update {
    result: Updated,
    before: AbstractState,
    step: Step,
}

enum Step {
    Edits(Vec<Edit>),
    Withdrawal(Withdrawal),
    Reset { kept: Option<ContributionId> },
}

async fn prepare(call: Call, given: Parameters) -> Result<Update> {
    let Parameters { event_id, abstract_id, title, people, withdraw, reset, .. } = given;
    let description = description_change(given.description, given.description_edit, false)?;
    let edit = AbstractEdit { title, description, people, tracks: given.track_ids, contribution_type: given.r#type };
    if [edit.is_given(), withdraw, reset].iter().filter(|is_asked| **is_asked).count() != 1 {
        return Err(Error::invalid_input("Give one of these in a call: values to change, withdraw, or reset."));
    }
    let client = call.client();
    let now = Verdict::read(client, event_id, abstract_id).await?;
    let (state, step) = match now.state {
        AbstractState::Withdrawn if withdraw => (now.state, Step::Edits(Vec::new())),
        AbstractState::Submitted if reset => (now.state, Step::Edits(Vec::new())),
        _ if withdraw => (AbstractState::Withdrawn, prepare_withdrawal(client, event_id, &now).await?),
        _ if reset => (AbstractState::Submitted, prepare_reset(client, event_id, &now).await?),
        _ => (now.state, Step::Edits(edit.prepare(client, event_id, &now).await?)),
    };
    let withdrawal = if let Step::Withdrawal(withdrawal) = &step { Some(withdrawal) } else { None };
    let result = Updated {
        event_id,
        abstract_id,
        public_id: now.heading.public_id,
        title: edit.title.map_or(now.heading.title, |title| title.to_string()),
        state,
        mailed: withdrawal.and_then(|it| it.recipients.clone()).unwrap_or_default(),
        deleted_contribution_id: withdrawal.and_then(|it| it.contribution.as_ref()?.id),
        kept_contribution_id: if let Step::Reset { kept } = step { kept } else { None },
        dropped_judgment_comment: if state == now.state { String::new() } else { now.comment },
        url: abstracts::url(client, event_id, abstract_id),
    };
    let update = Update { result, before: now.state, step };
    warn_of_readers(client, &update.changes()?);
    Ok(update)
}

async fn prepare_withdrawal(client: &Client, event: EventId, now: &Verdict) -> Result<Step> {
    let withdrawal = Withdrawal::prepare(client, event, now).await?;
    match withdrawal.recipients.as_deref() {
        None => {
            client.warn(MAIL_RULES_UNSEEN);
            client.cannot_undo("Only a manager can restore a withdrawn abstract.");
        }
        _ if !withdrawal.is_reversible => {
            client.cannot_undo("A reset makes it submitted again, but brings back no judgment and no talk.");
        }
        Some([]) => {}
        Some(_) => client.cannot_undo_part("The mail about the withdrawal cannot be called back."),
    }
    Ok(Step::Withdrawal(withdrawal))
}

async fn prepare_reset(client: &Client, event: EventId, now: &Verdict) -> Result<Step> {
    now.require_resettable(client, event).await?;
    client.cannot_undo("Indico forgets what is reset. The abstract can be judged or withdrawn anew.");
    let listed = MadeContribution::list(client, event).await?;
    let mut talks = MadeContribution::among(client, event, &[now.heading.id], listed).await?;
    warn_of_kept_talks(client, &talks, false);
    Ok(Step::Reset { kept: talks.pop().and_then(|talk| talk.id) })
}

fn warn_of_readers(client: &Client, changes: &Changes) {
    if changes.has("persons") {
        client.warn("Everyone on its list of people can read the abstract, if they may open the event.");
    }
    if changes.has("submitted_for") || changes.has("reviewed_for") {
        client.warn("The reviewers and conveners of its new tracks can read it.");
    }
}

impl Update {
    fn changes(&self) -> Result<Changes> {
        let mut changes = Changes::default();
        changes.note("state", self.before, self.result.state);
        match &self.step {
            Step::Edits(edits) => edits.iter().try_for_each(|edit| edit.changes().map(|more| changes.merge(more)))?,
            _ => changes.note("contribution", self.losses().contributions.pop(), None),
        }
        Ok(changes)
    }
}

impl Change for Update {
    async fn preview(&self, _: &Client) -> Result<Preview> {
        Ok(Preview::new(&self.result, self.changes()?))
    }

    async fn apply(self, writer: &Writer) -> Result<Receipt> {
        let (mut changes, Self { mut result, step, .. }) = (self.changes()?, self);
        match step {
            Step::Edits(edits) => {
                changes = Changes::default();
                for edit in edits {
                    changes.merge(edit.save(writer).await?);
                }
            }
            Step::Withdrawal(withdrawal) => result.mailed = withdrawal.send(writer).await?.unwrap_or_default(),
            Step::Reset { .. } => abstracts::reset(writer, result.event_id, &[result.abstract_id]).await?,
        }
        Ok(Receipt::changed(result, changes))
    }

    fn losses(&self) -> Losses {
        let lost = if let Step::Withdrawal(withdrawal) = &self.step { withdrawal.contribution.clone() } else { None };
        Losses { contributions: Vec::from_iter(lost.map(|talk| talk.title)), ..Losses::default() }
    }
}
