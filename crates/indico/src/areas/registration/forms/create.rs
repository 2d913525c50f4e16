//! Creating a registration form.

use indico_model::ids::{EventId, RegistrationFormId};
use indico_model::questions::{NewQuestion, Question};
use indico_model::registration::ListVisibility;
use indico_model::{Changes, Result, Title};
use serde_json::json;

use super::removal::{FormCreated, FormSettings};
use super::{FormSummary, LIST, fields, list};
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
]);
pub(crate) const SETTINGS: Route = Route::form(
    "event/{event}/manage/registration/{form}/edit",
    &["introduction", "moderation_enabled", "limit_registrations", "registration_limit"],
);

pub struct FormValues {
    pub title: Title,
    /// Markdown.
    pub introduction: Option<String>,
    pub moderated: bool,
    pub capacity: Option<u32>,
    pub participant_list: ListVisibility,
    pub retention_weeks: Option<u16>,
}

/// A form that is checked but not yet created.
pub struct NewForm {
    event: EventId,
    settings: FormValues,
    stored_introduction: Option<String>,
    questions: Vec<Question>,
    pub disabled_feature: Option<DisabledFeature>,
    /// `None` while the feature is off.
    dialog: Option<Dialog>,
}

/// The filled dialog, and the forms that there were before it.
struct Dialog {
    form: Form,
    earlier: Vec<FormSummary>,
}

impl FormValues {
    pub async fn prepare_new(self, client: &Client, event: EventId, questions: &[NewQuestion]) -> Result<NewForm> {
        let questions = fields::check(questions)?;
        let stored_introduction = self.introduction.as_deref().map(|text| markdown::to_store("introduction", text));
        let stored_introduction = stored_introduction.transpose()?;
        let disabled_feature = Feature::Registration.if_disabled(client, event).await?;
        let dialog = if disabled_feature.is_none() { Some(self.fill_dialog(client, event).await?) } else { None };
        Ok(NewForm { event, settings: self, stored_introduction, questions, disabled_feature, dialog })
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
        let FormValues { title, introduction, moderated, capacity, participant_list, retention_weeks } = &self.settings;
        let mut changes = Changes::creating(json!({
            "title": title,
            "introduction": introduction,
            "questions": self.questions,
            "moderated": moderated,
            "capacity": capacity,
            "participant_list": participant_list,
            "retention_weeks": retention_weeks,
        }));
        changes.merge(self.disabled_feature.map(DisabledFeature::changes).unwrap_or_default());
        changes
    }

    /// The form starts closed.
    pub async fn create(mut self, writer: &Writer) -> Result<RegistrationForm> {
        if let Some(feature) = self.disabled_feature {
            feature.enable(writer).await?;
        }
        let dialog = match self.dialog.take() {
            Some(dialog) => dialog,
            None => self.settings.fill_dialog(writer, self.event).await?,
        };
        let record = FormCreated {
            event: self.event,
            highest_form_before: dialog.earlier.iter().map(|form| form.id).max(),
            form: None,
            title: self.settings.title.trim().to_owned(),
            settings: self.further_settings(),
            outline: fields::outline(&self.questions),
        };
        let writer = &writer.recording(&record);
        let regform = RegistrationForm::new(writer, self.event, self.submit_dialog(writer, dialog).await?)?;
        writer.amend(&FormCreated { form: Some(regform.id), ..record });
        let rest = async {
            self.save_settings(writer, &regform).await?;
            fields::add(writer, &regform, &self.questions).await
        };
        rest.await.map_err(|error| error.and(format_args!("The unfinished form has form_id {}.", regform.id)))?;
        Ok(regform)
    }

    async fn submit_dialog(&self, writer: &Writer, Dialog { mut form, earlier }: Dialog) -> Result<RegistrationFormId> {
        let title = &*self.settings.title;
        let sent = form.submit_for_redirect(writer, format!("creating the registration form {title:?}")).await;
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
        let FormValues { moderated, capacity, .. } = self.settings;
        let introduction = self.stored_introduction.clone().unwrap_or_default();
        (!introduction.is_empty() || moderated || capacity.is_some()).then_some(FormSettings {
            introduction,
            moderated,
            capacity,
        })
    }

    async fn save_settings(&self, writer: &Writer, regform: &RegistrationForm) -> Result<()> {
        let Some(FormSettings { introduction, moderated, capacity }) = self.further_settings() else { return Ok(()) };
        let mut form = Form::load(writer, regform.at(SETTINGS)).await?;
        form.set("introduction", &introduction)?;
        form.tick("moderation_enabled", moderated)?;
        form.tick("limit_registrations", capacity.is_some())?;
        form.set_given("registration_limit", capacity.map(|places| places.to_string()).as_deref())?;
        form.save(writer, "saving the form's settings").await
    }
}
