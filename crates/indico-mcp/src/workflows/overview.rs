//! The contributions that are listed with an event.
//!
//! Only managers get a fast list. For anyone else a large conference's timetable takes a third of the time of its
//! export, and has all that fills the first pages.

use indico::contributions::{self, Contribution, MOST_IN_A_QUICK_EXPORT, Slots};
use indico::events::Event;
use indico::{Client, Route};
use indico_model::ids::EventId;
use indico_model::time::Zone;
use indico_model::{EventType, Result};

use super::contribution_lists;
use super::scan::ListStart;

pub const ROUTES: Route = Route::group(&[contributions::LIST, contributions::SLOTS]);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    FirstPage,
    /// It must begin as the first page did.
    LaterPages,
    Whole,
    WithSubcontributions,
}

pub struct Overview {
    list: ListStart<Contribution>,
    /// The times that replace the contributions' own.
    slots: Slots,
    pub lacks_tracks_and_types: bool,
}

impl Overview {
    /// `header` is awaited only where it decides something, so that a manager's list need not wait for it.
    pub async fn read(
        client: &Client,
        id: EventId,
        header: impl Future<Output = Result<Event>> + Clone,
        extent: Extent,
    ) -> Result<Self> {
        let exported = || contributions::list_from_export(client, id, extent == Extent::WithSubcontributions);
        let (is_paged, same_header) = (matches!(extent, Extent::FirstPage | Extent::LaterPages), header.clone());
        let listed = async {
            if extent != Extent::WithSubcontributions
                && let Some(listed) = contributions::list_for_managers(client, id).await?
            {
                return Ok(Some(listed));
            }
            let has_timetable = |event: Event| event.kind == EventType::Conference && !event.can_manage;
            if is_paged && has_timetable(header.await?) { Ok(None) } else { exported().await.map(Some) }
        };
        let timetable = async { contributions::timetable_with_posters(client, &same_header.await?).await };
        let (listed, timetable) = tokio::try_join!(listed, timetable)?;
        let slots = Slots::of(&timetable);
        let mut items: Vec<_> = timetable.into_iter().filter_map(Contribution::in_timetable).collect();
        if listed.is_some() || items.len() <= MOST_IN_A_QUICK_EXPORT {
            let listed = if let Some(listed) = listed { listed } else { exported().await? };
            return Ok(Self {
                list: ListStart::whole(listed),
                slots: slots.only_posters(),
                lacks_tracks_and_types: false,
            });
        }
        let is_incomplete = extent == Extent::FirstPage;
        if !is_incomplete {
            items.extend(exported().await?.into_iter().filter(|contribution| slots.get(contribution.id).is_none()));
        }
        Ok(Self { list: ListStart { items, is_incomplete }, slots, lacks_tracks_and_types: true })
    }

    /// `zone` is the event's, as the site has it.
    pub fn in_order(mut self, zone: &Zone) -> ListStart<Contribution> {
        self.slots.apply_to(&mut self.list.items, zone);
        contribution_lists::sort(&mut self.list.items);
        self.list
    }
}
