//! The caller's events, with their roles and talks in each.
//!
//! - `involvement`: what they have to do with an event that they may open
//! - `talks`: their talks, by each route that has any

mod involvement;
mod talks;

use futures::future::try_join_all;
use indico::contents::Selection;
use indico::events::{self, CalendarEntry, Dashboard, DashboardCalendar, Event, MOST_ON_DASHBOARD, Scan, clocks};
use indico::{Client, Route};
use indico_model::Result;
use indico_model::ids::EventId;
use indico_model::text::Words;
use indico_model::time::{Timestamp, Window, Zone};

pub use involvement::{Involvement, Role};
pub use talks::Talk;

use super::scan::{ListStart, events_titled};
use super::speaker::{self, Speaker};

pub const LIST: Route = Route::group(&[
    events::DASHBOARD,
    events::FAVOURITES,
    events::SCAN,
    speaker::ROUTES,
    involvement::ROUTES,
    talks::ROUTES,
]);

pub enum MyEvent {
    Own(Event, Involvement),
    /// It is in a favourite category, and has nothing else to do with the caller.
    Followed(Event),
    /// The caller may see their talks, but not the event.
    Closed(CalendarEntry, Zone, Vec<Talk>),
}

impl MyEvent {
    pub fn header(&self) -> Option<&Event> {
        if let Self::Own(event, _) | Self::Followed(event) = self { Some(event) } else { None }
    }

    fn place_in_list(&self) -> (Timestamp, EventId) {
        match self {
            Self::Own(event, _) | Self::Followed(event) => (event.start, event.id),
            Self::Closed(event, ..) => (event.start, event.id),
        }
    }
}

pub struct MyEvents {
    pub list: ListStart<MyEvent>,
    /// Further events that the caller has a part in, but may see nothing of.
    pub closed: Vec<EventId>,
}

/// In start order, and no more than `wanted`, as each may cost requests.
pub async fn list(client: &Client, window: Window, include_followed: bool, wanted: usize) -> Result<MyEvents> {
    client.require_token()?;
    let followed = async {
        if !include_followed {
            return Ok(ListStart::whole(Vec::new()));
        }
        Ok(events_titled(Scan::of_favourites(client, window), &Words::default(), wanted).await?.finish(client))
    };
    let (calendar, me, favourites, followed) = tokio::try_join!(
        DashboardCalendar::read(client, window),
        Speaker::caller(client),
        events::favourites(client),
        followed
    )?;
    let (Dashboard { events, closed: unopened, is_cut_off }, exports) =
        complete(client, &me, calendar, window, wanted).await?;
    if is_cut_off {
        client.warn(format!("May not be complete: Indico names only the {MOST_ON_DASHBOARD} events nearest to today."));
    }
    let is_own = |event: &Event| events.iter().any(|own| own.id == event.id);
    let mut items: Vec<_> = followed.items.into_iter().filter(|event| !is_own(event)).map(MyEvent::Followed).collect();
    items.extend(events.into_iter().map(|event| MyEvent::Own(event, Involvement::default())));

    let mut closed = Vec::new();
    let in_closed = try_join_all(unopened.iter().map(|event| talks::in_closed(client, &me, event.id))).await?;
    for (event, found) in unopened.into_iter().zip(in_closed) {
        match found {
            Some((zone, _)) if !window.overlaps(event.start, event.end, &zone) => {}
            Some((zone, talks)) if !talks.is_empty() => items.push(MyEvent::Closed(event, zone, talks)),
            _ => closed.push(event.id),
        }
    }

    items.sort_by_key(MyEvent::place_in_list);
    let is_incomplete = followed.is_incomplete || items.len() > wanted;
    items.truncate(wanted);
    let mut own = Vec::new();
    for item in &mut items {
        if let MyEvent::Own(event, part) = item {
            own.push((event, part));
        }
    }
    let (mut events, places): (Vec<_>, Vec<_>) = own.into_iter().unzip();
    clocks::align_contents(client, events.iter_mut().map(|event| &mut **event).collect::<Vec<_>>()).await?;
    let events: Vec<&Event> = events.into_iter().map(|event| &*event).collect();
    for (place, part) in places.into_iter().zip(Involvement::in_each(client, &me, &favourites, &events, exports).await?)
    {
        *place = part;
    }
    Ok(MyEvents { list: ListStart { items, is_incomplete }, closed })
}

/// For the short events that the page is likely to show, the export with talks takes the place of the header's.
async fn complete(
    client: &Client,
    me: &Speaker,
    calendar: DashboardCalendar,
    window: Window,
    wanted: usize,
) -> Result<(Dashboard, Vec<Selection>)> {
    let first = calendar.entries.get(..wanted).unwrap_or(&calendar.entries);
    let short: Vec<_> = first.iter().filter(|it| talks::is_short(it.start, it.end)).map(|it| it.id).collect();
    let others: Vec<_> = calendar.entries.iter().map(|entry| entry.id).filter(|id| !short.contains(id)).collect();
    let (user_zone, spans) = (window.user_zone().unwrap_or(Zone::UTC), first.iter().map(CalendarEntry::span).collect());
    let (exports, mut events, _) = tokio::try_join!(
        talks::exported(client, me, &short),
        events::read_many(client, &others, Window::default()),
        // The site's offsets are remembered, so asking now saves a round trip later.
        clocks::at_events(client, &user_zone, spans)
    )?;
    events.extend(exports.iter().map(|export| export.event.clone()));
    Ok((calendar.with_events(client, events).await?, exports))
}
