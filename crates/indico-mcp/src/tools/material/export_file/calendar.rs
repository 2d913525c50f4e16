use indico::Route;
use indico::events::{self, Dashboard, calendar_file};

use super::{Export, Format, Parameters};
use crate::files::FileName;
use crate::tools::common::days::{self, UserClock};
use crate::tools::prelude::*;
use crate::workflows::calendar::{self, Calendar, Selection};
use crate::workflows::speaker::{self, Speaker};

pub const ROUTES: Route = Route::group(&[calendar::ROUTES, events::DASHBOARD, speaker::ROUTES, days::ROUTES]);

pub async fn export(call: &Call, given: Parameters) -> Result<Export> {
    if given.format.is_some_and(|format| format != Format::Ics) {
        return Err(Error::invalid_input("A calendar's format is ics."));
    }
    let (Calendar { title, appointments }, clock) = match (given.event_id, &given.event_ids) {
        (Some(event), _) => (of_event(call.client(), event, &given).await?, UserClock::default()),
        (None, Some(events)) if events.is_empty() => return Err(Error::invalid_input("event_ids is empty.")),
        (None, Some(events)) => {
            given.allow_only(&["event_ids"], "A calendar of event_ids")?;
            (Calendar::of_events(call.client(), events.iter().copied().collect()).await?, UserClock::default())
        }
        (None, None) => of_days(call, given).await?,
    };
    let (name, entries) = (FileName::of_title(&title, ".ics"), appointments.len());
    Ok(Export { clock, ..Export::of_bytes(name, calendar_file(appointments).into_bytes(), entries) })
}

async fn of_event(client: &Client, event: EventId, given: &Parameters) -> Result<Calendar> {
    if let Some(contribution) = given.contribution_id {
        given.allow_only(&["event_id", "contribution_id", "talks"], "A calendar of one talk")?;
        return Calendar::of_contribution(client, event, contribution).await;
    }
    given.allow_only(&["event_id", "session_id", "talks", "speaker"], "A calendar of one event")?;
    let speaker = Speaker::of(client, given.speaker.as_deref().unwrap_or_default()).await?;
    match (given.session_id, given.talks || speaker.is_some()) {
        (None, false) => Calendar::of_events(client, [event].into()).await,
        (session, wants_contributions) => {
            Calendar::of_timetable(client, event, &Selection { session, wants_contributions, speaker }).await
        }
    }
}

async fn of_days(call: &Call, given: Parameters) -> Result<(Calendar, UserClock)> {
    given.allow_only(&["category_id", "from_date", "to_date", "timezone"], "Without event_id, a calendar")?;
    let (client, (window, clock)) = (call.client(), given.days.or_from_today().resolve(call).await?);
    if let Some(category) = given.category_id {
        return Ok((Calendar::of_category(client, category, window).await?, clock));
    }
    let Dashboard { events: own, closed, is_cut_off } = Dashboard::read(client, window).await?;
    if is_cut_off || !closed.is_empty() {
        call.warn(
            "The user may have a part in further events, closed to them or far from today. list_my_events says more.",
        );
    }
    if own.is_empty() {
        return Err(Error::not_found("The user has no event on these days."));
    }
    let calendar = Calendar::of_events(client, own.iter().map(|event| event.id).collect()).await?;
    Ok((Calendar { title: "My Indico events".to_owned(), ..calendar }, clock))
}
