//! Taking an entry out of the timetable.

use indico_model::text::comma_list;

use crate::{Draft, Key, Programme, SessionKey};

impl Programme {
    /// The session that Indico deletes along with this entry, as it does with a meeting's last block of one.
    pub fn session_ending_with(&self, key: Key) -> Option<SessionKey> {
        let session = self[key].session.filter(|_| !self.is_conference && self[key].is_block())?;
        self.blocks_of(session).all(|block| block == key).then_some(session)
    }
}

impl Draft {
    /// Removes an entry with its contents. A conference keeps its contributions, unscheduled; all else is deleted.
    pub fn remove(&mut self, key: Key) {
        if let Some(session) = self.after.session_ending_with(key) {
            let members = self.after.activities().filter(|(_, it)| it.start.is_none() && it.session == Some(session));
            for unscheduled in members.map(|(key, _)| key).collect::<Vec<_>>() {
                self.after[unscheduled].session = None;
            }
            let title = &self.after[session].title;
            self.warnings.push(format!(
                "It is the last block of session {title:?}, which is deleted too, with its material and minutes."
            ));
        }
        let contents = self.contents(key).to_vec();
        let breaks = contents.iter().map(|child| &self.after[*child]).filter(|child| !child.is_contribution());
        let breaks: Vec<_> = breaks.map(|child| format!("{:?}", child.title)).collect();
        if !breaks.is_empty() {
            self.warnings.push(format!("The block's breaks go with it: {}.", comma_list(breaks, 10)));
        }
        for gone in contents.into_iter().chain([key]) {
            (self.after[gone].start, self.after[gone].parent) = (None, None);
            if !(self.after.is_conference && self.after[gone].is_contribution()) {
                self.deleted.insert(gone);
            }
        }
        self.removed.push(key);
    }
}
