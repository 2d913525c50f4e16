//! Changing the times and blocks of entries.

use indico_model::ids::{ContributionId, EntryId, SessionBlockId, SessionId};
use indico_model::time::{Date, SignedDuration, Timestamp, Zone};
use indico_model::{Error, Result};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::json;

use super::dialog::{Dialog, DialogReply, Dialogs, dialog};
use crate::contributions;
use crate::form::Form;
use crate::http::{Request, Route, Target, Verb, Writer, confirm, is_gone};
use crate::timetable::Entry;

const fn post(path: &'static str) -> Route {
    Route::new(Verb::Post, path)
}

const SET_PERIOD: Dialog = dialog!("entry/{entry}/edit/datetime", post);
const SET_TIME: Dialog = dialog!("entry/{entry}/edit/time", Route::form, &["time", "duration"]);
const SHIFT: Dialog = dialog!("entry/{entry}/shift", post);
const FIT: Dialog = dialog!("block/{block}/fit", post);
const APPEND: Route = post("event/{event}/manage/timetable/session/{session}/block/{block}/schedule");
const REMOVE_IN_SESSION: Route = post("event/{event}/manage/timetable/session/{session}/entry/{entry}/delete");
const SCHEDULE: Route = post("event/{event}/manage/timetable/");
const SET_START: Route = Route::new(Verb::Patch, "event/{event}/manage/timetable/{entry}");
const SHOW: Dialog = dialog!("entry/{entry}/info", Route::get);
const MOVE: Route = post("event/{event}/manage/timetable/entry/{entry}/move");

pub const REMOVE: Route = Route::new(Verb::Delete, "event/{event}/manage/timetable/{entry}").also(&[
    REMOVE_IN_SESSION,
    SHOW.of_event,
    SHOW.of_session,
]);
pub const RETIME: Route = Route::group(&[
    SET_PERIOD.of_event,
    SET_PERIOD.of_session,
    SET_TIME.of_session,
    SHIFT.of_session,
    FIT.of_session,
    APPEND,
    SCHEDULE,
    SET_START,
    contributions::SET_LENGTH,
    MOVE,
]);

/// Makes one change to a timetable.
pub struct Editor<'a> {
    pub writer: &'a Writer,
    pub dialogs: Dialogs,
    pub zone: &'a Zone,
    /// Names the write for error messages.
    pub action: String,
}

impl Editor<'_> {
    fn write(&self, target: Target) -> Request<'_> {
        self.writer.write(target, &self.action)
    }

    /// The quickest change, for the event's managers. It stretches nothing, and a block's contents do not follow.
    pub async fn set_start(&self, entry: EntryId, start: Timestamp) -> Result<()> {
        self.write(SET_START.at(&[&self.dialogs.event, &entry])).body(json!({"start_dt": start})).done().await
    }

    /// As quick, for a top-level contribution that ends on its day and within the event.
    pub async fn set_length(&self, contribution: ContributionId, length: SignedDuration) -> Result<()> {
        contributions::set_length(self.writer, self.dialogs.event, contribution, length, &self.action).await
    }

    /// A block's contents follow its start, and it must end on the day that it now starts. A contribution or break
    /// stretches its block.
    pub async fn set_period(&self, entry: EntryId, start: Timestamp, end: Timestamp) -> Result<()> {
        let request = self.write(self.dialogs.target(SET_PERIOD, Some(&entry)));
        request.field("startDate", self.zone.local(start)).field("endDate", self.zone.local(end)).done().await
    }

    /// As [`Self::set_period`], for a block that ends after midnight. It cannot move one to an earlier time.
    pub async fn set_overnight(&self, entry: EntryId, start: Timestamp, end: Timestamp) -> Result<()> {
        let mut form = Form::load(self.writer, self.dialogs.target(SET_TIME, Some(&entry))).await?;
        self.set_slot(&mut form, start, end)?;
        form.submit::<IgnoredAny>(self.writer, &self.action).await.map(drop)
    }

    /// Moves a block with its contents to any day, and with it whatever starts after its end on its old day.
    pub async fn shift(&self, entry: EntryId, start: Timestamp) -> Result<()> {
        self.write(self.dialogs.target(SHIFT, Some(&entry))).field("startDate", self.zone.local(start)).done().await
    }

    pub async fn fit(&self, block: SessionBlockId) -> Result<()> {
        self.write(self.dialogs.target(FIT, Some(&block))).done().await
    }

    /// For the event's managers. The contribution takes the block's session, or at the top level none.
    pub async fn schedule(
        &self,
        contribution: ContributionId,
        start: Timestamp,
        block: Option<SessionBlockId>,
    ) -> Result<EntryId> {
        #[derive(Deserialize)]
        struct Scheduled {
            id: EntryId,
            start_dt: Timestamp,
        }
        let body =
            json!({"contribution_id": contribution, "start_dt": start, "session_block_id": block, "force": true});
        let Scheduled { id, start_dt } = self.write(SCHEDULE.at(&[&self.dialogs.event])).body(body).json().await?;
        if start_dt != start {
            return Err(Error::unsupported(format!(
                "Indico put it at {} instead, as entry {id}.",
                self.zone.local(start_dt)
            )));
        }
        Ok(id)
    }

    /// How a coordinator schedules one of their session's contributions: as late in a block as there is room.
    pub async fn append(
        &self,
        contribution: ContributionId,
        session: SessionId,
        block: SessionBlockId,
        day: Date,
    ) -> Result<Entry> {
        let request = self.write(APPEND.at(&[&self.dialogs.event, &session, &block]));
        request
            .body(json!({"contribution_ids": [contribution], "day": day}))
            .json::<DialogReply>()
            .await?
            .entry(self.zone)
    }

    pub async fn move_into(&self, entry: EntryId, block: EntryId) -> Result<()> {
        self.write(MOVE.at(&[&self.dialogs.event, &entry])).body(json!({"parent_id": block})).done().await
    }

    /// Indico keeps the entry's UTC time of day.
    pub async fn move_out(&self, entry: EntryId, utc_day: Date) -> Result<()> {
        self.write(MOVE.at(&[&self.dialogs.event, &entry])).body(json!({"day": utc_day})).done().await
    }

    /// Unschedules a conference's contributions. Anything else in or under the entry is deleted.
    pub async fn remove(&self, entry: EntryId) -> Result<()> {
        let target = match &self.dialogs.session {
            Some(session) => REMOVE_IN_SESSION.at(&[&self.dialogs.event, session, &entry]),
            None => REMOVE.at(&[&self.dialogs.event, &entry]),
        };
        self.write(target).done().await
    }

    /// The same, and sees that the entry is gone.
    pub async fn remove_and_confirm(&self, entry: EntryId) -> Result<()> {
        let shown = self.writer.read(self.dialogs.target(SHOW, Some(&entry))).json::<IgnoredAny>();
        confirm(self.remove(entry).await, is_gone(shown)).await
    }
}
