//! The form in which a registration is entered.

use std::collections::{BTreeMap, BTreeSet};

use futures::future::try_join_all;
use indico_model::questions::{Answer, Question, number_repeats, pair_with_questions};
use indico_model::registration::ListVisibility;
use indico_model::{Error, Price, Result};
use scraper::Html;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::OwnRegistration;
use super::field::Field;
use super::value::ONLY_FREE_TEXT;
use crate::html::{select, text_of};
use crate::http::{Route, WebSession};
use crate::registration::RegistrationForm;
use crate::registration::layout::{self, Choice, FOR_ONESELF, FOR_OTHERS, Layout, attribute};
use crate::registration::session_blocks::{BLOCKS, SessionBlocks};
use crate::users::affiliations;

pub(crate) const ROUTES: Route = Route::group(&[FOR_OTHERS, FOR_ONESELF, BLOCKS, affiliations::SEARCH]);

#[derive(Deserialize)]
struct Section {
    position: u32,
}

pub struct SubmissionForm {
    pub needs_privacy_agreement: bool,
    /// What every registration costs.
    pub fee: Price,
    /// Who sees a registrant's name without their being asked.
    pub listed_for: ListVisibility,
    /// In the form's order.
    pub(super) fields: Vec<Field>,
    /// Defaults, and on one's own form the details of one's profile.
    pub(super) initial: Map<String, Value>,
    pub(super) has_predefined_affiliations: bool,
    pub(super) is_for_others: bool,
    /// The one that the managers' page began.
    pub(super) session: Option<WebSession>,
}

impl SubmissionForm {
    pub async fn for_others(regform: &RegistrationForm) -> Result<Self> {
        let (page, session) = layout::page_and_session(regform, FOR_OTHERS).await?;
        Ok(Self { session, ..Self::read(&page, true)? })
    }

    pub async fn for_oneself(regform: &RegistrationForm) -> Result<Self> {
        let page = layout::page(regform, FOR_ONESELF).await?;
        match OwnRegistration::shown_on(&page, "") {
            Some(own) => Err(Error::conflict(format!("The token's user has already registered: {}", own.status))),
            None => Self::read(&page, false),
        }
    }

    fn read(page: &str, is_for_others: bool) -> Result<Self> {
        let page = Html::parse_document(page);
        let text_at = |css| select(page.root_element(), css).pop().map(text_of);
        let Some(form) = layout::container(&page) else {
            let why = text_at(".large-icon .message-text .label").unwrap_or_else(|| "it is closed or full".to_owned());
            return Err(Error::conflict(format!("The form takes no registrations now: {why}.")));
        };
        let Layout::<Section, Field> { sections, items } = Layout::of(form)?;
        let mut fields: Vec<_> = items.into_values().filter(|field| !field.html_name.is_empty()).collect();
        fields.sort_by_key(|field| (sections.get(&field.section_id).map(|section| section.position), field.position));
        number_repeats(fields.iter_mut().map(|field| &mut field.title));
        fields.iter_mut().zip(1..).for_each(|(field, number)| field.number = number);
        let mut initial: Map<_, _> = attribute(form, "data-initial-values")?;
        // The profile brings its predefined affiliation even to a field that refuses those.
        for field in fields.iter().filter(|field| field.affiliation_mode == ONLY_FREE_TEXT) {
            initial.get_mut(&field.html_name).and_then(|value| value.get_mut("id")).map(Value::take);
        }
        let data = |name| form.attr(name).unwrap_or_default();
        let fee = text_at(".infoline .icon-coins + .text > div:last-child").unwrap_or_else(|| "0".to_owned());
        Ok(Self {
            needs_privacy_agreement: data("data-policy-agreement-required") == "true",
            fee: Price::shown_as(&fee, data("data-currency"))
                .ok_or_else(|| Error::unsupported(format!("The form's fee, {fee:?}, cannot be read.")))?,
            listed_for: match (data("data-publish-to-public"), data("data-publish-to-participants")) {
                ("show_all", _) => ListVisibility::Public,
                (_, "show_all") => ListVisibility::Participants,
                _ => ListVisibility::Hidden,
            },
            fields,
            initial,
            has_predefined_affiliations: data("data-has-predefined-affiliations") == "true",
            is_for_others,
            session: None,
        })
    }

    /// Loads the choices that are not on the page: session blocks, and the affiliations that resemble anyone's `answers`.
    pub async fn load_choices(&mut self, regform: &RegistrationForm, answers: &[&[Answer]]) -> Result<()> {
        let takes_predefined =
            |field: &Field| field.input_type == "affiliation" && field.affiliation_mode != ONLY_FREE_TEXT;
        let is_sought = |(question, answer): &(&Question, &Answer)| {
            self.has_predefined_affiliations
                && !answer.is_blank()
                && self.field_of(question).is_some_and(takes_predefined)
        };
        // Answers that fit no question are refused when the form is filled in.
        let questions = self.questions();
        let pairs = answers.iter().flat_map(|answers| pair_with_questions(&questions, answers).unwrap_or_default());
        let names: BTreeSet<_> = pairs.filter(is_sought).filter_map(|(_, answer)| answer.text().ok()).collect();
        let searches: Vec<_> = names.into_iter().map(|name| affiliations::search(&regform.client, name)).collect();
        let found = try_join_all(searches).await?.into_iter().flatten();
        let affiliations: BTreeMap<_, _> = found.map(|affiliation| (affiliation.id, affiliation.name)).collect();
        let has_sessions = self.fields.iter().any(|field| field.input_type == "sessions");
        let SessionBlocks(blocks) =
            if has_sessions { SessionBlocks::read(regform).await? } else { SessionBlocks::default() };
        for field in &mut self.fields {
            if takes_predefined(field) {
                field.choices = affiliations.iter().map(|(id, name)| Choice::new(id, name.clone())).collect();
            } else if field.input_type == "sessions" {
                field.choices = blocks.iter().map(|block| Choice::new(&block.id, block.name.clone())).collect();
            }
        }
        Ok(())
    }

    pub(super) fn questions(&self) -> Vec<Question> {
        self.fields.iter().map(Field::question).collect()
    }

    pub(super) fn field_of(&self, question: &Question) -> Option<&Field> {
        self.fields.iter().find(|field| field.number == question.number)
    }

    pub(super) fn condition_of(&self, field: &Field) -> Option<&Field> {
        self.fields.iter().find(|other| Some(other.id) == field.show_if_field_id)
    }

    /// By Indico's names for the fields.
    pub(crate) fn field_titles(&self) -> BTreeMap<String, String> {
        self.fields.iter().map(|field| (field.html_name.clone(), field.title.clone())).collect()
    }
}
