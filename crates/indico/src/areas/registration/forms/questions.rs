//! What a call does to a form's questions. Nothing is ever deleted, and every choice keeps its id.

use std::collections::HashSet;

use indico_model::questions::{
    AccompanyingPersons, Choice, NewQuestion, Offer, Question, QuestionEdit, QuestionOrChoice, QuestionType,
    number_repeats,
};
use indico_model::text::{comma_list, fold};
use indico_model::{Changes, Error, Result};
use serde_json::{Value, json};

use super::design::{Design, Field};
use super::fields::{self, Addition, DEFAULT_SECTION};
use super::offers::ACCOMPANYING;
use super::setup::{Settings, Setup};
use crate::markdown;
use crate::registration::layout::usual_names;

#[derive(Default)]
pub struct QuestionsEdit {
    pub change: Vec<QuestionEdit>,
    pub disable: Vec<QuestionOrChoice>,
    pub enable: Vec<QuestionOrChoice>,
    pub add: Vec<NewQuestion>,
    pub accompanying_persons: Option<AccompanyingPersons>,
    /// They come last, and so reach what the same call adds.
    pub offers: Vec<Offer>,
}

/// A field as it is, or as it is stated, and as it becomes.
pub(super) struct PlannedField {
    pub stored: Option<Field>,
    pub before: Setup,
    pub after: Setup,
    pub is_enabled: bool,
    /// `None` for one that exists, and for a new one for accompanying persons.
    stated: Option<Question>,
}

pub(super) struct QuestionsUpdate {
    pub design: Design,
    /// Those that were asked come first, so that they have the numbers that a registrant sees.
    pub fields: Vec<PlannedField>,
}

impl QuestionsEdit {
    pub(super) fn charges(&self) -> bool {
        let prices = self.offers.iter().map(|offer| offer.price);
        prices.chain(self.accompanying_persons.iter().map(|it| it.price)).flatten().any(|price| price.get() > 0.0)
    }

    pub(super) fn plan(&self, design: Design) -> Result<QuestionsUpdate> {
        let mut stored: Vec<_> = design.fields.iter().filter(|field| !field.html_name.is_empty()).cloned().collect();
        stored.sort_by_key(|field| !(field.is_enabled && design.is_section_enabled(field.section_id)));
        let fields = stored.into_iter().map(|field| PlannedField::new(field.setup(), Some(field), None)).collect();
        let mut update = QuestionsUpdate { design, fields };
        update.change(&self.change)?;
        update.switch(&self.disable, &self.enable)?;
        let added = fields::check(&self.add)?.into_iter();
        update.fields.extend(added.map(|(question, setup)| PlannedField::new(setup, None, Some(question))));
        self.accompanying_persons.iter().try_for_each(|persons| update.accompany(persons))?;
        update.offer(&self.offers)?;
        for field in update.fields.iter().filter(|field| field.is_touched()) {
            update.check(field).map_err(|error| error.about(field.after.title()))?;
        }
        Ok(update)
    }
}

impl PlannedField {
    fn new(setup: Setup, stored: Option<Field>, stated: Option<Question>) -> Self {
        let is_enabled = stored.as_ref().is_none_or(|field| field.is_enabled);
        Self { stored, before: setup.clone(), after: setup, is_enabled, stated }
    }

    pub fn is_edited(&self) -> bool {
        !self.before.is_like(&self.after)
    }

    pub fn is_switched(&self) -> bool {
        self.stored.as_ref().is_some_and(|field| field.is_enabled != self.is_enabled)
    }

    fn is_touched(&self) -> bool {
        self.stored.is_none() || self.is_edited() || self.is_switched()
    }

    fn edit(&mut self, before: &Question, after: &Question) -> Result<()> {
        let setup = &mut self.after;
        if after.title != before.title {
            setup.own.set("title", &after.title);
        }
        if after.description != before.description {
            let description = markdown::to_store_over("description", &after.description, &before.description)?;
            setup.own.set("description", description);
        }
        setup.own.set("isRequired", after.required);
        for (place, choice) in after.choices.iter().enumerate() {
            match setup.choices.get_mut(place) {
                Some(settings) => settings.set("caption", &choice.caption),
                None => setup.add_choice(&choice.caption),
            }
        }
        Ok(())
    }
}

