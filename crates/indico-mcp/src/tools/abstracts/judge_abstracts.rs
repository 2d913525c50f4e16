use std::collections::BTreeSet;

use indico::abstracts::{Heading, Judgment};
use indico_model::reviewing::{AbstractAction, AbstractState};

use super::result::MAIL_RULES_UNSEEN;
use crate::tools::prelude::*;
use crate::workflows::judging::{self, Judging, Obstacle};

pub fn tool() -> Tool {
    let description = "Accept or reject abstracts. Accepting creates unscheduled talks and gives their contribution_id. \
                       Indico mails the authors if the event is set up to. Those judged before are skipped.";
    let effects = Effects {
        mails: Mails::Sometimes,
        undo: Undo::Except("Mail that has gone out; the new talks, unless the caller manages the event"),
        ..Effects::EDITS
    };
    Tool::write("judge_abstracts", effects, description, prepare).routes(&[judging::ROUTES])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    /// From list_abstracts.
    #[schemars(length(max = 2000))]
    abstract_ids: Vec<AbstractId>,
    action: AbstractAction,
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
}

#[derive(Clone, Serialize)]
struct Report {
    event_id: EventId,
    state: AbstractState,
    /// Whether Indico mailed the authors of any, or would. A convener's preview cannot tell.
    mails_authors: Option<bool>,
    skipped: Vec<Row>,
    judged: Vec<Row>,
}

#[derive(Clone, Serialize)]
struct Row {
    abstract_id: AbstractId,
    public_id: PublicId,
    title: String,
    contribution_id: Option<ContributionId>,
    /// Its talk from an earlier acceptance.
    kept_contribution_id: Option<ContributionId>,
    /// In a preview, the track and the type that it keeps.
    track: Option<String>,
    r#type: Option<String>,
    /// Where the event's rules have a mail for some and not for others.
    mailed: Option<bool>,
    /// Why it is left alone.
    reason: Option<String>,
}

struct Decision {
    report: Report,
    judging: Judging,
}

async fn prepare(call: Call, given: Parameters) -> Result<Decision> {
    given.check()?;
    let (event_id, ids) = (given.event_id, Vec::from_iter(BTreeSet::from_iter(given.abstract_ids)));
    let judgment = Judgment {
        action: given.action,
        track: given.track_id,
        session: given.session_id,
        contribution_type: given.r#type,
        other_abstract: given.other_abstract_id,
        comment: given.comment,
        notify: given.notify != Some(false),
    };
    let judging = Judging::prepare(call.client(), event_id, &ids, judgment).await?;
    if judging.judgment.accepts() && !judging.due.is_empty() {
        call.warn("The speakers of an accepted abstract can open its talk, even a protected one, and add material.");
    }
    let skipped =
        judging.skipped.iter().map(|(skipped, obstacle)| Row::new(&skipped.heading, Some(*obstacle))).collect();
    let kept = |id| judging.kept_talks.iter().find(|talk| talk.abstract_id == id)?.id;
    let row = |heading: &Heading| Row { kept_contribution_id: kept(heading.id), ..Row::new(heading, None) };
    let judged = judging.due.iter().map(|due| row(&due.heading)).collect();
    Ok(Decision {
        report: Report { event_id, state: given.action.state(), mails_authors: None, skipped, judged },
        judging,
    })
}

impl Change for Decision {
    async fn preview(&self, client: &Client) -> Result<Preview> {
        let (mut report, Judging { judgment, due, .. }) = (self.report.clone(), &self.judging);
        self.judging.foretell_undo(client).await?;
        match self.judging.expected_mails(client).await? {
            Some(mailed) => report.note_mails(&mailed),
            None => client.warn(MAIL_RULES_UNSEEN),
        }
        for (row, due) in report.judged.iter_mut().zip(due).filter(|_| judgment.accepts()) {
            row.track = judgment.track.is_none().then(|| due.track.clone());
            row.r#type = judgment.contribution_type.is_none().then(|| due.contribution_type.clone());
        }
        let mut changes = Changes::default();
        if !due.is_empty() {
            changes.note("state", AbstractState::Submitted, report.state);
            changes.merge(Changes::creating(json!({
                "track_id": judgment.track, "session_id": judgment.session, "type": judgment.contribution_type,
                "other_abstract_id": judgment.other_abstract, "comment": judgment.comment,
            })));
        }
        Ok(Preview::new(report, changes))
    }

    async fn apply(self, writer: &Writer) -> Result<Receipt> {
        let (mut report, outcomes) = (self.report, self.judging.judge(writer).await?);
        report.judged.iter_mut().zip(&outcomes).for_each(|(row, outcome)| row.contribution_id = outcome.contribution);
        report.note_mails(&outcomes.iter().map(|outcome| outcome.mailed).collect::<Vec<_>>());
        Ok(Receipt::new(report))
    }
}

impl Parameters {
    fn check(&self) -> Result<()> {
        let is_placed = self.track_id.is_some() || self.session_id.is_some() || self.r#type.is_some();
        let is_about_another = matches!(self.action, AbstractAction::Merge | AbstractAction::MarkAsDuplicate);
        let complaint = if self.abstract_ids.is_empty() {
            "abstract_ids is empty. Take them from list_abstracts."
        } else if is_placed && self.action != AbstractAction::Accept {
            "track_id, session_id and type go with accept only."
        } else if is_about_another != self.other_abstract_id.is_some() {
            "other_abstract_id goes with merge and mark_as_duplicate, and they need it."
        } else if self.other_abstract_id.is_some_and(|other| self.abstract_ids.contains(&other)) {
            "other_abstract_id must not be among abstract_ids."
        } else {
            return Ok(());
        };
        Err(Error::invalid_input(complaint))
    }
}

impl Report {
    /// `mailed` goes with `judged`.
    fn note_mails(&mut self, mailed: &[bool]) {
        self.mails_authors = Some(mailed.contains(&true));
        if mailed.contains(&true) && mailed.contains(&false) {
            self.judged.iter_mut().zip(mailed).for_each(|(row, mailed)| row.mailed = Some(*mailed));
        }
    }
}

impl Row {
    fn new(heading: &Heading, obstacle: Option<Obstacle>) -> Self {
        let reason = obstacle.map(|obstacle| match obstacle {
            Obstacle::SeveralTracks => "It is in several tracks; give track_id.".to_owned(),
            Obstacle::State(AbstractState::Invited) => {
                "Its author was invited, and has not submitted it yet.".to_owned()
            }
            Obstacle::State(state) => format!("It is {state} already."),
        });
        let Heading { id: abstract_id, public_id, title } = heading.clone();
        Self {
            abstract_id,
            public_id,
            title,
            contribution_id: None,
            kept_contribution_id: None,
            track: None,
            r#type: None,
            mailed: None,
            reason,
        }
    }
}
