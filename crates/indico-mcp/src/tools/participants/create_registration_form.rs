use indico::events::features::{self, Feature};
use indico::events::{self, Event, clocks};
use indico::participants::{self, NewForm, Visibility};
use indico_model::Title;
use indico_model::questions::NewQuestion;

use crate::tools::prelude::*;
use crate::workflows::participants::FormState;

pub fn tool() -> Tool {
    let description = "Create a registration form and get its form_id. It asks for name, email and affiliation, then \
                       your questions. It stays closed unless open is true.";
    Tool::old_write("create_registration_form", Effects::ADDS, description, run).routes(&[
        events::READ,
        clocks::ASK,
        features::ENABLE,
        participants::CREATE_FORM,
        participants::OPEN,
    ])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    title: Title,
    /// Shown above the form. Markdown.
    introduction: Option<String>,
    #[serde(default)]
    questions: Vec<NewQuestion>,
    /// A manager must approve each registration.
    #[serde(default)]
    moderated: bool,
    /// The most people who can register.
    #[schemars(range(min = 1, max = 1_000_000))]
    capacity: Option<u32>,
    /// Who sees who has registered.
    #[serde(default)]
    participant_list: Visibility,
    /// Indico deletes the registrations this long after the event. Some sites require it.
    #[schemars(range(min = 1, max = 521))]
    retention_weeks: Option<u16>,
    #[serde(default)]
    open: bool,
}

async fn run(call: Call, given: Parameters) -> Result<FormState> {
    let Parameters {
        event_id,
        title,
        introduction,
        questions,
        moderated,
        capacity,
        participant_list,
        retention_weeks,
        open,
    } = given;
    let new = NewForm { title, introduction, moderated, capacity, participant_list, retention_weeks, questions };
    new.check()?;
    let client = call.client();
    let Event { zone, .. } = Event::read(client, event_id).await?;
    if let Some(feature) = Feature::Registration.if_disabled(client, event_id).await? {
        feature.enable(client.old_writer()).await?;
        call.warn("The event's registration feature was off, and is now on.");
    }
    let roll = new.create(client, event_id).await?;
    let form = participants::set_open(roll, participants::read_form(roll).await?, open).await?;
    FormState::of(client, event_id, &form, &zone).await
}
