//! Taking back who joined or left the teams for abstracts.

use indico_model::ids::{EventId, TrackId};
use indico_model::{Changes, Result};
use serde::{Deserialize, Serialize};

use super::teams::{FORM, Membership, Roles, key_of};
use crate::events::features::unless_off_again;
use crate::form::Form;
use crate::http::{Client, Route};
use crate::tracks;
use crate::undo::{Record, Reversal, Undoing};

#[derive(Serialize, Deserialize)]
pub struct TeamsChanged {
    pub(super) event: EventId,
    pub(super) joined: Vec<Membership>,
    pub(super) left: Vec<Membership>,
}

impl TeamsChanged {
    /// How many roles in a track are held besides those that these `changes` gave.
    pub async fn count_others(client: &Client, event: EventId, track: TrackId, changes: &[Self]) -> Result<usize> {
        let mut roles: Roles = Form::load(client, FORM.at(&[&event])).await?.json("roles")?;
        for membership in changes.iter().flat_map(|change| &change.joined) {
            membership.set(&mut roles, false);
        }
        Ok(roles.get(&key_of(Some(track))).map_or(0, Vec::len))
    }

    async fn reversal(mut self, client: &Client) -> Result<Reversal> {
        let mut form = Form::load(client, FORM.at(&[&self.event])).await?;
        let mut roles: Roles = form.json("roles")?;
        self.joined.retain(|it| it.is_held_in(&roles));
        self.left.retain(|it| !it.is_held_in(&roles));
        if self.joined.is_empty() && self.left.is_empty() {
            return Ok(Reversal::default());
        }
        let mut tracks = self.left.iter().filter_map(|it| it.track);
        if let Some(gone) = tracks.find(|track| !roles.contains_key(&key_of(Some(*track)))) {
            return Err(tracks::missing(self.event, gone));
        }
        self.joined.iter().for_each(|it| it.set(&mut roles, false));
        self.left.iter().for_each(|it| it.set(&mut roles, true));
        form.set_json("roles", &roles)?;
        let [leaving, returning] =
            [&self.joined, &self.left].map(|memberships| Vec::from_iter(memberships.iter().map(Membership::to_string)));
        let openings = returning.iter().map(|it| format!("The {it} could read the event and those abstracts again."));
        let (openings, mut changes) = (Vec::from_iter(openings), Changes::default());
        changes.note("reviewers", leaving, returning);
        let save = async move |writer| form.save(&writer, "restoring the reviewers of abstracts").await;
        Ok(Reversal::new(vec![("the teams for abstracts".to_owned(), changes)], save).opening(openings))
    }
}

impl Record for TeamsChanged {
    const KIND: &'static str = "abstract_teams_changed";
    const ROUTES: Route = FORM;

    async fn reverse(self, undoing: &Undoing) -> Result<Reversal> {
        unless_off_again(undoing, self.reversal(&undoing.client).await)
    }
}
