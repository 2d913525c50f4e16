//! Creating a registration form.

use indico_model::ids::{EventId, RegistrationFormId};
use indico_model::questions::Amount;
use indico_model::registration::ListVisibility;
use indico_model::{Changes, Code, Error, Price, Result, Title};
use serde_json::json;

use super::design::Design;
use super::edit::explain_fee;
use super::fields::{self, Addition};
use super::questions::QuestionsUpdate;
use super::removal::{self, FormCreated, FormSettings};
use super::settings::currency_code;
use super::{FormSummary, LIST, QuestionsEdit, SETTINGS, SettingsEdit, list};
use crate::events::features::{self, DisabledFeature, Feature};
use crate::form::Form;
use crate::html::numbers_after;
use crate::http::{Client, Route, Writer, confirm, only_new};
use crate::markdown;
use crate::registration::RegistrationForm;

pub const CREATE: Route = Route::form("event/{event}/manage/registration/create", &["title"]).also(&[
    features::ENABLE,
    LIST,
    SETTINGS,
    fields::ROUTES,
    removal::DELETE,
]);

pub struct FormValues {
    pub title: Title,
    /// Markdown.
    pub introduction: Option<String>,
    pub moderated: bool,
    pub capacity: Option<u32>,
    pub fee: Option<Amount>,
    pub currency: Option<String>,
    pub participant_list: ListVisibility,
    pub retention_weeks: Option<u16>,
}

/// A form that is checked but not yet created.
pub struct NewForm {
    event: EventId,
    settings: FormValues,
    stored_introduction: Option<String>,
    questions: QuestionsUpdate,
    pub disabled_feature: Option<DisabledFeature>,
    /// If the form charges anything.
    pub disabled_payment: Option<DisabledFeature>,
    /// `None` while the feature is off.
    dialog: Option<Dialog>,
}

/// The filled dialog, and the forms that there were before it.
struct Dialog {
    form: Form,
    earlier: Vec<FormSummary>,
}

impl FormValues {
    pub async fn prepare_new(mut self, client: &Client, event: EventId, questions: &QuestionsEdit) -> Result<NewForm> {
        self.currency = self.currency.as_deref().map(currency_code).transpose()?;
        let charges = self.fee.is_some_and(|fee| fee.get() > 0.0) || questions.charges();
        if charges && self.currency.is_none() {
            return Err(Error::invalid_input("A fee or a price needs a currency, such as EUR."));
        }
        let questions = questions.plan(Design::default())?;
        let stored_introduction = self.introduction.as_deref().map(|text| markdown::to_store("introduction", text));
        let stored_introduction = stored_introduction.transpose()?;
        let (disabled_feature, disabled_payment) = tokio::try_join!(
            Feature::Registration.if_disabled(client, event),
            super::edit::disabled_payment(client, event, charges),
        )?;
        let dialog = if disabled_feature.is_none() { Some(self.fill_dialog(client, event).await?) } else { None };
        Ok(NewForm {
            event,
            settings: self,
            stored_introduction,
            questions,
            disabled_feature,
            disabled_payment,
            dialog,
        })
    }

    async fn fill_dialog(&self, client: &Client, event: EventId) -> Result<Dialog> {
        let (mut form, earlier) = tokio::try_join!(Form::load(client, CREATE.at(&[&event])), list(client, event))?;
        form.set("title", &self.title)?;
        form.set_given("retention_period", self.retention_weeks.map(|weeks| weeks.to_string()).as_deref())?;
        // Left out, a meeting would show its list to all participants.
        let (to_participants, to_public) = match self.participant_list {
            ListVisibility::Hidden => ("hide_all", "hide_all"),
            ListVisibility::Participants => ("show_all", "hide_all"),
            ListVisibility::Public => ("show_all", "show_all"),
        };
        form.add("visibility", &json!([to_participants, to_public, null]).to_string());
        Ok(Dialog { form, earlier })
    }
}

