use indico::contributions;
use indico::events::{self, Event};

use crate::tools::prelude::*;

pub fn tool() -> Tool {
    let description = "Delete an event with everything in it, and cancel its room bookings. This cannot be undone.";
    let effects = Effects { mails: Mails::Sometimes, ..Effects::DELETES };
    Tool::write("delete_event", effects, description, prepare).routes(&[events::DELETE, contributions::LIST])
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

struct Deletion(Event);

async fn prepare(call: Call, Parameters { event_id, confirm_title }: Parameters) -> Result<Deletion> {
    let event = Event::read(call.client(), event_id).await?;
    if confirm_title != event.title {
        return Err(Error::invalid_input(format!(
            "confirm_title is not the title of event {event_id}, so nothing was deleted. Check with get_event that this \
             is the event you mean."
        )));
    }
    if !event.can_manage {
        return Err(Right::ManageEvent.refusal(format!("The token's user may not delete event {event_id}.")));
    }
    Ok(Deletion(event))
}

impl Change for Deletion {
    async fn preview(&self, client: &Client) -> Result<Preview> {
        let (event, dates) = (&self.0, self.0.dates());
        let contributions = contributions::list(client, event.id).await?;
        client.warn(
            "Its material, minutes and registrations go with it. Indico cancels the room bookings that are linked to \
             it, and mails their bookers and the rooms' owners.",
        );
        let changes = Changes::removing(json!({
            "title": event.title,
            "start": dates.start,
            "end": dates.end,
            "timezone": dates.timezone,
            "category_id": event.category.as_ref().map(|(id, _)| id),
            "contribution_count": contributions.len(),
        }));
        Ok(Preview::new(json!({"event_id": event.id, "title": event.title}), changes))
    }

    async fn apply(self, writer: &Writer) -> Result<Receipt> {
        let Event { id: event_id, title, .. } = self.0;
        events::delete(writer, event_id).await?;
        Ok(Receipt::new(Deleted { event_id, title, deleted: true }))
    }
}
