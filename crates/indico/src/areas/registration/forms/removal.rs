//! Removing a form that a call made, if nothing has been done to it since.

use indico_model::ids::{EventId, RegistrationFormId};
use indico_model::text::{comma_list, is_same_text};
use indico_model::{Changes, Error, Price, Result};
use scraper::Html;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::schedule::{DEADLINE, SCHEDULE};
use super::{FormScheduled, FormSummary, LIST, SETTINGS, list, settings, uses};
use crate::events::features::unless_off_again;
use crate::events::log::{self, Log, LogEntry};
use crate::form::{DatesEdit, Form, ScheduleDialog};
use crate::http::{Route, Verb, Writer, confirm};
use crate::registration::RegistrationForm;
use crate::registration::layout::{self, Layout};
use crate::undo::{Record, Reversal, Undoing, added_under, as_conflict, changed_since};

pub(super) const DELETE: Route = Route::new(Verb::Post, "event/{event}/manage/registration/{form}/delete");
const TICKETS: Route = Route::get("event/{event}/manage/registration/{form}/tickets");

#[derive(Clone, Serialize, Deserialize)]
pub struct FormCreated {
    pub(super) event: EventId,
    pub(super) highest_form_before: Option<RegistrationFormId>,
    pub(super) form: Option<RegistrationFormId>,
    pub(super) title: String,
    /// What is saved in a second step, if anything is.
    pub(super) settings: Option<FormSettings>,
    /// The title of each section, followed by those of its fields.
    pub(super) outline: Vec<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct FormSettings {
    pub introduction: String,
    pub moderated: bool,
    pub capacity: Option<u32>,
    /// With its currency, if one was given.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fee: Option<(f64, String)>,
}

impl Record for FormCreated {
    const KIND: &'static str = "registration_form_created";
    const ROUTES: Route =
        Route::group(&[DELETE, LIST, SETTINGS, SCHEDULE, TICKETS, layout::FOR_OTHERS, log::READ, uses::ROUTES]);
    const INCLUDES: &'static [&'static str] = &[FormScheduled::KIND];

    async fn reverse(self, undoing: &Undoing) -> Result<Reversal> {
        unless_off_again(undoing, self.reversal(undoing).await)
    }
}

impl FormCreated {
    async fn reversal(&self, undoing: &Undoing) -> Result<Reversal> {
        let looks_ours = |form: &FormSummary| Some(form.id) > self.highest_form_before && form.title == self.title;
        let mut forms = list(&undoing.client, self.event).await?;
        forms.retain(|form| self.form.map_or_else(|| looks_ours(form), |id| id == form.id));
        let summary = match &forms[..] {
            [] => return Ok(Reversal::default()),
            [summary] => summary,
            _ => return Err(Error::conflict(format!("Which of the forms {:?} is ours cannot be told.", self.title))),
        };
        let (regform, thing) = (RegistrationForm::new(&undoing.client, self.event, summary.id)?, summary.in_words());
        if summary.title != self.title {
            return Err(changed_since(thing, "title", &summary.title));
        }
        let opened = undoing.records::<FormScheduled>()?.pop().map(|scheduled| scheduled.dates);
        let checked = tokio::try_join!(
            self.require_unedited_and_unused(&regform, summary),
            self.require_outline(&regform, &thing),
            require_unscheduled(&regform, summary, opened),
        );
        checked.map_err(|error| as_conflict(&thing, error))?;
        let removal = vec![(thing, Changes::removing(json!({"title": self.title})))];
        Ok(Reversal::new(removal, async move |writer| delete(&writer, &regform).await))
    }