impl NewForm {
    pub fn changes(&self) -> Changes {
        let FormValues { title, introduction, moderated, capacity, participant_list, retention_weeks, .. } =
            &self.settings;
        let currency = self.settings.currency.as_deref().unwrap_or_default();
        let mut changes = Changes::creating(json!({
            "title": title,
            "introduction": introduction,
            "moderated": moderated,
            "capacity": capacity,
            "fee": self.settings.fee.and_then(|fee| Price::new(fee.get(), currency).if_any()),
            "currency": currency,
            "participant_list": participant_list,
            "retention_weeks": retention_weeks,
        }));
        changes.merge(self.questions.changes(currency));
        self.disabled_features().for_each(|feature| changes.merge(feature.changes()));
        changes
    }

    fn disabled_features(&self) -> impl Iterator<Item = DisabledFeature> + use<> {
        self.disabled_feature.into_iter().chain(self.disabled_payment)
    }

    /// The form starts closed.
    pub async fn create(mut self, writer: &Writer) -> Result<RegistrationForm> {
        for feature in self.disabled_features() {
            feature.enable(writer).await?;
        }
        let dialog = match self.dialog.take() {
            Some(dialog) => dialog,
            None => self.settings.fill_dialog(writer, self.event).await?,
        };
        let additions = self.questions.additions();
        let record = FormCreated {
            event: self.event,
            highest_form_before: dialog.earlier.iter().map(|form| form.id).max(),
            form: None,
            title: self.settings.title.trim().to_owned(),
            settings: self.further_settings(),
            outline: additions.iter().flat_map(Addition::outline).collect(),
        };
        let writer = &writer.recording(&record);
        let regform = RegistrationForm::new(writer, self.event, self.submit_dialog(writer, dialog).await?)?;
        writer.amend(&FormCreated { form: Some(regform.id), ..record });
        let unfinished = |error: Error| error.and(format_args!("The unfinished form has form_id {}.", regform.id));
        match self.save_settings(writer, &regform).await {
            // Only a form that exists tells which currencies the site has.
            Err(error) if error.code == Code::InvalidInput => {
                removal::delete(writer, &regform).await.map_err(unfinished)?;
                return Err(error.and("The form has been removed again."));
            }
            other => other.map_err(unfinished)?,
        }
        for mut addition in additions {
            addition.add(writer, &regform, 0).await.map_err(unfinished)?;
        }
        Ok(regform)
    }

    async fn submit_dialog(&self, writer: &Writer, Dialog { mut form, earlier }: Dialog) -> Result<RegistrationFormId> {
        let title = &*self.settings.title;
        let sent = form.submit_for_redirect(writer, format!("creating the registration form {title:?}")).await;
        let sent = sent.map_err(explain_fee);
        if let Some(id) = sent.iter().flatten().find_map(|next| numbers_after(next, "/registration/").next()) {
            return Ok(id);
        }
        let look = async {
            let forms = list(writer, self.event).await?.into_iter();
            let new = forms.filter(|form| form.title == title && earlier.iter().all(|old| old.id != form.id));
            only_new(new.map(|form| form.id).collect())
        };
        confirm(sent, look).await
    }

    /// Those that the dialog does not have, if any is given.
    fn further_settings(&self) -> Option<FormSettings> {
        let FormValues { moderated, capacity, fee, .. } = self.settings;
        let introduction = self.stored_introduction.clone().unwrap_or_default();
        let fee = self.settings.currency.clone().map(|currency| (fee.map_or(0.0, Amount::get), currency));
        let is_given = !introduction.is_empty() || moderated || capacity.is_some() || fee.is_some();
        is_given.then_some(FormSettings { introduction, moderated, capacity, fee })
    }

    async fn save_settings(&self, writer: &Writer, regform: &RegistrationForm) -> Result<()> {
        if self.further_settings().is_none() {
            return Ok(());
        }
        let FormValues { moderated, capacity, fee, .. } = self.settings;
        let (introduction, currency) = (self.settings.introduction.clone(), self.settings.currency.clone());
        let settings = SettingsEdit { title: None, introduction, moderated: Some(moderated), capacity, fee, currency };
        let mut form = Form::load(writer, regform.at(SETTINGS)).await?;
        settings.fill(&mut form)?;
        form.save(writer, "saving the form's settings").await.map_err(explain_fee)
    }
}
