//! Where copies go, and how they get there without being more open than the original.

use indico::access::{Access, AccessEdit};
use indico::categories::{self, Category};
use indico::events::{self, Event};
use indico::{Client, Owner, Writer};
use indico_model::ids::{CategoryId, EventId};
use indico_model::{Error, ProtectionMode, Result, if_allowed};

pub struct Destination {
    pub category: CategoryId,
    /// Where a copy is made. If it would be more open in `category`, that is beside the original, where it is exactly
    /// as open.
    pub(super) made_in: CategoryId,
    /// Whether the original owes its protection to its category.
    pub needs_own_protection: bool,
}

impl Destination {
    pub(super) async fn choose(client: &Client, original: &Event, wanted: Option<CategoryId>) -> Result<Self> {
        let Some((home, _)) = original.category else {
            return Err(Error::invalid_input(
                "An unlisted event cannot be copied: Indico would list the copy in a category.",
            ));
        };
        let category = wanted.unwrap_or(home);
        categories::require_creation_right(client, category).await?;
        let direct = Self { category, made_in: category, needs_own_protection: false };
        if category == home {
            return Ok(direct);
        }
        let access = Access::load(client, Owner::Event(original.id)).await?;
        let needs_own_protection = original.is_protected && access.stored().mode == ProtectionMode::Inheriting;
        // Indico forgets, in another category, that an event is kept out of listings; a move keeps that.
        if !needs_own_protection && !access.has_limited_visibility() {
            return Ok(direct);
        }
        if !if_allowed(Category::read(client, home).await)?.is_some_and(|home| home.can_create_events) {
            return Err(Error::forbidden(format!(
                "A copy in category {category} would be more open than the original. Keeping it closed needs the right to \
                 create events in the original's category ({home}) too, or an original that is protected itself."
            )));
        }
        Ok(Self { category, made_in: home, needs_own_protection })
    }

    /// Brings a copy here from where it was made.
    pub(super) async fn receive(&self, writer: &Writer, copy: EventId) -> Result<()> {
        if self.needs_own_protection {
            let mut edit = AccessEdit::new(Access::load(writer, Owner::Event(copy)).await?);
            edit.set_mode(ProtectionMode::Protected)?;
            edit.save(writer).await?;
        }
        if self.made_in != self.category {
            events::move_to(writer, copy, self.category).await?;
        }
        Ok(())
    }
}
