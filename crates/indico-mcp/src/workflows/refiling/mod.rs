//! Moving an event to another category, where it is no more open than it was.

mod category_move;
mod undo;

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use indico::access::{self, Access, AccessEdit};
use indico::events::{self, Event};
use indico::{Client, Owner, Right, Route, Writer, categories, users};
use indico_model::ids::{CategoryId, EventId};
use indico_model::{Cause, Changes, Error, ProtectionMode, Result};
use tokio::sync::Mutex;

pub use undo::EventRefiled;

use category_move::CategoryMove;

pub const ROUTES: Route = Route::group(&[events::MOVE, categories::READ, access::SAVE, users::WHO]);

/// Where events are to go. The way there is read once for each category that they leave.
pub struct NewCategory {
    id: CategoryId,
    moves: Mutex<HashMap<CategoryId, CategoryMove>>,
}

/// A move that is checked but not yet sent.
pub struct Refiling {
    record: EventRefiled,
    /// If the event would be more open without a protection of its own.
    protection: Option<AccessEdit>,
}

impl NewCategory {
    pub fn new(id: CategoryId) -> Self {
        Self { id, moves: Mutex::default() }
    }

    /// `None` if it is there already.
    pub async fn prepare(&self, client: &Client, event: EventId) -> Result<Option<Refiling>> {
        let (stored, access) = tokio::try_join!(Event::read(client, event), Access::load(client, Owner::Event(event)))?;
        let Some((from, _)) = stored.category else {
            return Err(Error::invalid_input(
                "category_id: an unlisted event would be published by its move, for good. Do that in Indico.",
            ));
        };
        if from == self.id {
            return Ok(None);
        }
        let mut moves = self.moves.lock().await;
        let category_move = match moves.entry(from) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(CategoryMove::between(client, from, self.id).await?),
        };
        require_rights(client, category_move, &access).await?;
        if !category_move.from.as_ref().is_some_and(|from| from.can_create_events) {
            client.cannot_undo(format!("Moving back needs the right to create events in category {from}."));
        }
        warn_of_audience(client, category_move, &access);
        let mut protection = category_move.opens(&access).then(|| AccessEdit::new(access));
        if let Some(edit) = &mut protection {
            edit.set_mode(ProtectionMode::Protected)?;
            edit.warn_of_dropped_permissions(client);
        }
        Ok(Some(Refiling { record: EventRefiled { event, from, to: self.id }, protection }))
    }
}

/// Without the first, Indico would file a request and mail the category's managers.
async fn require_rights(client: &Client, CategoryMove { from, to, .. }: &CategoryMove, event: &Access) -> Result<()> {
    if !to.can_create_events {
        let refusal = format!("The token's user may not put events into category {} ({:?}).", to.id, to.title);
        return Err(Right::CreateEvents.refusal(refusal).because(Cause::MayNotCreateEvents));
    }
    if to.can_manage || !from.as_ref().is_some_and(|from| from.can_manage) {
        return Ok(());
    }
    let caller = users::who(client).await?.map(|caller| caller.user_id);
    let mut managers = event.stored().entries.iter().filter(|entry| entry.manages());
    match managers.any(|entry| caller.is_some() && entry.principal.user_id() == caller) {
        true => Ok(()),
        false => Err(Error::conflict(format!(
            "The token's user manages {} through its category, and could be locked out of it in category {}. Grant \
             them manage on the event itself first.",
            event.protectable, to.id
        ))),
    }
}

fn warn_of_audience(client: &Client, category_move: &CategoryMove, event: &Access) {
    let to = category_move.to.id;
    client.warn(format!("Category {to} lists what moves into it by title, and its managers manage that."));
    if category_move.opens(event) {
        client.warn(format!(
            "More people could open it in category {to}, so an event that owes its protection to its category gets \
             one of its own. Those who could read it only through the old category no longer can."
        ));
    } else if category_move.to.is_protected && event.stored().mode == ProtectionMode::Inheriting {
        client
            .warn(format!("An event that inherits its protection now has that of category {to}, which is protected."));
    }
}

impl Refiling {
    pub fn changes(&self) -> Changes {
        let mut changes = Changes::default();
        changes.note("category_id", self.record.from, self.record.to);
        if self.protection.is_some() {
            changes.note("protection_mode", ProtectionMode::Inheriting, ProtectionMode::Protected);
        }
        changes
    }

    /// The event is closed first, so that it is never more open, and a cancellation does not leave it merely closed.
    pub async fn save(self, writer: &Writer) -> Result<Changes> {
        writer.require_uncancelled()?;
        let (writer, changes) = (writer.uncancellable(), self.changes());
        if let Some(protection) = self.protection {
            protection.save(&writer).await?;
        }
        events::move_to(&writer.recording(&self.record), self.record.event, self.record.to).await?;
        Ok(changes)
    }
}
