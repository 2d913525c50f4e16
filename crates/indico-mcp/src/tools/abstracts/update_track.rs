use indico::Edit;
use indico::abstracts::teams::{self, TeamsEdit, TeamsUpdate};
use indico::tracks::{self, TrackEdit};
use indico_model::Title;
use indico_model::text::TextEdit;

use crate::tools::common::description::description_change;
use crate::tools::prelude::*;
use crate::workflows::reviewing_teams;

pub fn tool() -> Tool {
    let description = "Change a track or its team; what is not given stays.";
    let routes = &[tracks::EDIT, teams::READ, teams::EDIT, reviewing_teams::ROUTES];
    Tool::write("update_track", Effects::EDITS, description, prepare).routes(routes)
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    track_id: TrackId,
    title: Option<Title>,
    code: Option<String>,
    description: Option<String>,
    description_edit: Option<TextEdit>,
    /// The whole list, by the emails of Indico accounts; anyone left out is removed.
    reviewers: Option<Vec<String>>,
    /// Likewise.
    conveners: Option<Vec<String>>,
}

#[derive(Serialize)]
struct Updated {
    event_id: EventId,
    track_id: TrackId,
    title: Option<String>,
}

struct Update {
    result: Updated,
    form: Option<Edit>,
    team: TeamsUpdate,
}

async fn prepare(call: Call, given: Parameters) -> Result<Update> {
    let Parameters { event_id, track_id, title, code, reviewers, conveners, .. } = given;
    let client = call.client();
    let description = description_change(given.description, given.description_edit, false)?;
    let team = TeamsEdit::replacing(client, event_id, track_id, [reviewers, conveners]).await?;
    let team = team.prepare(client, event_id).await?;
    reviewing_teams::warn_of_access(client, event_id, &team.joining()).await;
    // Someone who manages only the abstracts may change a team, and not the track.
    let edit = TrackEdit { title, code, description };
    let form = if edit.is_given() { Some(edit.prepare(client, event_id, track_id).await?) } else { None };
    Ok(Update { result: Updated { event_id, track_id, title: form.as_ref().map(Edit::title) }, form, team })
}

impl Change for Update {
    async fn preview(&self, _: &Client) -> Result<Preview> {
        let mut changes = self.form.as_ref().map(Edit::changes).transpose()?.unwrap_or_default();
        changes.merge(self.team.changes()?);
        Ok(Preview::new(&self.result, changes))
    }

    async fn apply(self, writer: &Writer) -> Result<Receipt> {
        let mut changes = match self.form {
            Some(form) => form.save(writer).await?,
            None => Changes::default(),
        };
        changes.merge(self.team.save(writer).await?);
        Ok(Receipt::changed(self.result, changes))
    }
}
