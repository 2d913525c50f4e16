use indico::registration::RegistrationForm;
use indico::registration::forms::{self, FormUpdate, QuestionsEdit, SettingsEdit};
use indico_model::questions::{AccompanyingPersons, Amount, NewQuestion, Offer, QuestionEdit, QuestionOrChoice};
use indico_model::{Price, Title};

use super::form_state::PAYMENT_TURNED_ON;
use crate::tools::prelude::*;

pub fn tool() -> Tool {
    let description = "Change a registration form, also an open one: its fee, capacity, questions and prices. What is \
                       not given stays. No answer is lost, and those who have registered keep their price.";
    let effects = Effects { repeatable: false, ..Effects::EDITS };
    Tool::write("update_registration_form", effects, description, prepare).routes(&[forms::EDIT])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    form_id: RegistrationFormId,
    title: Option<Title>,
    /// Shown above the form. Markdown.
    introduction: Option<String>,
    /// A manager must approve each registration.
    moderated: Option<bool>,
    /// The most people who can register. 0 is no limit.
    #[schemars(range(max = 1_000_000))]
    capacity: Option<u32>,
    /// What every registration costs.
    fee: Option<Amount>,
    /// Of the fee and all prices, such as EUR.
    currency: Option<String>,
    #[serde(default)]
    add_questions: Vec<NewQuestion>,
    #[serde(default)]
    change_questions: Vec<QuestionEdit>,
    /// Questions or choices that are no longer offered. Their answers stay.
    #[serde(default)]
    disable: Vec<QuestionOrChoice>,
    /// Disabled ones, such as Phone Number or Country.
    #[serde(default)]
    enable: Vec<QuestionOrChoice>,
    /// Prices and limited places of questions and choices, also of new ones.
    #[serde(default)]
    options: Vec<Offer>,
    /// Adds or changes the question for them.
    accompanying_persons: Option<AccompanyingPersons>,
}

#[derive(Serialize)]
struct Updated {
    event_id: EventId,
    form_id: RegistrationFormId,
    title: String,
    fee: Option<Price>,
    url: String,
}

struct Update {
    result: Updated,
    update: FormUpdate,
}

async fn prepare(call: Call, given: Parameters) -> Result<Update> {
    let Parameters { event_id, form_id, title, introduction, moderated, capacity, fee, currency, .. } = given;
    let settings = SettingsEdit { title, introduction, moderated, capacity, fee, currency };
    let questions = QuestionsEdit {
        change: given.change_questions,
        disable: given.disable,
        enable: given.enable,
        add: given.add_questions,
        accompanying_persons: given.accompanying_persons,
        offers: given.options,
    };
    let regform = RegistrationForm::new(call.client(), event_id, form_id)?;
    let url = regform.url();
    let update = FormUpdate::prepare(regform, &settings, &questions).await?;
    let result = Updated { event_id, form_id, title: update.title(), fee: update.fee.clone().if_any(), url };
    Ok(Update { result, update })
}

impl Change for Update {
    async fn preview(&self, _: &Client) -> Result<Preview> {
        Ok(Preview::new(&self.result, self.update.changes()?))
    }

    async fn apply(self, writer: &Writer) -> Result<Receipt> {
        writer.warn_of(self.update.disabled_payment.map(|_| PAYMENT_TURNED_ON));
        Ok(Receipt::changed(self.result, self.update.save(writer).await?))
    }
}
