use indico::events::{self, Event};
use indico::{contributions, sessions};
use indico_model::EventType;

use crate::tools::prelude::*;
use crate::workflows::{contribution_lists, deletion, protection};

pub fn tool() -> Tool {
    let description = "Delete a session with its blocks and breaks. In a conference its talks stay, unscheduled. In a \
        meeting Indico deletes them too, which needs delete_contents.";
    let routes = &[events::READ, contributions::LIST, sessions::DELETE, protection::ROUTES];
    Tool::old_write("delete_session", Effects::DELETES, description, run).routes(routes)
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    session_id: SessionId,
    #[serde(default)]
    delete_contents: bool,
}

#[derive(Serialize)]
struct Deleted {
    event_id: EventId,
    session_id: SessionId,
    title: String,
    deleted: bool,
    deleted_contribution_ids: Vec<ContributionId>,
    kept_contribution_ids: Vec<ContributionId>,
}

async fn run(call: Call, Parameters { event_id, session_id, delete_contents }: Parameters) -> Result<Deleted> {
    let client = call.client();
    let (event, sessions, contributions) = tokio::try_join!(
        Event::read(client, event_id),
        sessions::list(client, event_id),
        contribution_lists::with_session_ids(client, event_id)
    )?;
    let session = sessions
        .iter()
        .find(|session| session.id == session_id)
        .ok_or_else(|| sessions::missing(event_id, session_id))?;
    let its_contributions = contributions.iter().filter(|contribution| contribution.session_id == Some(session_id));
    let (lost, kept): (Vec<_>, Vec<_>) =
        its_contributions.partition(|contribution| event.kind != EventType::Conference && contribution.start.is_some());
    deletion::permit_losing(
        &call,
        &lost.iter().map(|contribution| contribution.title.as_str()).collect::<Vec<_>>(),
        delete_contents,
    )?;

    let kept_contribution_ids: Vec<_> = kept.iter().map(|contribution| contribution.id).collect();
    protection::keep_protected(call.client(), &event, &sessions, &kept_contribution_ids, Some(session_id), None)
        .await?;
    sessions::delete(client.old_writer(), event_id, session_id).await?;
    match kept.iter().filter(|contribution| contribution.start.is_some()).count() {
        0 => {}
        count => call.warn(format!("{count} talk(s) lost their slots, and are now unscheduled and in no session.")),
    }
    let deleted_contribution_ids = lost.iter().map(|contribution| contribution.id).collect();
    Ok(Deleted {
        event_id,
        session_id,
        title: session.title.clone(),
        deleted: true,
        deleted_contribution_ids,
        kept_contribution_ids,
    })
}
