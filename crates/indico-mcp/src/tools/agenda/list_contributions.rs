use indico::contributions::{self, Contribution, Slots};
use indico::events::{self, Event};
use indico_model::text::Words;
use indico_model::time::{Day, Zone};

use crate::tools::common::rows::ContributionRow;
use crate::tools::prelude::*;
use crate::workflows::{contribution_lists, sessions};

pub fn tool() -> Tool {
    let description = "List an event's talks, scheduled or not, with their contribution_id.";
    Tool::read("list_contributions", description, run).lists(&["contributions"]).routes(&[
        events::READ,
        contributions::LIST,
        contributions::SLOTS,
        contributions::ANY_SUBCONTRIBUTIONS,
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
struct Contributions {
    event_id: EventId,
    timezone: Zone,
    contributions: Vec<ContributionRow>,
}

async fn run(call: Call, given: Parameters) -> Result<Contributions> {
    let (client, event_id) = (call.client(), given.event_id);
    let words = Words::new(given.query.as_deref());
    let contributions = async {
        let all = match words.is_empty() {
            true => contributions::list(client, event_id).await?,
            false => contributions::list_with_subcontributions(client, event_id).await?,
        };
        match given.session_id {
            Some(_) => contribution_lists::add_session_ids(client, event_id, all).await,
            None => Ok(all),
        }
    };
    let header = Slots::with_event(client, event_id, given.unscheduled != Some(true));
    let ((Event { zone, .. }, posters), mut contributions) = tokio::try_join!(header, contributions)?;
    posters.apply_to(&mut contributions, &zone);
    if let Some(session) = given.session_id {
        contributions.retain(|contribution| contribution.session_id == Some(session));
        if contributions.is_empty() {
            sessions::require_known(client, event_id, session).await?;
        }
    }
    let day = given.day.map(|day| day.date_in(&zone));
    contributions.retain_mut(|contribution| {
        given.unscheduled.is_none_or(|unscheduled| unscheduled == contribution.start.is_none())
            && (day.is_none() || day == contribution.start.map(|start| zone.local(start).date()))
            && (words.is_empty()
                || contribution_lists::is_found(&words, &searchable(contribution), &mut contribution.subcontributions))
    });
    contribution_lists::sort(&mut contributions);
    let contributions = contributions
        .into_iter()
        .map(|contribution| ContributionRow::new(contribution, client, event_id, &zone))
        .collect();
    Ok(Contributions { event_id, timezone: zone, contributions })
}

fn searchable(contribution: &Contribution) -> Vec<String> {
    let people = contribution.people.iter().flat_map(|person| [&person.first_name, &person.last_name]);
    let context =
        [&contribution.session_title, &contribution.track, &contribution.place.room_name].into_iter().flatten();
    let own = [&contribution.title, &contribution.code, &contribution.board_number];
    own.into_iter().chain(people).chain(context).chain(&contribution.keywords).cloned().collect()
}