impl QuestionsUpdate {
    fn is_asked(&self, field: &PlannedField) -> bool {
        field.is_enabled && field.stored.as_ref().is_none_or(|it| self.design.is_section_enabled(it.section_id))
    }

    fn asked_titled(&self, title: &str) -> usize {
        self.fields.iter().filter(|field| self.is_asked(field) && fold(field.after.title()) == fold(title)).count()
    }

    /// As planned so far. A title means the question that is asked, if there is one.
    fn questions(&self) -> Vec<Question> {
        let question = |(field, number): (&PlannedField, usize)| {
            let (setup, name) = (&field.after, field.stored.as_ref().map_or("", |it| &it.html_name));
            let is_hidden = !self.is_asked(field) && self.asked_titled(setup.title()) > 0;
            let choice = |it: &Settings| Choice { caption: it.text("caption").to_owned(), ..Choice::default() };
            Question {
                number,
                title: format!("{}{}", setup.title(), if is_hidden { " (disabled)" } else { "" }),
                description: setup.own.text("description").to_owned(),
                kind: if setup.choices.is_empty() { QuestionType::Text } else { QuestionType::SingleChoice },
                required: setup.own.is_on("isRequired"),
                choices: setup.choices.iter().map(choice).collect(),
                other_names: [usual_names(name), vec![field.before.title().to_owned()]].concat(),
                field: format!("field_{}", field.stored.as_ref().map_or(0, |it| it.id)),
                ..Question::default()
            }
        };
        self.fields.iter().zip(1..).map(question).collect()
    }

    fn numbered(&mut self, number: usize) -> Result<&mut PlannedField> {
        let field = self.fields.get_mut(number.saturating_sub(1));
        field.ok_or_else(|| Error::invalid_input(format!("There is no question {number}.")))
    }

