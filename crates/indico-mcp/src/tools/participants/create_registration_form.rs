use indico::events::{self, Event, clocks};
use indico::registration::forms::{self, FormStateUpdate, FormValues, NewForm, QuestionsEdit};
use indico_model::Title;
use indico_model::questions::{AccompanyingPersons, Amount, NewQuestion, Offer};
use indico_model::registration::ListVisibility;
use indico_model::time::Zone;

use super::form_state::{FEATURE_TURNED_ON, FormState, PAYMENT_TURNED_ON};
use crate::tools::prelude::*;

pub fn tool() -> Tool {
    let description = "Create a registration form and get its form_id. It asks for name, email and affiliation, then \
                       your questions. It stays closed unless open is true.";
    Tool::write("create_registration_form", Effects::ADDS, description, prepare).routes(&[
        events::READ,
        clocks::ASK,
        forms::CREATE,
        forms::OPEN,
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
    /// What every registration costs.
    fee: Option<Amount>,
    /// Such as EUR. Needed with a fee or a price.
    currency: Option<String>,
    /// Prices and limited places of questions and choices.
    #[serde(default)]
    options: Vec<Offer>,
    /// Asks for them.
    accompanying_persons: Option<AccompanyingPersons>,
    /// A manager must approve each registration.
    #[serde(default)]
    moderated: bool,
    /// The most people who can register.
    #[schemars(range(min = 1, max = 1_000_000))]
    capacity: Option<u32>,
    /// Who sees who has registered.
    #[serde(default)]
    participant_list: ListVisibility,
    /// Indico deletes the registrations this long after the event. Some sites require it.
    #[schemars(range(min = 1, max = 521))]
    retention_weeks: Option<u16>,
    #[serde(default)]
    open: bool,
}

struct Creation {
    event_id: EventId,
    zone: Zone,
    form: NewForm,
    open: bool,
}

async fn prepare(call: Call, given: Parameters) -> Result<Creation> {
    let Parameters { event_id, title, introduction, moderated, capacity, participant_list, retention_weeks, .. } =
        given;
    let Parameters { fee, currency, questions: add, options: offers, accompanying_persons, .. } = given;
    let questions = QuestionsEdit { add, offers, accompanying_persons, ..QuestionsEdit::default() };
    let settings =
        FormValues { title, introduction, moderated, capacity, fee, currency, participant_list, retention_weeks };
    let (event, form) =
        tokio::join!(Event::read(call.client(), event_id), settings.prepare_new(call.client(), event_id, &questions));
    Ok(Creation { event_id, zone: event?.zone, form: form?, open: given.open })
}

impl Change for Creation {
    async fn preview(&self, _: &Client) -> Result<Preview> {
        let mut changed = self.form.changes();
        changed.note("open", None, Some(self.open));
        Ok(Preview::new(json!({"event_id": self.event_id}), changed))
    }

    async fn apply(self, writer: &Writer) -> Result<Receipt> {
        writer.warn_of(self.form.disabled_feature.map(|_| FEATURE_TURNED_ON));
        writer.warn_of(self.form.disabled_payment.map(|_| PAYMENT_TURNED_ON));
        let regform = self.form.create(writer).await?;
        let form = FormStateUpdate { before: regform.summary().await?, open: self.open }.save(writer, &regform).await?;
        Ok(Receipt::new(FormState::of(writer, self.event_id, &form, &self.zone).await?))
    }
}
