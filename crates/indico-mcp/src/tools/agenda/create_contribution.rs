use indico::contributions::{self, ContributionEdit};
use indico_agenda::{Activity, Details, Shift};
use indico_model::people::{PeopleEdit, Person};
use indico_model::text::TextChange;
use indico_model::time::LocalTime;
use indico_model::{EntryKind, Minutes, Title};

use super::entry_change::{EntryChange, destination};
use super::shifting::Shifting;
use crate::tools::prelude::*;
use crate::workflows::session_members::{self, UnscheduledContribution};
use crate::workflows::timetable::{self, LiveProgramme};

pub fn tool() -> Tool {
    let description = "Create a talk; with start, also schedule it. Speakers get the right to upload its material.";
    // With shift_later, other entries lose their times.
    let effects = Effects { overwrites: true, ..Effects::ADDS };
    Tool::write("create_contribution", effects, description, prepare)
        .routes(&[session_members::CREATE, timetable::MOVE])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    title: Title,
    description: Option<String>,
    /// By default the session's, or else the event's.
    duration_minutes: Option<Minutes>,
    persons: Option<Vec<Person>>,
    session_id: Option<SessionId>,
    start: Option<LocalTime>,
    session_block_id: Option<SessionBlockId>,
    #[serde(flatten)]
    shifting: Shifting,
}

enum Creation {
    Scheduled(Box<EntryChange>),
    Unscheduled(EventId, Box<UnscheduledContribution>),
}

#[derive(Serialize)]
struct Created {
    event_id: EventId,
    contribution_id: ContributionId,
    public_id: PublicId,
    title: String,
    duration_minutes: i64,
    session_id: Option<SessionId>,
    url: String,
}

async fn prepare(call: Call, given: Parameters) -> Result<Creation> {
    match given.start {
        Some(start) => Ok(Creation::Scheduled(scheduled(call, given, start).await?.into())),
        None if given.shifting.wish(call.client())? != Shift::Nothing || given.session_block_id.is_some() => {
            Err(Error::invalid_input("shift_later and session_block_id need a start."))
        }
        None => Ok(Creation::Unscheduled(given.event_id, unscheduled(call, given).await?.into())),
    }
}

async fn scheduled(call: Call, given: Parameters, start: LocalTime) -> Result<EntryChange> {
    let shift = given.shifting.wish(call.client())?;
    let mut live = LiveProgramme::read(call.client(), given.event_id).await?;
    let to = destination(&live, start, given.session_block_id, shift)?;
    let of_block = to.block.and_then(|block| live.programme[block].session);
    let session = match given.session_id {
        Some(id) => Some(live.session(id).await?),
        None => of_block,
    };
    if of_block.is_some() && of_block != session {
        return Err(Error::invalid_input("session_block_id is a block of another session than session_id."));
    }
    if session.is_none() && given.duration_minutes.is_none() {
        live.learn_contribution_length().await?;
    }
    let length = given.duration_minutes.map_or(live.programme.contribution_length_in(session), Minutes::duration);
    let mut draft = live.draft();
    let contribution = draft.add(Activity { session, ..Activity::new(EntryKind::Contribution, &given.title, length) });
    draft
        .edit(contribution, Details { description: given.description, people: given.persons, ..Details::default() })?;
    let rule = draft.place(contribution, to)?;
    EntryChange::prepare(live, draft, contribution, rule).await
}

async fn unscheduled(call: Call, given: Parameters) -> Result<UnscheduledContribution> {
    let values = ContributionEdit {
        title: Some(given.title),
        description: given.description.map(|text| TextChange::whole(text, false)),
        duration: given.duration_minutes,
        people: PeopleEdit::whole_list(given.persons),
        ..ContributionEdit::default()
    };
    let prepared = UnscheduledContribution::prepare(call.client(), given.event_id, values, given.session_id).await;
    // Managing the session does not allow a talk without a slot, nor does managing talks open the session's form.
    prepared
        .map_err(|error| if given.session_id.is_some() { Right::ManageEvent.in_place_of_lesser(error) } else { error })
}

impl Change for Creation {
    async fn preview(&self, client: &Client) -> Result<Preview> {
        match self {
            Self::Scheduled(change) => change.preview(client).await,
            Self::Unscheduled(event_id, new) => Ok(Preview::new(json!({"event_id": event_id}), new.changes()?)),
        }
    }

    async fn apply(self, writer: &Writer) -> Result<Receipt> {
        let (event_id, created) = match self {
            Self::Scheduled(change) => return change.apply(writer).await,
            Self::Unscheduled(event_id, new) => (event_id, new.create(writer).await?),
        };
        Ok(Receipt::new(Created {
            event_id,
            contribution_id: created.id,
            public_id: created.public_id,
            title: created.title,
            duration_minutes: created.duration.as_mins(),
            session_id: created.session_id,
            url: contributions::url(writer, event_id, created.id),
        }))
    }
}
