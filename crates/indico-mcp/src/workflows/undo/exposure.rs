//! A text may have been replaced so that its event could be opened. Its return then shows it to new readers.

use indico::Route;
use indico::events::traces::{self, OpenedScope};
use indico::events::{EventEdited, log};
use indico::undo::{Record, Undoing};
use indico_model::ids::EventId;
use indico_model::text::comma_list;
use indico_model::time::Timestamp;
use indico_model::{Changes, Result};

pub(super) const ROUTES: Route = log::READ;
const TEXTS: [&str; 4] = ["description", "text", "source", "url"];

/// The sentence for texts that return to an event which has been opened since the change `ended`.
pub(super) async fn of_old_texts(
    undoing: &Undoing,
    changes: &[&(String, Changes)],
    (event, ended): (EventId, Timestamp),
) -> Result<Option<String>> {
    let with_texts = changes.iter().filter(|(_, changes)| TEXTS.iter().any(|field| changes.fills(field)));
    let things: Vec<_> = with_texts.map(|(thing, _)| thing).collect();
    if things.is_empty() {
        return Ok(None);
    }
    let is_of_the_event_itself = undoing.stored.iter().any(|stored| stored.kind == EventEdited::KIND);
    let in_words = |opened| match opened {
        OpenedScope::Event => Some(format!("event {event} has been opened")),
        _ if is_of_the_event_itself => None,
        OpenedScope::Programme => Some("the programme has been published".to_owned()),
        OpenedScope::Contribution(id) => Some(format!("talk {id} has been opened")),
    };
    let opened: Vec<_> =
        traces::opened_since(&undoing.client, event, ended).await?.into_iter().filter_map(in_words).collect();
    Ok((!opened.is_empty()).then(|| {
        format!(
            "Since the change, {}, and its new readers may get the earlier text of {}.",
            comma_list(opened, 5),
            comma_list(things, 5)
        )
    }))
}