    /// The number of each question, with the place of its choice. None may be named twice.
    fn find<'a>(&self, named: impl Iterator<Item = (&'a str, Option<&'a str>)>) -> Result<Vec<(usize, Option<usize>)>> {
        let (questions, mut seen) = (self.questions(), HashSet::new());
        let find = |(name, choice): (&str, Option<&str>)| {
            let question = Question::named(&questions, name)?;
            let place = choice.map(|caption| match question.choices.is_empty() {
                true => Err(Error::invalid_input("it has no choices.")),
                false => question.place_of_choice(caption),
            });
            let found = (question.number, place.transpose().map_err(|error| error.about(&question.title))?);
            match seen.insert(found) {
                true => Ok(found),
                false => Err(Error::invalid_input(format!("{:?} is named twice.", choice.unwrap_or(name)))),
            }
        };
        named.map(find).collect()
    }

    fn change(&mut self, edits: &[QuestionEdit]) -> Result<()> {
        let questions = self.questions();
        for (before, after) in QuestionEdit::apply_all(edits, &questions)? {
            self.numbered(before.number)?.edit(before, &after).map_err(|error| error.about(&before.title))?;
        }
        Ok(())
    }

    fn switch(&mut self, disable: &[QuestionOrChoice], enable: &[QuestionOrChoice]) -> Result<()> {
        let found = self.find(disable.iter().chain(enable).map(|it| (it.question.as_str(), it.choice.as_deref())))?;
        for (place, (number, choice)) in found.into_iter().enumerate() {
            let (field, enable) = (self.numbered(number)?, place >= disable.len());
            match choice {
                Some(choice) => field.after.switch_choice(choice, enable),
                None => field.is_enabled = enable,
            }
            let section = field.stored.as_ref().map(|field| field.section_id);
            let title = field.after.title().to_owned();
            if enable && section.is_some_and(|section| !self.design.is_section_enabled(section)) {
                return Err(Error::unsupported("its section is disabled, and needs the browser.").about(title));
            }
        }
        Ok(())
    }

    fn accompany(&mut self, persons: &AccompanyingPersons) -> Result<()> {
        let is_for_them = |field: &PlannedField| field.after.input_type() == ACCOMPANYING && self.is_asked(field);
        let numbers: Vec<_> = self.fields.iter().zip(1..).filter(|(it, _)| is_for_them(it)).map(|(_, n)| n).collect();
        let number = match numbers[..] {
            [number] => number,
            [] => {
                let title = persons.title.as_deref().unwrap_or("Accompanying persons");
                self.fields.push(PlannedField::new(Setup::for_accompanying_persons(title), None, None));
                self.fields.len()
            }
            _ => return Err(Error::invalid_input("The form has several questions for accompanying persons.")),
        };
        self.numbered(number).map(|field| field.after.accompany(persons))
    }

    fn offer(&mut self, offers: &[Offer]) -> Result<()> {
        let found = self.find(offers.iter().map(|it| (it.question.as_str(), it.choice.as_deref())))?;
        for (offer, (number, choice)) in offers.iter().zip(found) {
            self.numbered(number)?.after.offer(offer, choice).map_err(|error| error.about(&offer.question))?;
        }
        Ok(())
    }

    /// Refuses what Indico would refuse halfway through the call, or silently ignore.
    fn check(&self, field: &PlannedField) -> Result<()> {
        let PlannedField { stored, before, after, is_enabled, .. } = field;
        let is_new_title = stored.is_none() || field.is_switched() || fold(before.title()) != fold(after.title());
        let is_indispensable = stored.as_ref().is_some_and(|it| it.is_indispensable);
        let depending = stored.iter().filter(|_| !is_enabled).flat_map(|it| self.design.depending_on(it.id));
        let depending: Vec<_> = depending.map(|it| format!("{:?}", it.title())).collect();
        Err(Error::invalid_input(match () {
            () if is_new_title && self.is_asked(field) && self.asked_titled(after.title()) > 1 => {
                "the form would ask two questions of this title.".to_owned()
            }
            () if is_indispensable && !(*is_enabled && after.own.is_on("isRequired")) => {
                "Indico requires it of everyone.".to_owned()
            }
            () if !depending.is_empty() => format!("it decides whether {} is asked.", comma_list(depending, 10)),
            () if *is_enabled && after.has_only_disabled_choices() => {
                "no choice would be left. Disable the question itself.".to_owned()
            }
            () => return Ok(()),
        }))
    }

    pub fn additions(&self) -> Vec<Addition> {
        let new = self.fields.iter().filter(|field| field.stored.is_none());
        let new = new.map(|field| (field.stated.as_ref().map_or(DEFAULT_SECTION, |it| &it.section), &field.after));
        Addition::group(new, &self.design)
    }

    pub fn changes(&self, currency: &str) -> Changes {
        let touched: Vec<_> = self.fields.iter().filter(|field| field.is_touched()).collect();
        let mut stated: Vec<_> = touched.iter().filter_map(|field| field.stated.as_ref()).map(|it| json!(it)).collect();
        // Their places in the call would pass for the numbers of other questions.
        if !self.design.fields.is_empty() {
            stated.iter_mut().filter_map(Value::as_object_mut).for_each(|it| it.retain(|key, _| key != "number"));
        }
        let for_persons = touched.iter().find(|field| field.stored.is_none() && field.stated.is_none());
        let mut changes =
            Changes::creating(json!({"questions": stated, ACCOMPANYING: for_persons.map(|it| it.after.title())}));
        let mut names: Vec<_> = touched.iter().map(|field| field.before.title().to_owned()).collect();
        number_repeats(&mut names);
        for (field, name) in touched.iter().zip(names) {
            changes.merge(field.before.changes_to(&field.after, &name, currency));
            if field.is_switched() {
                changes.note(&format!("{name}: disabled"), field.is_enabled, !field.is_enabled);
            }
        }
        changes
    }
}
