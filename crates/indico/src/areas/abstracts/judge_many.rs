//! Judging many abstracts with one form, which only managers have.

use indico_model::Result;
use indico_model::ids::{AbstractId, EventId};

use super::list::{FILTER, without_list};
use super::notifications::Classification;
use super::{EXPORT_SOME, ExportedAbstract, Judgment, export_some};
use crate::form::{Fields, Form};
use crate::http::{Client, Route, Verb, Writer, confirm};

const PATH: &str = "event/{event}/manage/abstracts/judge";
const LOAD_FORM: Route = Route::new(Verb::ReadByPost, PATH);
pub const JUDGE_MANY: Route = Route::new(Verb::Post, PATH).also(&[LOAD_FORM, EXPORT_SOME, FILTER]);

/// The filled form, for whichever abstracts.
pub struct BulkJudgment {
    event: EventId,
    judgment: Judgment,
    form: Form,
}

impl BulkJudgment {
    pub async fn load(client: &Client, event: EventId, judgment: &Judgment) -> Result<Self> {
        let markup = client.read(LOAD_FORM.at(&[&event])).field("judgment", judgment.action).page();
        let (markup, session) = tokio::try_join!(markup, without_list(client, event))?;
        let mut form = Form::with_fields(JUDGE_MANY.at(&[&event]), Fields::read(&markup));
        form.use_session(session);
        judgment.fill(&mut form)?;
        let (keeps_track, sets_type) = (judgment.track.is_none(), judgment.contribution_type.is_some());
        for (switch, on) in [("use_review_track", keeps_track), ("override_contrib_type", sets_type)] {
            if form.has(switch) {
                form.tick(switch, on)?;
            }
        }
        Ok(Self { event, judgment: judgment.clone(), form })
    }

    /// How the event's rules for mail will see an abstract once it is judged.
    pub fn classify(&self, known: &ExportedAbstract) -> Classification {
        let tracks = match (self.judgment.accepts(), self.judgment.track) {
            (true, Some(track)) => [track].into(),
            (true, None) => known.tracks().iter().map(|track| track.id).collect(),
            (false, _) => known.submitted_for_tracks.iter().map(|track| track.id).collect(),
        };
        let contribution_type = match self.judgment.contribution_type {
            Some(_) => self.form.text("accepted_contrib_type").parse().ok(),
            None => known.submitted_contrib_type.as_ref().map(|submitted| submitted.id),
        };
        Classification { tracks, contribution_type }
    }

    /// Gives the abstracts as they are then, in the order of an export.
    pub async fn send(self, writer: &Writer, ids: &[AbstractId]) -> Result<Vec<ExportedAbstract>> {
        let Self { event, judgment, mut form } = self;
        // The form has a field for each abstract, and was loaded for none.
        form.add_all("abstract_id", ids.iter().map(ToString::to_string).collect());
        let sent = form.submit_for_redirect(writer, judgment.describe(ids)).await;
        let is_judged = |now: &ExportedAbstract| {
            now.state == judgment.action.state()
                && judgment.track.is_none_or(|track| now.accepted_track.as_ref().is_some_and(|it| it.id == track))
        };
        let look = async {
            let now = export_some(writer, event, ids).await?;
            Ok(Some(now).filter(|now| now.len() == ids.len() && now.iter().all(is_judged)))
        };
        confirm(sent, look).await
    }
}
