use indico::Edit;
use indico::contributions::{self, ContributionEdit, SubcontributionForms};
use indico::people::Directory;
use indico_model::people::{AuthorType, PeopleEdit};
use indico_model::text::{TextEdit, comma_list};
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
    Tool::write("update_contribution", effects, description, prepare)
        .routes(&[contribution_edit::ROUTES, contributions::EDIT_SUBCONTRIBUTION])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    contribution_id: ContributionId,
    subcontribution_id: Option<SubcontributionId>,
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
    board_number: Option<String>,
    code: Option<String>,
    #[serde(flatten)]
    shifting: Shifting,
}

#[derive(Serialize)]
struct Updated {
    event_id: EventId,
    contribution_id: ContributionId,
    subcontribution_id: Option<SubcontributionId>,
    title: String,
    url: String,
    #[serde(flatten)]
    shifts: Shifts,
}

struct Update {
    result: Updated,
    target: Target,
}

enum Target {
    Contribution(Box<ContributionUpdate>),
    Subcontribution(Box<Edit>),
}

impl Parameters {
    fn refuse_what_a_subcontribution_lacks(&self) -> Result<()> {
        let given = [
            ("venue_name", self.place.venue_name.is_some()),
            ("room_name", self.place.room_name.is_some()),
            ("address", self.place.address.is_some()),
            ("track", self.track.is_some()),
            ("type", self.r#type.is_some()),
            ("keywords", self.keywords.is_some()),
            ("board_number", self.board_number.is_some()),
            ("author_type", self.people.named().any(|it| it.author_type.is_some_and(|it| it != AuthorType::None))),
            ("speaker: false", self.people.named().any(|it| it.speaker == Some(false))),
            ("shift_later", self.shifting.shift_later),
        ];
        let names: Vec<_> = given.into_iter().filter_map(|(name, is_given)| is_given.then_some(name)).collect();
        if names.is_empty() {
            return Ok(());
        }
        Err(Error::invalid_input(format!(
            "{}: only for a whole talk. A subcontribution has a title, a description, a length, speakers and a code.",
            comma_list(names, 10)
        )))
    }
}

async fn prepare(call: Call, given: Parameters) -> Result<Update> {
    if given.subcontribution_id.is_some() {
        given.refuse_what_a_subcontribution_lacks()?;
    }
    let Parameters {
        event_id,
        contribution_id,
        subcontribution_id,
        title,
        drop_formatting,
        people,
        place,
        keywords,
        ..
    } = given;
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
        board_number: given.board_number,
        code: given.code,
    };
    let client = call.client();
    let shift = given.shifting.wish_for_length(client, edit.duration.is_some())?;
    let (title, url, shifts, target) = match subcontribution_id {
        Some(id) => {
            let directory = Directory::new(event_id);
            let forms = SubcontributionForms { event: event_id, contribution: contribution_id, directory: &directory };
            let form = forms.prepare(client, id, &edit, edit.duration.map(|minutes| minutes.duration())).await?;
            client.warn_of(directory.notes());
            let url = contributions::subcontribution_url(client, event_id, contribution_id, id);
            (form.title(), url, Shifts::of(client, None, None), Target::Subcontribution(form.into()))
        }
        None => {
            let ids = (event_id, contribution_id);
            let update = ContributionUpdate::prepare(client, ids, edit, given.track, shift).await?;
            let planned = update.in_timetable().map(|(change, key)| (&change.plan, key));
            let shifts = Shifts::of(client, update.shift_rule.as_ref(), planned);
            let url = contributions::url(client, event_id, contribution_id);
            (update.title(), url, shifts, Target::Contribution(update.into()))
        }
    };
    Ok(Update { result: Updated { event_id, contribution_id, subcontribution_id, title, url, shifts }, target })
}

impl Change for Update {
    async fn preview(&self, _: &Client) -> Result<Preview> {
        let changes = match &self.target {
            Target::Contribution(update) => update.preview().await?,
            Target::Subcontribution(form) => form.changes()?,
        };
        Ok(Preview::new(&self.result, changes))
    }

    async fn apply(self, writer: &Writer) -> Result<Receipt> {
        let changes = match self.target {
            Target::Contribution(update) => update.apply(writer).await?,
            Target::Subcontribution(form) => form.save(writer).await?,
        };
        Ok(Receipt::changed(self.result, changes))
    }
}
