use indico::events;
use indico_model::text::comma_list;
use indico_model::time::{LocalTime, Zone};

use crate::tools::common::days::{self, Days, UserClock};
use crate::tools::common::owner::Within;
use crate::tools::common::rows::{EventPeriod, EventRow, rows_of};
use crate::tools::prelude::*;
use crate::workflows::my_events::{self, Involvement, MyEvent, MyEvents, Role, Talk};

pub fn tool() -> Tool {
    let description = "List the user's events from today on, with their roles, their talks and whether each has \
        material. get_event gives an event's video-call link.";
    Tool::read("list_my_events", description, run)
        .lists(&["events"])
        .default_limit(50)
        .routes(&[my_events::LIST, days::ROUTES])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    #[serde(flatten)]
    days: Days,
    /// Also the events of favourite categories.
    #[serde(default)]
    include_followed: bool,
}

#[derive(Serialize)]
struct Events {
    #[serde(flatten)]
    clock: UserClock,
    events: Vec<Row>,
}

#[derive(Serialize)]
struct Row {
    #[serde(flatten)]
    event: Header,
    /// Only when true: it is listed for its category alone.
    followed: Option<bool>,
    roles: Vec<Role>,
    talks: Vec<TalkRow>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Header {
    Open(EventRow),
    Closed {
        event_id: EventId,
        title: String,
        #[serde(flatten)]
        period: EventPeriod,
        /// The user may not open it.
        closed: bool,
        url: String,
    },
}

#[derive(Serialize)]
struct TalkRow {
    title: String,
    #[serde(flatten)]
    within: Within,
    start: Option<LocalTime>,
    user_start: Option<LocalTime>,
    /// Left out where the user cannot tell.
    has_material: Option<bool>,
}

impl Row {
    fn new(event: MyEvent, client: &Client, clock: &UserClock) -> Self {
        let rows = |talks: Vec<Talk>, zone: &Zone| {
            let row = |Talk { owner, title, start, has_material }| TalkRow {
                title,
                within: owner.into(),
                start: start.map(|start| zone.local(start)),
                user_start: start.and_then(|start| clock.if_other(zone, start)),
                has_material,
            };
            talks.into_iter().map(row).collect()
        };
        let open = |event| Header::Open(EventRow::seen_by(clock, event));
        match event {
            MyEvent::Own(event, Involvement { roles, talks, .. }) => Self {
                event: open(&event),
                followed: None,
                roles: Vec::from_iter(roles),
                talks: rows(talks, &event.zone),
            },
            MyEvent::Followed(event) => {
                Self { event: open(&event), followed: Some(true), roles: Vec::new(), talks: Vec::new() }
            }
            MyEvent::Closed(event, zone, talks) => Self {
                event: Header::Closed {
                    event_id: event.id,
                    title: event.title,
                    period: EventPeriod::new(event.start, event.end, &zone, clock),
                    closed: true,
                    url: events::url(client, event.id),
                },
                followed: None,
                roles: vec![Role::Speaker],
                talks: rows(talks, &zone),
            },
        }
    }
}

async fn run(call: Call, Parameters { days, include_followed }: Parameters) -> Result<Events> {
    let client = call.client();
    client.require_token()?;
    let hint = days.hint_at_the_past();
    let (window, mut clock) = days.or_from_today().resolve(&call).await?;
    let MyEvents { list, closed } = my_events::list(client, window, include_followed, call.items_wanted()).await?;
    let events: Vec<MyEvent> = rows_of(&call, list);
    clock.align_at_events(client, events.iter().filter_map(MyEvent::header).collect::<Vec<_>>()).await?;
    client.warn_of(hint.filter(|_| events.is_empty()));
    warn_of_gaps(&call, &events, closed);
    Ok(Events { events: events.into_iter().map(|event| Row::new(event, client, &clock)).collect(), clock })
}

fn warn_of_gaps(call: &Call, events: &[MyEvent], closed: Vec<EventId>) {
    let those_where = |holds: fn(&Involvement) -> bool| -> Vec<_> {
        let id = |event: &MyEvent| {
            if let MyEvent::Own(event, part) = event { holds(part).then_some(event.id) } else { None }
        };
        events.iter().filter_map(id).collect()
    };
    let gaps = [
        (closed, "The user also has a part in events that they may not open", ""),
        (
            those_where(|part| part.may_lack_talks),
            "Indico does not show the user every talk that they may have",
            " The programme may be a draft.",
        ),
        (
            those_where(|part| part.omits_subcontributions),
            "Subcontributions were not looked at in long conferences",
            " search with speaker \"me\" finds them.",
        ),
        (
            those_where(|part| part.talks.iter().any(|talk| talk.has_material.is_none())),
            "A talk without has_material may have files that are closed to the user",
            "",
        ),
    ];
    for (ids, gap, advice) in gaps.into_iter().filter(|(ids, ..)| !ids.is_empty()) {
        call.warn(format!("{gap}: event_id {}.{advice}", comma_list(&ids, 30)));
    }
}
