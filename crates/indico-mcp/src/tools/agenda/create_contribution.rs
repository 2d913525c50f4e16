use indico::contributions::{self, ContributionEdit};
use indico::people::{Directory, PeopleEdit, Person};
use indico::text::TextChange;
use indico::time::LocalTime;
use indico::timetable::EntryKind;
use indico::{Minutes, Title, sessions};
use indico_agenda::{Details, Thing};

use crate::operations::timetable::{self, Current, Slot};
use crate::tools::prelude::*;

pub fn tool() -> Tool {
    let description = "Create a talk; with start, also schedule it. Speakers get the right to upload its material.";
    Tool::new("create_contribution", Effect::Create, description, run).routes(&[sessions::EDIT, timetable::MOVE])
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
enum Talk {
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

async fn run(call: Call, given: Parameters) -> Result<Talk> {
    match given.start {
        Some(start) => Ok(Talk::Scheduled(scheduled(call, given, start).await?.into())),
        None if given.shift_later => Err(Error::invalid_input("shift_later needs a start.")),
        None => unscheduled(call, given).await.map(Talk::Unscheduled),
    }
}

async fn scheduled(call: Call, given: Parameters, start: LocalTime) -> Result<Slot> {
    let mut current = Current::read(&call, given.event_id).await?;
    let session = match given.session_id {
        Some(id) => Some(current.session(id).await?),
        None => None,
    };
    if session.is_none() && given.duration_minutes.is_none() {
        current.learn_talk_length().await?;
    }
    let length = given.duration_minutes.map_or(current.programme.talk_length_in(session), Minutes::duration);
    let mut draft = current.draft();
    let talk = draft.add(Thing { session, ..Thing::new(EntryKind::Contribution, &given.title, length) });
    draft.edit(talk, Details { description: given.description, people: given.persons, ..Details::default() })?;
    draft.place(talk, current.destination(start, None, given.shift_later)?)?;
    current.change(draft, talk).await
}

async fn unscheduled(call: Call, given: Parameters) -> Result<Created> {
    let Parameters { event_id, title, description, duration_minutes, persons, session_id, .. } = given;
    let client = call.client();
    // Also shows, before anything is created, that the session exists.
    let usual_length = match session_id {
        Some(session) => sessions::talk_length(client, event_id, session).await?,
        None => None,
    };
    let (duration, people) = (duration_minutes.or(usual_length), PeopleEdit::whole_list(persons));
    let description = description.map(|text| TextChange::whole(text, false));
    let new = ContributionEdit { title: Some(title), description, duration, people, ..ContributionEdit::default() };
    let directory = Directory::new(event_id);
    let mut talk = contributions::create(client, event_id, &new, &directory).await?;
    call.warn_of(directory.notes());
    if session_id.is_some() {
        // Outside its session, the talk lacks that session's protection, so this step is not given up.
        let moved = contributions::set_session(&client.uncancellable(), event_id, talk.id, session_id).await;
        talk = moved.map_err(|error| error.and(format_args!("The talk exists (contribution_id {}).", talk.id)))?;
    }
    Ok(Created {
        event_id,
        contribution_id: talk.id,
        public_id: talk.public_id,
        title: talk.title,
        duration_minutes: talk.duration.as_mins(),
        session_id: talk.session_id,
        url: contributions::url(client, event_id, talk.id),
    })
}
