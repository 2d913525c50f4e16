use indico::contributions::{self, ContributionEdit};
use indico::people::Directory;
use indico::sessions;
use indico_agenda::{Activity, Details};
use indico_model::people::{PeopleEdit, Person};
use indico_model::text::TextChange;
use indico_model::time::LocalTime;
use indico_model::{EntryKind, Minutes, Title};

use crate::tools::prelude::*;
use crate::workflows::timetable::{self, LiveProgramme, Slot};

pub fn tool() -> Tool {
    let description = "Create a talk; with start, also schedule it. Speakers get the right to upload its material.";
    Tool::old_write("create_contribution", Effects::ADDS, description, run).routes(&[sessions::EDIT, timetable::MOVE])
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
    /// Push back what follows in the same block, or day and room.
    #[serde(default)]
    shift_later: bool,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Contribution {
    Scheduled(Box<Slot>),
    Unscheduled(Created),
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

async fn run(call: Call, given: Parameters) -> Result<Contribution> {
    match given.start {
        Some(start) => Ok(Contribution::Scheduled(scheduled(call, given, start).await?.into())),
        None if given.shift_later => Err(Error::invalid_input("shift_later needs a start.")),
        None => unscheduled(call, given).await.map(Contribution::Unscheduled),
    }
}

async fn scheduled(call: Call, given: Parameters, start: LocalTime) -> Result<Slot> {
    let mut live = LiveProgramme::read(&call, given.event_id).await?;
    let session = match given.session_id {
        Some(id) => Some(live.session(id).await?),
        None => None,
    };
    if session.is_none() && given.duration_minutes.is_none() {
        live.learn_contribution_length().await?;
    }
    let length = given.duration_minutes.map_or(live.programme.contribution_length_in(session), Minutes::duration);
    let mut draft = live.draft();
    let contribution = draft.add(Activity { session, ..Activity::new(EntryKind::Contribution, &given.title, length) });
    draft
        .edit(contribution, Details { description: given.description, people: given.persons, ..Details::default() })?;
    draft.place(contribution, live.destination(start, None, given.shift_later)?)?;
    live.change(draft, contribution).await
}

async fn unscheduled(call: Call, given: Parameters) -> Result<Created> {
    let Parameters { event_id, title, description, duration_minutes, persons, session_id, .. } = given;
    let client = call.client();
    // Also shows, before anything is created, that the session exists.
    let usual_length = match session_id {
        Some(session) => sessions::contribution_length(client, event_id, session).await?,
        None => None,
    };
    let (duration, people) = (duration_minutes.or(usual_length), PeopleEdit::whole_list(persons));
    let description = description.map(|text| TextChange::whole(text, false));
    let new = ContributionEdit { title: Some(title), description, duration, people, ..ContributionEdit::default() };
    let directory = Directory::new(event_id);
    let mut contribution = contributions::create(client, event_id, &new, &directory).await?;
    call.client().warn_of(directory.notes());
    if session_id.is_some() {
        // Outside its session, the talk lacks that session's protection, so this step is not given up.
        let moved =
            contributions::set_session(&client.old_uncancellable(), event_id, contribution.id, session_id).await;
        contribution =
            moved.map_err(|error| error.and(format_args!("The talk exists (contribution_id {}).", contribution.id)))?;
    }
    Ok(Created {
        event_id,
        contribution_id: contribution.id,
        public_id: contribution.public_id,
        title: contribution.title,
        duration_minutes: contribution.duration.as_mins(),
        session_id: contribution.session_id,
        url: contributions::url(client, event_id, contribution.id),
    })
}
