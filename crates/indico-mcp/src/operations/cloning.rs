//! Copying an event so that the copy is never more open than the original.

use indico::access::{self, Access, Guarded};
use indico::categories::{self, Category};
use indico::events::{self, CloneItems, Dates, Event, ProtectionMode};
use indico::ids::CategoryId;
use indico::{Client, Error, Owner, Result, Route, if_allowed};

use super::event_dates::{self, Drift};
use crate::registry::Call;

pub const ROUTES: Route =
    Route::group(&[events::CLONE, events::MOVE, categories::READ, access::SAVE, event_dates::ROUTES]);

/// Where copies go, and how they get there.
pub struct Destination {
    pub category: CategoryId,
    /// Set if a copy made straight in `category` would be more open. It is then made here, beside the original,
    /// where it is exactly as open, and moved once it has what it needs.
    beside_original: Option<CategoryId>,
    /// Whether the original owes its protection to its category.
    pub needs_own_protection: bool,
}

impl Destination {
    pub async fn choose(client: &Client, original: &Event, wanted: Option<CategoryId>) -> Result<Self> {
        let Some((home, _)) = original.category else {
            return Err(Error::invalid_input(
                "An unlisted event cannot be copied: Indico would list the copy in a category.",
            ));
        };
        let category = wanted.unwrap_or(home);
        if category == home {
            return Ok(Self { category, beside_original: None, needs_own_protection: false });
        }
        let (access, target) =
            tokio::try_join!(Access::load(client, guarded(original)), Category::read(client, category))?;
        target.require_creation_right()?;
        let needs_own_protection = original.is_protected && access.stored().mode == ProtectionMode::Inheriting;
        // Indico forgets, in another category, that an event is kept out of listings; a move keeps that.
        let beside_original = (needs_own_protection || access.has_limited_visibility()).then_some(home);
        if beside_original.is_some()
            && !if_allowed(Category::read(client, home).await)?.is_some_and(|home| home.can_create_events)
        {
            return Err(Error::forbidden(format!(
                "A copy in category {category} would be more open than the original. Keeping it closed needs the right to \
                 create events in the original's category ({home}) too, or an original that is protected itself."
            )));
        }
        Ok(Self { category, beside_original, needs_own_protection })
    }

    pub async fn copy(&self, call: &Call, original: &Event, contents: &CloneItems, dates: &Dates) -> Result<Event> {
        let (client, (start, _)) = (call.client(), dates.checked()?);
        let mut copy = contents.copy(client, original, self.beside_original.unwrap_or(self.category), start).await?;
        let id = copy.id;
        let finishing = async {
            if let Some(drift) = Drift::between(&original.dates(), dates)? {
                copy.end = drift.repair(call, id).await?.checked()?.1;
            }
            if self.needs_own_protection {
                let mut access = Access::load(client, guarded(&copy)).await?;
                access.set_mode(ProtectionMode::Protected)?;
                access.save().await?;
            }
            if self.beside_original.is_some() { events::move_to(client, id, self.category).await } else { Ok(copy) }
        };
        finishing.await.map_err(|error| error.and(format_args!("The unfinished copy is event {id}.")))
    }
}

fn guarded(event: &Event) -> Guarded {
    Guarded::InEvent(Owner::Event(event.id))
}
