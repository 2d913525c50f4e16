use indico::contributions::{self, ContributionEdit};
use indico_model::people::PeopleEdit;
use indico_model::text::TextEdit;
use indico_model::{Minutes, Place, Title};

use super::shifting::{Shifting, Shifts};
use crate::tools::common::description::description_change;
use crate::tools::prelude::*;
use crate::workflows::contribution_edit::{self, ContributionUpdate};

pub fn tool() -> Tool {
    let description =
        "Change a talk; what is not given stays. People keep every detail and right that the call does not mention.";
    let undo = Undo::Except("Formatting of old HTML that Markdown cannot hold; a free-text affiliation");
    let effects = Effects { undo, ..Effects::EDITS };
    Tool::write("update_contribution", effects, description, prepare).routes(&[contribution_edit::ROUTES])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    contribution_id: ContributionId,
    title: Option<Title>,
    description: Option<String>,
    description_edit: Option<TextEdit>,
    #[serde(default)]
    drop_formatting: bool,
    duration_minutes: Option<Minutes>,
    #[serde(flatten)]
    people: PeopleEdit,
    #[serde(flatten)]
    place: Place,
    /// By name, as is type; empty for none.
    track: Option<String>,
    r#type: Option<String>,
    keywords: Option<Vec<String>>,
    #[serde(flatten)]
    shifting: Shifting,
}

#[derive(Serialize)]
struct Updated {
    event_id: EventId,
    contribution_id: ContributionId,
    title: String,
    url: String,
    #[serde(flatten)]
    shifts: Shifts,
}

struct Update {
    result: Updated,
    update: ContributionUpdate,
}

async fn prepare(call: Call, given: Parameters) -> Result<Update> {
    let Parameters { event_id, contribution_id, title, drop_formatting, people, place, keywords, .. } = given;
    let edit = ContributionEdit {
        title,
        description: description_change(given.description, given.description_edit, drop_formatting)?,
        drop_formatting,
        duration: given.duration_minutes,
        owns_place: false,
        people,
        place,
        kind: given.r#type,
        keywords,
        board_number: None,
    };
    let (client, ids) = (call.client(), (event_id, contribution_id));
    let shift = given.shifting.wish_for_length(client, edit.duration.is_some())?;
    let update = ContributionUpdate::prepare(client, ids, edit, given.track, shift).await?;
    let planned = update.in_timetable().map(|(change, key)| (&change.plan, key));
    let shifts = Shifts::of(client, update.shift_rule.as_ref(), planned);
    let url = contributions::url(client, event_id, contribution_id);
    Ok(Update { result: Updated { event_id, contribution_id, title: update.title(), url, shifts }, update })
}

impl Change for Update {
    async fn preview(&self, _: &Client) -> Result<Preview> {
        Ok(Preview::new(&self.result, self.update.preview().await?))
    }

    async fn apply(self, writer: &Writer) -> Result<Receipt> {
        Ok(Receipt::changed(self.result, self.update.apply(writer).await?))
    }
}
