use futures::FutureExt;
use indico::contributions::Contribution;
use indico::events::{self, CalendarDetails, Event, clocks};
use indico::layout::{self, PageLink};
use indico_model::people::StoredPerson;
use indico_model::text::html_to_markdown;
use indico_model::time::{LocalTime, Zone};
use indico_model::{Code, EventType, Place, if_allowed};

use crate::tools::common::rows::{ContributionRow, MaterialRow, rows_of};
use crate::tools::common::session_rows::{SessionRow, session_rows};
use crate::tools::prelude::*;
use crate::workflows::overview::{self, Extent, Overview};
use crate::workflows::sessions;

pub fn tool() -> Tool {
    let description = "Read an event: dates, place, description, chairs, contacts, material, pages, video-call link, \
        and a list of its talks. Give event_id, or any link to the event as instance.";
    Tool::read("get_event", description, run).prefers_linked_event().lists(&["contributions", "sessions"]).routes(&[
        events::READ,
        events::CALENDAR,
        events::FOLLOW_LINK,
        events::IS_PUBLISHED,
        overview::ROUTES,
        sessions::ROUTES,
        layout::LIST,
    ])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: Option<EventId>,
    /// What to list. events lists nothing, and is fastest.
    #[serde(default)]
    detail: Detail,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Detail {
    Events,
    #[default]
    Contributions,
    Subcontributions,
    Sessions,
}

#[derive(Serialize)]
struct EventDetails {
    event_id: EventId,
    title: String,
    event_type: EventType,
    start: LocalTime,
    end: LocalTime,
    timezone: Zone,
    url: String,
    #[serde(flatten)]
    place: Place,
    video_call_url: Option<String>,
    category_id: Option<CategoryId>,
    category: Option<String>,
    protected: bool,
    /// Only when false, for a manager: nobody else sees the programme yet.
    published: Option<bool>,
    label: Option<Label>,
    chairs: Vec<StoredPerson>,
    contact_emails: Vec<String>,
    contact_phones: Vec<String>,
    keywords: Vec<String>,
    description: String,
    material: Vec<MaterialRow>,
    /// Of a conference's site.
    pages: Vec<Page>,
    contributions: Option<Vec<ContributionRow>>,
    sessions: Option<Vec<SessionRow>>,
}

#[derive(Serialize)]
struct Page {
    title: String,
    url: String,
}

#[derive(Serialize)]
struct Label {
    title: String,
    message: Option<String>,
    not_happening: bool,
}

async fn run(call: Call, Parameters { event_id, detail }: Parameters) -> Result<EventDetails> {
    let client = call.client();
    let id = event_id.ok_or_else(|| Error::invalid_input("Give event_id, or a link to the event as instance."))?;
    let unaligned = Event::read_unaligned(client, id).shared();
    let programme = async {
        let extent = match detail {
            Detail::Events => return Ok((None, None)),
            Detail::Sessions => return Ok((None, Some(session_rows(client, id).await?.1))),
            Detail::Subcontributions => Extent::WithSubcontributions,
            Detail::Contributions if call.wants_all() => Extent::Whole,
            Detail::Contributions if call.is_first_page() => Extent::FirstPage,
            Detail::Contributions => Extent::LaterPages,
        };
        Ok::<_, Error>((Some(Overview::read(client, id, unaligned.clone(), extent).await?), None))
    };
    let header = async {
        let mut event = unaligned.clone().await?;
        let has_site = event.kind == EventType::Conference && !matches!(detail, Detail::Events);
        let can_manage = event.can_manage;
        let site = async {
            if has_site { pages_and_publication(client, id, can_manage).await } else { Ok(Default::default()) }
        };
        let ((), site) = tokio::try_join!(clocks::align_contents(client, [&mut event]), site)?;
        Ok::<_, Error>((event, site))
    };
    let (programme, header, calendar) = tokio::join!(programme, header, CalendarDetails::read(client, id));
    let (event, (pages, published)) = header?;
    let calendar =
        or_warn(&call, calendar, Code::Auth, "Contacts, pages and a plugin's video-call link are left out.")?;
    let (overview, sessions) = or_warn(&call, programme, Code::Unpublished, "The programme is left out.")?;
    if overview.as_ref().is_some_and(|overview| overview.lacks_tracks_and_types) {
        call.warn("In a conference this large, tracks and types are left out. list_contributions gives them.");
    }
    let contributions = overview.map(|overview| rows_of(&call, overview.in_order(&event.zone)));
    let row = |contribution| ContributionRow::new(contribution, client, id, &event.zone);
    let (category_id, category) = event.category.clone().unzip();
    Ok(EventDetails {
        contributions: contributions.map(|all: Vec<Contribution>| all.into_iter().map(row).collect()),
        sessions,
        pages: pages.into_iter().map(|PageLink { title, url }| Page { title, url }).collect(),
        video_call_url: calendar.video_call_url(&event),
        contact_emails: calendar.contact_emails,
        contact_phones: calendar.contact_phones,
        event_id: id,
        title: event.title,
        event_type: event.kind,
        start: event.zone.local(event.start),
        end: event.zone.local(event.end),
        timezone: event.zone,
        url: event.url,
        place: event.place,
        category_id,
        category,
        protected: event.is_protected,
        published: published.filter(|is_published| !is_published),
        label: event.label.map(|label| Label {
            title: label.title,
            message: label.message,
            not_happening: label.not_happening,
        }),
        chairs: event.chairs,
        keywords: event.keywords,
        description: html_to_markdown(&event.description_html),
        material: MaterialRow::all(event.material),
    })
}

/// Only managers may ask whether the programme is published; others get a warning in place of a draft.
async fn pages_and_publication(
    client: &Client,
    id: EventId,
    can_manage: bool,
) -> Result<(Vec<PageLink>, Option<bool>)> {
    let publication = async { if can_manage { if_allowed(events::is_published(client, id).await) } else { Ok(None) } };
    let (pages, published) = tokio::join!(layout::list(client, id), publication);
    Ok((if_allowed(pages)?.unwrap_or_default(), published?))
}

/// A part that this caller cannot have does not cost them the rest.
fn or_warn<T: Default>(call: &Call, part: Result<T>, tolerated: Code, consequence: &str) -> Result<T> {
    match part {
        Err(error) if error.code == tolerated => {
            call.warn(format!("{consequence} {}", call.advised(error)));
            Ok(T::default())
        }
        other => other,
    }
}
