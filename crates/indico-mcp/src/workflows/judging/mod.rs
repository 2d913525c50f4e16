//! Judging abstracts: which of them can be judged, in which of Indico's two ways, and whose authors are mailed.

mod audience;
mod kept_talks;
mod made_talks;
mod manager;
mod undo;

use indico::abstracts::{self, Abstract, Heading, Judgment, MadeContribution, SingleJudgment, notifications};
use indico::events::log;
use indico::{Client, Route, Writer};
use indico_model::ids::{AbstractId, ContributionId, EventId};
use indico_model::reviewing::AbstractState;
use indico_model::{Result, if_allowed};

pub use kept_talks::warn_of_kept_talks;
use manager::AsManager;
pub use undo::AbstractsJudged;

pub const ROUTES: Route =
    Route::group(&[audience::ROUTES, manager::ROUTES, abstracts::JUDGE_ONE, notifications::READ_LOG, log::READ]);

pub struct Judging {
    event: EventId,
    pub judgment: Judgment,
    /// Those that get judged.
    pub due: Vec<Candidate>,
    pub skipped: Vec<(Candidate, Obstacle)>,
    /// The talks that some of those that are due have from an earlier acceptance.
    pub kept_talks: Vec<MadeContribution>,
    way: JudgingAs,
}

enum JudgingAs {
    Manager(Box<AsManager>),
    /// A form for each abstract that is due.
    Convener(Vec<SingleJudgment>),
}

/// An abstract that is named for judging.
pub struct Candidate {
    pub heading: Heading,
    /// The track and the type that it keeps when it is accepted, unless the judgment has others. They may be empty.
    pub track: String,
    pub contribution_type: String,
}

/// Why an abstract is left alone.
#[derive(Clone, Copy)]
pub enum Obstacle {
    /// Only a submitted abstract can be judged.
    State(AbstractState),
    /// Which of them it is to be accepted into cannot be told.
    SeveralTracks,
}

/// What came of an abstract that was due.
pub struct Outcome {
    pub contribution: Option<ContributionId>,
    /// Whether its authors were mailed.
    pub mailed: bool,
}

impl Judging {
    pub async fn prepare(client: &Client, event: EventId, ids: &[AbstractId], judgment: Judgment) -> Result<Self> {
        if let Some(session) = judgment.session {
            audience::require_no_wider(client, event, session).await?;
        }
        let other = Abstract::require_other(client, event, judgment.other_abstract);
        let as_manager = async { if_allowed(AsManager::load(client, event, ids, &judgment).await) };
        let ((), as_manager) = tokio::try_join!(other, as_manager)?;
        let (mut due, mut skipped) = (Vec::new(), Vec::new());
        let mut admit = |candidate, state, tracks| {
            let obstacle = obstacle(&judgment, state, tracks);
            match obstacle {
                Some(obstacle) => skipped.push((candidate, obstacle)),
                None => due.push(candidate),
            }
            obstacle.is_none()
        };
        let mut kept_talks = Vec::new();
        let way = match as_manager {
            Some(mut manager) => {
                manager.abstracts.retain(|known| admit(manager::candidate(known), known.state, known.tracks().len()));
                let ids: Vec<_> = manager.abstracts.iter().map(|known| known.heading.id).collect();
                kept_talks = MadeContribution::among(client, event, &ids, manager.talks.take()).await?;
                JudgingAs::Manager(Box::new(manager))
            }
            None => {
                let mut pages = Abstract::read_each(client, event, ids).await?;
                pages.retain(|shown| admit(candidate(shown), shown.state, shown.count_reviewing_tracks()));
                let forms = pages.iter().map(|shown| SingleJudgment::new(event, shown, &judgment));
                JudgingAs::Convener(forms.collect::<Result<_>>()?)
            }
        };
        warn_of_kept_talks(client, &kept_talks, judgment.accepts());
        if matches!(way, JudgingAs::Convener(_)) && !judgment.accepts() && !due.is_empty() {
            client.warn(
                "A talk from an earlier acceptance stays in the programme. Only managers can see if there is one.",
            );
        }
        Ok(Self { event, judgment, due, skipped, kept_talks, way })
    }

    /// Whether the authors of each that is due would be mailed. `None` for a convener, who cannot see the rules.
    pub async fn expected_mails(&self, client: &Client) -> Result<Option<Vec<bool>>> {
        match &self.way {
            _ if self.due.is_empty() || !self.judgment.notify => Ok(Some(vec![false; self.due.len()])),
            JudgingAs::Manager(manager) => manager.expected_mails(client, self.event, &self.judgment).await.map(Some),
            JudgingAs::Convener(_) => Ok(None),
        }
    }

    /// Tells the caller what an undo could not take back, and says whether it would remove talks.
    pub async fn foretell_undo(&self, client: &Client) -> Result<bool> {
        let manager = if let JudgingAs::Manager(manager) = &self.way { Some(manager) } else { None };
        if self.due.is_empty() {
            return Ok(false);
        }
        if self.judgment.notify && manager.is_none_or(|manager| manager.may_mail()) {
            client.cannot_undo_part("Any mail that Indico sends the authors about the judgment cannot be called back.");
        }
        if !self.judgment.accepts() {
            return Ok(false);
        }
        let manages_event = manager.is_some() && log::is_readable(client, self.event).await?;
        if !manages_event {
            client.cannot_undo_part("The new talks stay, as only a manager of the whole event can take them back.");
        }
        Ok(manages_event)
    }

    /// Gives an outcome for each that is due, in that order.
    pub async fn judge(self, writer: &Writer) -> Result<Vec<Outcome>> {
        let mut record = AbstractsJudged::new(self.event, &self.judgment, self.due.iter().map(|due| due.heading.id));
        record.removes_talks = writer.keeps_records() && self.foretell_undo(writer).await?;
        let writer = &writer.recording(&record);
        let Self { event, judgment, .. } = self;
        match self.way {
            _ if self.due.is_empty() => Ok(Vec::new()),
            JudgingAs::Manager(manager) => manager.judge(writer, record, event, &judgment).await,
            JudgingAs::Convener(forms) => {
                let mut outcomes = Vec::new();
                for form in forms {
                    let Abstract { heading, contribution, judged, .. } = form.send(writer).await?;
                    record.abstracts.insert(heading.id, judged);
                    writer.amend(&record);
                    let mailed =
                        judgment.notify && notifications::was_mailed(writer, event, heading.id, judged).await?;
                    outcomes.push(Outcome { contribution, mailed });
                }
                Ok(outcomes)
            }
        }
    }
}

/// For an abstract in this state, and in so many tracks.
fn obstacle(judgment: &Judgment, state: AbstractState, tracks: usize) -> Option<Obstacle> {
    if state != AbstractState::Submitted {
        return Some(Obstacle::State(state));
    }
    (judgment.accepts() && judgment.track.is_none() && tracks > 1).then_some(Obstacle::SeveralTracks)
}

fn candidate(shown: &Abstract) -> Candidate {
    let track = shown.reviewed_for.first().cloned().unwrap_or_default();
    Candidate { heading: shown.heading.clone(), track, contribution_type: shown.contribution_type.clone() }
}
