//! A form's sections and fields as its designer has them, the disabled ones too, and the writes to one field.

use indico_model::{Error, Result};
use scraper::Html;
use serde::Deserialize;
use serde_json::{Value, json};

use super::setup::{Settings, Setup};
use crate::html::select;
use crate::http::{Route, Target, Verb, Writer, confirm};
use crate::registration::RegistrationForm;
use crate::registration::layout::{self, Layout};

pub(super) const DESIGN: Route = Route::get("event/{event}/manage/registration/{form}/form/");
pub(super) const SAVE_FIELD: Route =
    Route::new(Verb::Patch, "event/{event}/manage/registration/{form}/form/sections/{section}/fields/{field}");
pub(super) const SWITCH_FIELD: Route =
    Route::new(Verb::Post, "event/{event}/manage/registration/{form}/form/sections/{section}/fields/{field}/toggle");

/// What Indico shows among a field's settings, and refuses to take back.
const ONLY_SHOWN: [&str; 15] = [
    "anonymousLockReason",
    "arrivalDateFrom",
    "arrivalDateTo",
    "availablePlaces",
    "captions",
    "departureDateFrom",
    "departureDateTo",
    "fieldIsPersonalData",
    "hasTime",
    "isAnonymousLocked",
    "isPurged",
    "lockedReason",
    "showIfConditionFor",
    "showIfConditionForTransitive",
    "placesUsed",
];

#[derive(Default)]
pub(super) struct Design {
    pub currency: String,
    pub sections: Vec<Section>,
    /// In the form's order, with the pieces of text between them.
    pub fields: Vec<Field>,
}

#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Section {
    pub id: u32,
    pub title: String,
    pub enabled: bool,
    pub is_manager_only: bool,
    position: u32,
}

#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Field {
    pub id: u32,
    pub section_id: u32,
    pub position: u32,
    pub is_enabled: bool,
    /// A piece of text has none.
    #[serde(default)]
    pub html_name: String,
    /// The name and the address, without which nobody can register.
    #[serde(default, rename = "fieldIsRequired")]
    pub is_indispensable: bool,
    #[serde(flatten)]
    shown: Setup,
}

/// The answer to a write of a field.
#[derive(Deserialize)]
pub(super) struct SavedField {
    pub view_data: Field,
}

impl Design {
    pub async fn load(regform: &RegistrationForm) -> Result<Self> {
        let page = Html::parse_document(&layout::page(regform, DESIGN).await?);
        let container = select(page.root_element(), "#registration-form-setup-container").pop();
        let container = container.ok_or_else(|| Error::unsupported("The form's fields cannot be read."))?;
        let Layout::<Section, Field> { sections, items } = Layout::of(container)?;
        let mut fields: Vec<_> = items.into_values().collect();
        fields.sort_by_key(|field| (sections.get(&field.section_id).map(|section| section.position), field.position));
        let currency = container.attr("data-currency").unwrap_or_default().to_owned();
        Ok(Self { currency, sections: sections.into_values().collect(), fields })
    }

    pub fn field(&self, id: u32) -> Option<&Field> {
        self.fields.iter().find(|field| field.id == id)
    }

    pub fn fields_in(&self, section: u32) -> impl Iterator<Item = &Field> {
        self.fields.iter().filter(move |field| field.section_id == section)
    }

    pub fn is_section_enabled(&self, id: u32) -> bool {
        self.sections.iter().any(|section| section.id == id && section.enabled)
    }

    /// The fields that are asked only after some answer to this one.
    pub fn depending_on(&self, id: u32) -> impl Iterator<Item = &Field> {
        self.fields.iter().filter(move |field| field.shown.own.0.get("showIfFieldId").is_some_and(|other| other == id))
    }

    /// Sections and fields share their ids.
    pub fn highest_id(&self) -> u32 {
        self.sections.iter().map(|it| it.id).chain(self.fields.iter().map(|it| it.id)).max().unwrap_or_default()
    }
}

impl Field {
    pub fn title(&self) -> &str {
        self.shown.title()
    }

    pub fn in_words(&self) -> String {
        format!("the question {:?}", self.title())
    }

    pub fn setup(&self) -> Setup {
        let mut setup = self.shown.clone();
        let has_own_default = setup.input_type() == "bool";
        setup.own.0.retain(|key, value| {
            !value.is_null() && !ONLY_SHOWN.contains(&key.as_str()) && (key != "defaultValue" || has_own_default)
        });
        setup.choices.iter_mut().for_each(|choice| choice.0.retain(|_, value| !value.is_null()));
        if setup.input_type() == "country" {
            setup.choices.clear();
        }
        setup
    }

    /// Where `setup` has fewer places than are taken. Indico counts them only while the field has some limit.
    pub fn overbooked_in(&self, setup: &Setup) -> Vec<String> {
        let used = self.shown.own.0.get("placesUsed").unwrap_or(&Value::Null);
        let choices = setup.choices.iter().map(|choice| (choice.text("caption"), choice, used.get(choice.text("id"))));
        let overbooked = |(name, settings, used): (&str, &Settings, Option<&Value>)| {
            let (limit, taken) = (settings.number("placesLimit") as u64, used?.as_u64()?);
            (limit > 0 && taken > limit).then(|| overbooking(&format!("{name:?}"), taken, limit))
        };
        choices.chain([(setup.title(), &setup.own, Some(used))]).filter_map(overbooked).collect()
    }

    pub fn at(&self, route: Route, regform: &RegistrationForm) -> Target {
        route.at(&[&regform.event, &regform.id, &self.section_id.to_string(), &self.id.to_string()])
    }

    /// Gives the field as it is stored then.
    pub async fn save(&self, writer: &Writer, regform: &RegistrationForm, setup: &Setup) -> Result<Self> {
        let request = writer.write(self.at(SAVE_FIELD, regform), format!("changing {}", self.in_words()));
        let sent = request.body(json!({"fieldData": setup})).json().await;
        settle(regform, sent, |stored| stored.id == self.id && stored.setup().is_like(setup)).await
    }

    /// Indico puts a field that is enabled at the end of its section.
    pub async fn switch(&self, writer: &Writer, regform: &RegistrationForm, enable: bool) -> Result<()> {
        let action = format!("{} {}", if enable { "enabling" } else { "disabling" }, self.in_words());
        let sent = writer.write(self.at(SWITCH_FIELD, regform).query("enable", enable), action).json().await;
        settle(regform, sent, |stored| stored.id == self.id && stored.is_enabled == enable).await.map(drop)
    }
}

/// The answer to a write is the stored field, so only a lost one needs a look.
pub(super) async fn settle(
    regform: &RegistrationForm,
    sent: Result<SavedField>,
    is_done: impl Fn(&Field) -> bool + Send + Sync,
) -> Result<Field> {
    match sent {
        Ok(SavedField { view_data }) if is_done(&view_data) => Ok(view_data),
        sent => confirm(sent, async { Ok(Design::load(regform).await?.fields.into_iter().find(&is_done)) }).await,
    }
}

pub(super) fn overbooking(name: &str, taken: u64, limit: u64) -> String {
    format!("{taken} places of {name} are taken, more than its new limit of {limit}. Everyone keeps their place.")
}
