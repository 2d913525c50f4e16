use indico::events::{self, Event};

use crate::tools::prelude::*;

pub fn tool() -> Tool {
    let description = "Delete an event with everything in it, and cancel its room bookings. This cannot be undone.";
    Tool::old_write("delete_event", Effects::DELETES, description, run).routes(&[events::DELETE])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    /// The event's exact current title.
    confirm_title: String,
}

#[derive(Serialize)]
struct Deleted {
    event_id: EventId,
    title: String,
    deleted: bool,
}

async fn run(call: Call, Parameters { event_id, confirm_title }: Parameters) -> Result<Deleted> {
    let title = Event::read(call.client(), event_id).await?.title;
    if confirm_title != title {
        return Err(Error::invalid_input(format!(
            "confirm_title is not the title of event {event_id}, so nothing was deleted. Check with get_event that this \
             is the event you mean."
        )));
    }
    events::delete(call.client(), event_id).await?;
    Ok(Deleted { event_id, title, deleted: true })
}
