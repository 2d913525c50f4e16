//! A judge's decision, and what the forms for one abstract and for many have in common.

use indico_model::Result;
use indico_model::ids::{AbstractId, SessionId, TrackId};
use indico_model::reviewing::AbstractAction;
use indico_model::text::comma_list;

use super::choices::{choose_ids, choose_type};
use crate::form::Fields;
use crate::markdown;

/// Accepting an abstract creates its contribution. Without a `track` or a `contribution_type`, it keeps its own.
#[derive(Debug, Clone)]
pub struct Judgment {
    pub action: AbstractAction,
    pub track: Option<TrackId>,
    pub session: Option<SessionId>,
    pub contribution_type: Option<String>,
    /// To merge into, or of which they are duplicates.
    pub other_abstract: Option<AbstractId>,
    pub comment: Option<String>,
    /// Whether the event's rules for mail apply.
    pub notify: bool,
}

impl Judgment {
    pub fn accepts(&self) -> bool {
        self.action == AbstractAction::Accept
    }

    /// Names the write.
    pub(super) fn describe(&self, ids: &[AbstractId]) -> String {
        format!("judging abstract {} as {}", comma_list(ids, 20), self.action.state())
    }

    pub(super) fn fill(&self, form: &mut Fields) -> Result<()> {
        form.set("judgment", &self.action.to_string())?;
        if let Some(comment) = &self.comment {
            form.set("judgment_comment", &markdown::to_store("comment", comment)?)?;
        }
        form.tick("send_notifications", self.notify)?;
        choose_ids(form, "accepted_track", "track_id", self.track.as_slice())?;
        choose_ids(form, "session", "session_id", self.session.as_slice())?;
        choose_type(form, "accepted_contrib_type", self.contribution_type.as_deref())?;
        let field = if self.action == AbstractAction::Merge { "merged_into" } else { "duplicate_of" };
        form.set_given(field, self.other_abstract.map(|other| other.to_string()).as_deref())
    }
}
