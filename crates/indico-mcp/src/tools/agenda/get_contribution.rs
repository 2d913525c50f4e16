use indico::contributions::{self, Contribution, ContributionPage, CustomField};
use indico::events::{self, Event};
use indico::{Client, Owner, material};
use indico_model::people::StoredPerson;
use indico_model::text::stored_to_markdown;
use indico_model::time::{LocalTime, Zone};
use indico_model::{Code, Place, if_allowed};

use crate::tools::common::rows::{MaterialRow, SubcontributionRow};
use crate::tools::prelude::*;

pub fn tool() -> Tool {
    let description = "Read one talk: abstract, people, time, subcontributions and material. Give contribution_id, or \
        public_id for the number that people quote (\"talk #205\").";
    let routes = &[
        events::READ,
        contributions::READ,
        contributions::LIST,
        contributions::SUBCONTRIBUTIONS,
        contributions::SLOTS,
        material::LIST,
    ];
    Tool::read("get_contribution", description, run).routes(routes)
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    contribution_id: Option<ContributionId>,
    public_id: Option<PublicId>,
}

#[derive(Serialize)]
struct ContributionDetails {
    event_id: EventId,
    contribution_id: ContributionId,
    public_id: PublicId,
    title: String,
    start: Option<LocalTime>,
    end: Option<LocalTime>,
    timezone: Option<Zone>,
    duration_minutes: i64,
    /// Only when true. The times and the length are then its block's.
    poster: Option<bool>,
    session_id: Option<SessionId>,
    session: Option<String>,
    session_block_id: Option<SessionBlockId>,
    #[serde(flatten)]
    place: Place,
    track: Option<String>,
    r#type: Option<String>,
    code: String,
    board_number: String,
    url: String,
    keywords: Vec<String>,
    description: String,
    material: Vec<MaterialRow>,
    subcontributions: Vec<SubcontributionRow>,
    custom_fields: Vec<CustomFieldRow>,
    persons: Vec<StoredPerson>,
}

#[derive(Serialize)]
struct CustomFieldRow {
    name: String,
    value: serde_json::Value,
}

async fn run(
    call: Call,
    Parameters { event_id, contribution_id, public_id }: Parameters,
) -> Result<ContributionDetails> {
    let client = call.client();
    let id = match (contribution_id, public_id) {
        (Some(id), None) => id,
        (None, Some(public_id)) => contributions::numbered(client, event_id, public_id).await?,
        _ => return Err(Error::invalid_input("Give either contribution_id or public_id.")),
    };
    let outline = async {
        let page = ContributionPage::read(client, event_id, id).await?;
        let parts = contributions::subcontributions_of(client, event_id, id, page.as_ref()).await;
        // A meeting shows the parts of a talk only to those who may see the meeting.
        Ok::<_, Error>((page, if_allowed(parts)?))
    };
    let (event, contribution, folders, outline) = tokio::join!(
        Event::read(client, event_id),
        Contribution::read(client, event_id, id),
        material::folders_of(client, Owner::Contribution(event_id, id)),
        outline,
    );
    // A speaker may see their talk and not its event.
    let event = match event {
        Err(error) if error.code == Code::Forbidden && contribution.is_ok() => None,
        event => Some(event?),
    };
    let (contribution, (page, parts)) = match contribution {
        Err(error) if error.code == Code::Auth => {
            let contribution = from_export(client, event_id, id).await?.ok_or(error)?;
            let parts = contribution.subcontributions.clone();
            (contribution, (None, Some(parts)))
        }
        contribution => (contribution?, outline?),
    };
    if parts.is_none() {
        call.warn("Any subcontributions are left out: Indico shows them only with the whole programme.");
    }
    let slot = contribution.slot(client, event_id, event.as_ref(), async { Ok(page) }).await?;
    let poster = slot.as_ref().filter(|slot| slot.is_poster);
    Ok(ContributionDetails {
        event_id,
        contribution_id: id,
        public_id: contribution.public_id,
        start: slot.as_ref().map(|slot| slot.start),
        end: slot.as_ref().map(|slot| slot.end),
        timezone: slot.as_ref().map(|slot| slot.timezone.clone()).or(event.map(|event| event.zone)),
        title: contribution.title,
        duration_minutes: poster.map_or(contribution.duration, |slot| slot.length_in(&slot.timezone)).as_mins(),
        poster: poster.map(|_| true),
        session_id: contribution.session_id,
        session: contribution.session_title,
        session_block_id: contribution.block,
        place: contribution.place,
        track: contribution.track,
        r#type: contribution.kind,
        code: contribution.code,
        board_number: contribution.board_number,
        url: contributions::url(client, event_id, id),
        keywords: contribution.keywords,
        description: stored_to_markdown(&contribution.description),
        material: MaterialRow::all(folders?),
        subcontributions: parts.into_iter().flatten().map(SubcontributionRow::from).collect(),
        custom_fields: contribution
            .custom_fields
            .into_iter()
            .map(|CustomField { name, value }| CustomFieldRow { name, value })
            .collect(),
        persons: contribution.people,
    })
}

/// For a token that may only use the export API.
async fn from_export(client: &Client, event: EventId, id: ContributionId) -> Result<Option<Contribution>> {
    Ok(contributions::list_from_export(client, event, true)
        .await?
        .into_iter()
        .find(|contribution| contribution.id == id))
}
