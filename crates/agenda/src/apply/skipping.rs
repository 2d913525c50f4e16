//! Rows of a sheet that can stand for nothing in the event. They are listed, and the others go ahead.

use indico_model::Result;

use crate::agenda::Skipped;
use crate::id_index::IdIndex;
use crate::sheet::round_trip;
use crate::{Agenda, Item, ItemKind, Programme};

impl Agenda {
    /// Brings a sheet's rows up to date with the `programme`, which has its subcontributions if any row is one.
    pub fn reconcile(&mut self, programme: &Programme) -> Result<()> {
        let ids = IdIndex::of(programme);
        let mut lost_its_talk = false;
        let mut reason = |item: &Item| {
            let is_deleted = item.from_sheet.exported.is_some() && ids.find(item).is_none();
            if !item.is_subcontribution() {
                lost_its_talk = is_deleted;
            }
            let needs_slot = matches!(item.kind, Some(ItemKind::Break | ItemKind::SessionBlock));
            if is_deleted {
                Some("It has been deleted since the export.")
            } else if item.is_subcontribution() && !item.has_id() && lost_its_talk {
                Some("Its talk has been deleted since the export.")
            } else {
                (needs_slot && item.from_sheet.needs_no_slot && !item.has_id())
                    .then_some("It has no start, and only a talk can do without one.")
            }
        };
        if !self.rows.is_empty() {
            let origins = std::mem::take(&mut self.rows).into_iter().zip(std::mem::take(&mut self.places));
            for (item, (row, place)) in std::mem::take(&mut self.items).into_iter().zip(origins) {
                let Some(reason) = reason(&item) else {
                    self.push(item, row, place);
                    continue;
                };
                let exported_title = item.from_sheet.exported.and_then(|exported| exported.title);
                let title = item.title.map(|title| title.to_string()).or(exported_title);
                self.skipped.push(Skipped { row, title, reason: place.tab_prefix() + reason });
            }
        }
        self.skipped.sort_by_key(|skipped| skipped.row);
        round_trip::rebase(self, programme, &ids)
    }
}