    /// The log tells of edits to the many settings and fields whose first values we never read.
    async fn require_unedited_and_unused(&self, regform: &RegistrationForm, summary: &FormSummary) -> Result<()> {
        let (client, thing) = (&regform.client, summary.in_words());
        let own_log = Log::of_registration_form(client, self.event, regform.id).after(0).await?;
        let created = own_log.iter().map(|entry| entry.id).min().unwrap_or_default();
        let search = async |word| Log::of_event(client, self.event, None, Some(word)).after(created).await;
        let (fields, sections, privacy, uses, settings, tickets) = tokio::try_join!(
            search("Field"),
            search("Section"),
            search("Privacy"),
            uses::of(regform, summary),
            Form::load(client, regform.at(SETTINGS)),
            Form::load(client, regform.at(TICKETS)),
        )?;
        added_under(&thing, uses)?;
        if tickets.is_ticked("tickets_enabled") {
            return Err(changed_since(thing, "tickets_enabled", true));
        }
        let mut edits: Vec<_> =
            own_log.iter().filter(|entry| entry.description.ends_with("has been updated")).collect();
        if let Some(ours) = self.settings.as_ref().filter(|_| !edits.is_empty()) {
            ours.require_in(&settings, &thing)?;
            edits.pop();
        }
        // The outline shows what was added.
        let quoted = format!("\"{}\"", self.title);
        let is_edit = |entry: &&LogEntry| {
            !entry.is_mail() && entry.description.rsplit_once(&quoted).is_some_and(|(_, deed)| is_editing(deed))
        };
        edits.extend([&fields, &sections, &privacy].into_iter().flatten().filter(is_edit));
        match edits.is_empty() {
            true => Ok(()),
            false => Err(Error::conflict(format!(
                "Indico has logged later work on {thing}: {}.",
                comma_list(edits.iter().map(|entry| &entry.description), 5)
            ))),
        }
    }

    /// A call that ended early left only the beginning.
    async fn require_outline(&self, regform: &RegistrationForm, thing: &str) -> Result<()> {
        let outline = outline(&layout::page(regform, layout::FOR_OTHERS).await?)?;
        let is_ours = outline.len() <= self.outline.len()
            && outline.iter().zip(&self.outline).all(|(now, ours)| now.trim() == ours.trim());
        if is_ours { Ok(()) } else { Err(changed_since(thing, "questions", outline)) }
    }
}

fn is_editing(deed: &str) -> bool {
    ["modified", "deleted", "enabled", "disabled"].contains(&deed.trim())
}

impl FormSettings {
    fn require_in(&self, form: &Form, thing: &str) -> Result<()> {
        let (introduction, moderated) = (form.text("introduction"), form.is_ticked("moderation_enabled"));
        let capacity = form.text("registration_limit").parse().ok();
        let fee = settings::fee(form);
        match () {
            () if self.fee.as_ref().is_some_and(|(amount, currency)| Price::new(*amount, currency) != fee) => {
                Err(changed_since(thing, "fee", fee))
            }
            () if !is_same_text(introduction, &self.introduction) => {
                Err(changed_since(thing, "introduction", introduction))
            }
            () if moderated != self.moderated => Err(changed_since(thing, "moderated", moderated)),
            () if capacity != self.capacity => Err(changed_since(thing, "capacity", capacity)),
            () => Ok(()),
        }
    }
}

/// All sections and fields but those that every form has.
fn outline(page: &str) -> Result<Vec<String>> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct SectionOrField {
        title: String,
        position: u32,
        section_id: Option<u32>,
        #[serde(default, alias = "fieldIsPersonalData")]
        is_personal_data: bool,
    }

    let page = Html::parse_document(page);
    let container = layout::container(&page).ok_or_else(|| Error::conflict("The form's fields cannot be read."))?;
    let Layout::<SectionOrField, SectionOrField> { sections, items } = Layout::of(container)?;
    let mut parts: Vec<_> = sections.values().chain(items.values()).filter(|part| !part.is_personal_data).collect();
    parts.sort_by_key(|part| match part.section_id.and_then(|id| sections.get(&id)) {
        Some(section) => (section.position, Some(part.position)),
        None => (part.position, None),
    });
    Ok(parts.into_iter().map(|part| part.title.clone()).collect())
}

async fn require_unscheduled(
    regform: &RegistrationForm,
    summary: &FormSummary,
    opened: Option<DatesEdit>,
) -> Result<()> {
    let (dialog, thing) = (ScheduleDialog::load(&regform.client, regform.at(SCHEDULE)).await?, summary.in_words());
    DatesEdit::require_no_other(opened, summary.period(), &thing, &dialog.zone)?;
    dialog.form.time(DEADLINE).map_or(Ok(()), |deadline| Err(changed_since(thing, "modification_deadline", deadline)))
}

pub(super) async fn delete(writer: &Writer, regform: &RegistrationForm) -> Result<()> {
    let sent = writer.write(regform.at(DELETE), format!("deleting form {}", regform.id)).expect_redirect().done().await;
    let look = async { Ok(list(writer, regform.event).await?.iter().all(|form| form.id != regform.id).then_some(())) };
    confirm(sent, look).await
}
