use indico_agenda::{Key, Plan};
use indico_model::EntryKind;
use indico_model::time::{LocalTime, Zone};

use crate::tools::prelude::*;
use crate::workflows::timetable::{self, LiveProgramme, TimetableChange};

pub fn tool() -> Tool {
    let description = "Take an entry out of the timetable. A conference's talk is kept, unscheduled. A break or block is \
        deleted, which needs INDICO_ALLOW_DELETE; so are a meeting's talks, which also needs delete_contents.";
    let undo = Undo::Except("Whatever it deletes; a coordinator's unscheduling of a poster in a draft");
    let effects = Effects { deletes: Deletes::Sometimes, undo, ..Effects::EDITS };
    Tool::write("unschedule_timetable_entry", effects, description, prepare)
        .may_delete_contents()
        .routes(&[timetable::REMOVE])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    entry_id: EntryId,
}

#[derive(Serialize)]
struct Removed {
    event_id: EventId,
    entry_id: EntryId,
    kind: EntryKind,
    title: String,
    /// The slot that it had.
    start: Option<LocalTime>,
    end: Option<LocalTime>,
    timezone: Zone,
    contribution_id: Option<ContributionId>,
    session_id: Option<SessionId>,
    deleted: bool,
    unscheduled_contribution_ids: Vec<ContributionId>,
    deleted_contribution_ids: Vec<ContributionId>,
}

struct Removal {
    change: TimetableChange,
    entry_id: EntryId,
    key: Key,
}

async fn prepare(call: Call, Parameters { event_id, entry_id }: Parameters) -> Result<Removal> {
    let (live, key) = LiveProgramme::read_for_removing(call.client(), event_id, entry_id).await?;
    let mut draft = live.draft();
    draft.remove(key);
    Ok(Removal { change: live.prepare(draft).await?, entry_id, key })
}

impl Change for Removal {
    async fn preview(&self, _: &Client) -> Result<Preview> {
        self.change.preview().await?;
        let result = Removed { deleted: false, ..self.report() };
        let Losses { contributions, others, .. } = self.losses();
        let gone =
            json!({"start": result.start, "end": result.end, "deleted_titles": ([others, contributions].concat())});
        Ok(Preview::new(result, Changes::removing(gone)))
    }

    async fn apply(self, writer: &Writer) -> Result<Receipt> {
        self.change.apply(writer).await?;
        Ok(Receipt::new(self.report()))
    }

    fn losses(&self) -> Losses {
        let Plan { before, deleted, .. } = &self.change.plan;
        let titles = |are_contributions: bool| {
            let keys = deleted.iter().filter(|key| before[**key].is_contribution() == are_contributions);
            keys.map(|key| before.title(*key).to_owned()).collect()
        };
        Losses { contributions: titles(true), are_movable: true, others: titles(false) }
    }
}

impl Removal {
    fn report(&self) -> Removed {
        let (Plan { before, after, deleted, .. }, key) = (&self.change.plan, self.key);
        let contribution_ids = |are_deleted: bool| {
            let gone = before.scheduled().filter(|(key, ..)| after[*key].start.is_none());
            gone.filter(|(key, ..)| deleted.contains(key) == are_deleted)
                .filter_map(|(_, it, _)| it.contribution_id)
                .collect()
        };
        let period = before.shown_period(key);
        Removed {
            event_id: self.change.live.event.id,
            entry_id: self.entry_id,
            kind: before[key].kind,
            title: before.title(key).to_owned(),
            start: period.map(|period| before.zone.local(period.start)),
            end: period.map(|period| before.zone.local(period.end)),
            timezone: before.zone.clone(),
            contribution_id: before[key].contribution_id,
            session_id: before[key].session.and_then(|session| before[session].id),
            deleted: deleted.contains(&key),
            unscheduled_contribution_ids: contribution_ids(false),
            deleted_contribution_ids: contribution_ids(true),
        }
    }
}
