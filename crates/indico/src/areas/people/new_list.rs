//! A list of people that is ready to go into its form.

use indico_model::Result;
use serde_json::json;

use super::Rules;
use super::listed::ListedPerson;
use super::person_link::{ListKind, PersonLink};
use super::restore::ListRecorder;
use crate::form::Fields;

pub(crate) struct NewList {
    pub(super) field: &'static str,
    pub(super) kind: ListKind,
    pub(super) rules: Rules,
    pub(super) edited: EditedLinks,
}

pub(super) struct EditedLinks {
    /// As Indico takes them, which may differ from the form's even where the edit changes nothing.
    pub(super) links: Vec<PersonLink>,
    pub(super) is_changed: bool,
}

impl NewList {
    pub fn is_changed(&self) -> bool {
        self.edited.is_changed
    }

    /// For the record of the save.
    pub fn recorder(&self) -> ListRecorder {
        let listed = self.edited.links.iter().map(|link| ListedPerson::of(link, &self.rules));
        let strangers = listed.filter(|listed| listed.person_id.is_none()).collect();
        ListRecorder { field: self.field, rules: self.rules.clone(), strangers }
    }

    /// Comes after all other changes to the form.
    pub fn put(self, form: &mut Fields) -> Result<()> {
        let EditedLinks { links, is_changed } = self.edited;
        if is_changed {
            return form.set_json(self.field, &links);
        }
        if form.has_changes() && !links.is_empty() {
            // Sent back, the list would have to obey rules that the site may have made since. Left out, it stays.
            match self.kind.must_be_sent() {
                true => form.restate(self.field, vec![json!(links).to_string()]),
                false => form.leave_out(self.field),
            }
        }
        Ok(())
    }
}
