use indico::contributions::{self, Contribution, Slots};
use indico::events::{self, Event};
use indico::text::Words;
use indico::time::{Day, Zone};

use crate::operations::{sessions, talks};
use crate::shapes::rows::TalkRow;
use crate::tools::prelude::*;

pub fn tool() -> Tool {
    let description = "List an event's talks, scheduled or not, with their contribution_id.";
    Tool::new("list_contributions", Effect::Read, description, run).lists(&["contributions"]).routes(&[
        events::READ,
        contributions::LIST,
        contributions::SLOTS,
        sessions::ROUTES,
    ])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    day: Option<Day>,
    session_id: Option<SessionId>,
    /// Words of a title, person, session, track, keyword or room.
    query: Option<String>,
    /// true: only talks without a slot. false: only those with one.
    unscheduled: Option<bool>,
}

#[derive(Serialize)]
struct Talks {
    event_id: EventId,
    timezone: Zone,
    contributions: Vec<TalkRow>,
}

async fn run(call: Call, given: Parameters) -> Result<Talks> {
    let (client, event_id) = (call.client(), given.event_id);
    let talks = async {
        match given.session_id {
            Some(_) => talks::with_session_ids(client, event_id).await,
            None => contributions::list(client, event_id).await,
        }
    };
    let header = Slots::with_event(client, event_id, given.unscheduled != Some(true));
    let ((Event { zone, .. }, posters), mut talks) = tokio::try_join!(header, talks)?;
    posters.apply_to(&mut talks, &zone);
    if let Some(session) = given.session_id {
        talks.retain(|talk| talk.session_id == Some(session));
        if talks.is_empty() {
            sessions::require_known(client, event_id, session).await?;
        }
    }
    let (day, words) = (given.day.map(|day| day.date_in(&zone)), Words::new(given.query.as_deref()));
    talks.retain(|talk| {
        given.unscheduled.is_none_or(|unscheduled| unscheduled == talk.start.is_none())
            && (day.is_none() || day == talk.start.map(|start| zone.local(start).date()))
            && words.all_in(searchable(talk))
    });
    talks::sort(&mut talks);
    let contributions = talks.into_iter().map(|talk| TalkRow::new(talk, client, event_id, &zone)).collect();
    Ok(Talks { event_id, timezone: zone, contributions })
}

fn searchable(talk: &Contribution) -> impl Iterator<Item = &String> {
    let people = talk.people.iter().flat_map(|person| [&person.first_name, &person.last_name]);
    let context = [&talk.session_title, &talk.track, &talk.place.room_name].into_iter().flatten();
    [&talk.title, &talk.code].into_iter().chain(people).chain(context).chain(&talk.keywords)
}
