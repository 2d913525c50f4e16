//! Older releases export protected contributions and sessions to every reader of their event.

use indico_model::Result;

use super::{ContentItem, Contents};
use crate::Owner;
use crate::contributions::protected_among;
use crate::http::Client;

pub(super) async fn drop_protected(client: &Client, events: &mut [Contents]) -> Result<()> {
    // Every release filters folders, so whatever has one may be seen. A session gives away nothing but its minutes.
    let is_doubtful = |part: &&ContentItem| match part.owner {
        Owner::Contribution(..) => part.material.is_empty(),
        Owner::Session(..) => part.material.is_empty() && part.note.is_some(),
        Owner::Event(_) | Owner::Subcontribution(..) => false,
    };
    let parts = events.iter().filter(|contents| !contents.event.can_manage).flat_map(|contents| &contents.parts);
    let protected = protected_among(client, parts.filter(is_doubtful).map(|part| part.owner).collect()).await?;
    for Contents { event, parts } in events {
        let guard = |owner: Owner| {
            owner.contribution().map_or(owner, |contribution| Owner::Contribution(event.id, contribution))
        };
        parts.retain(|part| !protected.contains(&guard(part.owner)));
    }
    Ok(())
}
