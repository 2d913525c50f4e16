//! Giving minutes back their earlier text, or removing those that we began.

use indico_model::text::differing_parts;
use indico_model::{Changes, Code, Result};
use serde::{Deserialize, Serialize};

use super::source::{READ_SOURCE, Revision, StoredText};
use super::write::{WRITE, send};
use crate::Owner;
use crate::http::{Route, Verb, Writer, confirm};
use crate::undo::{Record, Reversal, Undoing, as_conflict, changed_since};

const DELETE: Route = Route::new(Verb::Delete, READ_SOURCE.path);

#[derive(Serialize, Deserialize)]
pub struct MinutesSaved {
    pub(super) owner: Owner,
    /// `None` if there were no minutes.
    pub(super) before: Option<StoredText>,
    pub(super) written: StoredText,
}

impl Record for MinutesSaved {
    const KIND: &'static str = "minutes_saved";
    const ROUTES: Route = Route::group(&[WRITE, DELETE]);

    async fn reverse(self, undoing: &Undoing) -> Result<Reversal> {
        let Self { owner, before, written } = self;
        let thing = format!("the minutes of {owner}");
        let current = match Revision::current(&undoing.client, owner).await {
            Err(error) if error.code == Code::NotFound && before.is_none() => None,
            current => current.map_err(|error| as_conflict(&thing, error))?,
        };
        let now = current.as_ref().map(Revision::stored);
        if now == before {
            return Ok(Reversal::default());
        }
        let text = now.as_ref().map(StoredText::text);
        let Some(current) = current.filter(|_| now.as_ref() == Some(&written)) else {
            let where_it_differs = |text: String| {
                let [_, now] = differing_parts(&written.text(), &text, 250);
                now
            };
            return Err(changed_since(thing, "text", text.map(where_it_differs)));
        };
        let mut changes = Changes::default();
        changes.note("text", text, before.as_ref().map(StoredText::text));
        // What Markdown cannot show, such as a colour, may be all that differs.
        if changes.is_empty() {
            changes.note("source", Some(&written.source), before.as_ref().map(|before| &before.source));
        }
        Ok(Reversal::new(vec![(thing, changes)], async move |writer| match before {
            Some(before) => send(&writer, owner, Some(current.id), &before).await.map(drop),
            None => remove(&writer, owner).await,
        }))
    }
}

async fn remove(writer: &Writer, owner: Owner) -> Result<()> {
    let sent = writer.write(DELETE.at(&[&owner.event(), &owner.in_event()]), "removing the minutes").done().await;
    confirm(sent, async { Ok(Revision::current(writer, owner).await?.is_none().then_some(())) }).await
}
