//! Judging as a manager, who needs a few requests for any number of abstracts.

use std::collections::HashMap;

use futures::future::try_join_all;
use indico::abstracts::notifications::{self, Classification, Templates};
use indico::abstracts::{self, BulkJudgment, ExportedAbstract, Judgment, MadeContribution};
use indico::undo::Recording;
use indico::{Client, Route};
use indico_model::Result;
use indico_model::ids::{AbstractId, EventId};
use indico_model::text::comma_list;

use super::{AbstractsJudged, Candidate, Outcome};

pub(super) const ROUTES: Route = Route::group(&[
    abstracts::EXPORT_SOME,
    abstracts::JUDGE_MANY,
    abstracts::FIND_CONTRIBUTIONS,
    notifications::READ_RULES,
]);

pub(super) struct AsManager {
    /// Those to judge.
    pub abstracts: Vec<ExportedAbstract>,
    /// All that the event's abstracts have become so far, if the caller may list them.
    pub talks: Option<Vec<MadeContribution>>,
    form: BulkJudgment,
    /// None if the judgment is to mail nobody.
    templates: Templates,
}

pub(super) fn candidate(known: &ExportedAbstract) -> Candidate {
    let track = known.tracks().first().map(|track| track.title.clone()).unwrap_or_default();
    Candidate { heading: known.heading.clone(), track, contribution_type: known.submitted_type().to_owned() }
}

impl AsManager {
    pub async fn load(client: &Client, event: EventId, ids: &[AbstractId], judgment: &Judgment) -> Result<Self> {
        let (abstracts, form, talks, templates) = tokio::try_join!(
            abstracts::export_some(client, event, ids),
            BulkJudgment::load(client, event, judgment),
            MadeContribution::list(client, event),
            async { if judgment.notify { Templates::read(client, event).await } else { Ok(Templates::default()) } },
        )?;
        let unknown: Vec<_> = ids.iter().filter(|id| abstracts.iter().all(|known| known.heading.id != **id)).collect();
        if !unknown.is_empty() {
            return Err(abstracts::missing(event, comma_list(unknown, 20)));
        }
        Ok(Self { abstracts, talks, form, templates })
    }

    pub async fn expected_mails(&self, client: &Client, event: EventId, judgment: &Judgment) -> Result<Vec<bool>> {
        let rules = self.templates.rules(client, event).await?;
        Ok(self.classifications().iter().map(|it| rules.mail(judgment.action.state(), it)).collect())
    }

    pub fn may_mail(&self) -> bool {
        !self.templates.is_empty()
    }

    pub async fn judge(
        self,
        writer: &Recording<AbstractsJudged>,
        mut record: AbstractsJudged,
        event: EventId,
        judgment: &Judgment,
    ) -> Result<Vec<Outcome>> {
        let classifications = self.classifications();
        let ids: Vec<_> = self.abstracts.iter().map(|known| known.heading.id).collect();
        let judged = self.form.send(writer, &ids).await?;
        record.abstracts.extend(judged.iter().map(|now| (now.heading.id, now.judged)));
        writer.amend(&record);
        // The rules treat those that are classified alike the same, so the log of one speaks for them all.
        let mut examples: HashMap<_, _> = classifications.iter().zip(&judged).collect();
        examples.retain(|_, _| !self.templates.is_empty());
        let (classes, logs): (Vec<_>, Vec<_>) = examples
            .into_iter()
            .map(|(class, example)| {
                (class, notifications::was_mailed(writer, event, example.heading.id, example.judged))
            })
            .unzip();
        let accepted = if judgment.accepts() { ids.as_slice() } else { &[] };
        let (mailed, contributions) =
            tokio::try_join!(try_join_all(logs), abstracts::find_contributions(writer, event, accepted))?;
        let mailed: HashMap<_, _> = classes.into_iter().zip(mailed).collect();
        let outcome = |(id, class)| Outcome {
            contribution: contributions.get(id).copied(),
            mailed: mailed.get(class) == Some(&true),
        };
        Ok(ids.iter().zip(&classifications).map(outcome).collect())
    }

    fn classifications(&self) -> Vec<Classification> {
        self.abstracts.iter().map(|known| self.form.classify(known)).collect()
    }
}
