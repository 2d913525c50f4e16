//! Copying an event so that the copy is never more open than the original.

use indico::access::{self, Access, Guarded};
use indico::categories::{self, Category};
use indico::events::{self, CloneItems, Dates, Event, clocks};
use indico::{Client, Owner, Route};
use indico_model::ids::{CategoryId, EventId};
use indico_model::{Error, EventType, ProtectionMode, Result, if_allowed};

use super::drift::{self, Drift};
use crate::runtime::Call;

pub const ROUTES: Route = Route::group(&[
    events::CLONE,
    events::MOVE,
    categories::READ,
    access::SAVE,
    events::PUBLISH,
    events::UNSCHEDULE_CALL,
    clocks::ASK,
    drift::ROUTES,
]);

/// Where copies go, and how they get there.
pub struct Destination {
    pub category: CategoryId,
    /// Set if a copy made straight in `category` would be more open. It is then made here, beside the original,
    /// where it is exactly as open, and moved once it has what it needs.
    beside_original: Option<CategoryId>,
    /// Whether the original owes its protection to its category.
    pub needs_own_protection: bool,
    /// Indico starts a conference as a draft, but publishes the copy of any other event.
    needs_unpublishing: bool,
}

impl Destination {
    pub async fn choose(client: &Client, original: &Event, wanted: Option<CategoryId>) -> Result<Self> {
        let Some((home, _)) = original.category else {
            return Err(Error::invalid_input(
                "An unlisted event cannot be copied: Indico would list the copy in a category.",
            ));
        };
        let category = wanted.unwrap_or(home);
        let is_draft =
            async { Ok(original.kind != EventType::Conference && !events::is_published(client, original.id).await?) };
        // One may be allowed to create events in a category that one cannot read; then Indico decides.
        let (target, needs_unpublishing) =
            tokio::try_join!(async { if_allowed(Category::read(client, category).await) }, is_draft)?;
        target.iter().try_for_each(Category::require_creation_right)?;
        if category == home {
            return Ok(Self { category, beside_original: None, needs_own_protection: false, needs_unpublishing });
        }
        let access = Access::load(client, guarded(original.id)).await?;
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
        Ok(Self { category, beside_original, needs_own_protection, needs_unpublishing })
    }

    /// The zone of `dates` must agree with the site.
    pub async fn copy(&self, call: &Call, original: &Event, contents: &CloneItems, dates: &Dates) -> Result<Event> {
        let drift = Drift::between(&Dates { timezone: dates.timezone.clone(), ..original.dates() }, dates)?;
        let id = contents.copy(call.client(), original, self.beside_original.unwrap_or(self.category), dates).await?;
        // Stopping now would leave a copy that is too open, or has wrong times.
        let client = &call.client().old_uncancellable();
        let finishing = async {
            if self.needs_unpublishing {
                let hiding = events::set_published(client, id, false).await;
                hiding.map_err(|error| {
                    error.and("Its programme may be public: set published: false with update_event.")
                })?;
            }
            if contents.schedules_call {
                let closing = events::unschedule_call(client, id).await;
                closing.map_err(|error| error.and("Its call for abstracts may open by itself."))?;
            }
            if let Some(drift) = drift {
                drift.repair(call, id).await?;
            }
            if self.needs_own_protection {
                let mut access = Access::load(client, guarded(id)).await?;
                access.set_mode(ProtectionMode::Protected)?;
                access.save().await?;
            }
            if self.beside_original.is_some() {
                events::move_to(client, id, self.category).await?;
            }
            Ok::<_, Error>(())
        };
        finishing.await.map_err(|error| error.and(format_args!("The unfinished copy is event {id}.")))?;
        events::read_new(client, id, dates.start).await
    }
}

fn guarded(event: EventId) -> Guarded {
    Guarded::InEvent(Owner::Event(event))
}
