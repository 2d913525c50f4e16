//! Turning the reviewing of layout on and off.

use indico_model::ids::{EventId, UserId};
use indico_model::{Changes, Result};
use serde::{Deserialize, Serialize};

use super::teams::{FORM, PaperRole, TeamsForm};
use crate::events::features::unless_off_again;
use crate::http::{Client, Route, Verb, Writer, confirm};
use crate::undo::{Record, Reversal, Undoing, added_under};

const LAYOUT_PATH: &str = "event/{event}/manage/papers/enable/layout";
const LAYOUT_ON: Route = Route::new(Verb::Put, LAYOUT_PATH);
const LAYOUT_OFF: Route = Route::new(Verb::Delete, LAYOUT_PATH);
pub const SET_LAYOUT_REVIEWING: Route = Route::group(&[LAYOUT_ON, LAYOUT_OFF, FORM]);

pub async fn has_layout_reviewing(client: &Client, event: EventId) -> Result<bool> {
    Ok(TeamsForm::load(client, event).await?.has(PaperRole::LayoutReviewer))
}

/// Says whether it was on before.
pub async fn set_layout_reviewing(writer: &Writer, event: EventId, on: bool) -> Result<bool> {
    if has_layout_reviewing(writer, event).await? == on {
        return Ok(on);
    }
    let writer = writer.recording(&LayoutSwitched { event, on, team: Vec::new() });
    let team = switch(&writer, event, on).await?.members(PaperRole::LayoutReviewer)?;
    writer.amend(&LayoutSwitched { event, on, team });
    Ok(!on)
}

/// Gives the teams as they are then.
async fn switch(writer: &Writer, event: EventId, on: bool) -> Result<TeamsForm> {
    let route = if on { LAYOUT_ON } else { LAYOUT_OFF };
    let sent = writer.write(route.at(&[&event]), "switching layout reviewing").done().await;
    let is_switched = |teams: &TeamsForm| teams.has(PaperRole::LayoutReviewer) == on;
    confirm(sent, async { Ok(Some(TeamsForm::load(writer, event).await?).filter(is_switched)) }).await
}

#[derive(Serialize, Deserialize)]
pub struct LayoutSwitched {
    event: EventId,
    on: bool,
    /// The layout reviewers who came back with it.
    team: Vec<UserId>,
}

impl LayoutSwitched {
    async fn reversal(self, client: &Client) -> Result<Reversal> {
        let Self { event, on, team } = self;
        let teams = TeamsForm::load(client, event).await?;
        if teams.has(PaperRole::LayoutReviewer) != on {
            return Ok(Reversal::default());
        }
        let newcomers = teams.members(PaperRole::LayoutReviewer)?.into_iter().filter(|user| !team.contains(user));
        added_under("the reviewing of layout", newcomers.map(|user| format!("user {user} as a reviewer")).collect())?;
        let mut changes = Changes::default();
        changes.note("layout_reviewing", on, !on);
        let opening = (!on).then(|| "Layout reviewers could review papers again.".to_owned());
        let switch_back = async move |writer| switch(&writer, event, !on).await.map(drop);
        Ok(Reversal::new(vec![("the call for papers".to_owned(), changes)], switch_back).opening(opening))
    }
}

impl Record for LayoutSwitched {
    const KIND: &'static str = "layout_reviewing_switched";
    const ROUTES: Route = SET_LAYOUT_REVIEWING;

    async fn reverse(self, undoing: &Undoing) -> Result<Reversal> {
        unless_off_again(undoing, self.reversal(&undoing.client).await)
    }
}
