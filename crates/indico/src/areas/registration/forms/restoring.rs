//! Taking back a change to a question, without losing an answer that was given since.

use indico_model::ids::{EventId, RegistrationFormId};
use indico_model::{Changes, Error, Result};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::design::{DESIGN, Design, Field, SAVE_FIELD, SWITCH_FIELD};
use super::setup::{Settings, Setup};
use crate::http::{Route, Verb, Writer, confirm};
use crate::registration::{FieldAnswer, RegistrationForm, listing};
use crate::undo::{Record, Reversal, Undoing, added_under, as_conflict, changed_since, must_restore};

const MOVE_FIELD: Route =
    Route::new(Verb::Post, "event/{event}/manage/registration/{form}/form/sections/{section}/fields/{field}/move");

pub(super) const KEEP_THEIR_PRICE: &str = "Anyone who registered in between keeps paying what applied then.";

#[derive(Clone, Copy, Serialize, Deserialize)]
struct FieldAddress {
    event: EventId,
    form: RegistrationFormId,
    field: u32,
}

impl FieldAddress {
    fn of(regform: &RegistrationForm, field: &Field) -> Self {
        Self { event: regform.event, form: regform.id, field: field.id }
    }

    async fn load(self, undoing: &Undoing) -> Result<(RegistrationForm, Design, Field)> {
        let regform = RegistrationForm::new(&undoing.client, self.event, self.form)?;
        let design = Design::load(&regform).await?;
        let field = design.field(self.field).cloned();
        let field = field.ok_or_else(|| Error::not_found(format!("Form {} lacks a changed question.", self.form)))?;
        Ok((regform, design, field))
    }
}

#[derive(Serialize, Deserialize)]
pub struct QuestionEdited {
    at: FieldAddress,
    before: Setup,
    written: Setup,
}

impl QuestionEdited {
    pub(super) fn of(regform: &RegistrationForm, field: &Field, written: Setup) -> Self {
        Self { at: FieldAddress::of(regform, field), before: field.setup(), written }
    }

    /// Gives the choices that this takes out, as the change had added them.
    fn restore(&self, setup: &mut Setup, thing: &str) -> Result<Vec<Settings>> {
        restore_settings(&mut setup.own, [&self.before.own, &self.written.own], thing)?;
        let mut removed = Vec::new();
        // A change keeps the choices in their places, and adds its own at the end.
        for (place, written) in self.written.choices.iter().enumerate() {
            let choice = format!("the choice {:?} of {thing}", written.text("caption"));
            let is_it = |now: &Settings| {
                let is_old = self.before.choices.iter().any(|old| old.text("id") == now.text("id"));
                now.is_same_choice(written) && is_old == (place < self.before.choices.len())
            };
            match (self.before.choices.get(place), setup.choices.iter_mut().find(|now| is_it(now))) {
                (Some(before), Some(now)) => restore_settings(now, [before, written], &choice)?,
                (Some(before), None) if before.keys_differing_from(written).next().is_some() => {
                    return Err(Error::conflict(format!("Someone has since deleted {choice}.")));
                }
                (None, Some(now)) => {
                    require_unchanged(now, written, &choice)?;
                    removed.push(now.clone());
                }
                (_, None) => {}
            }
        }
        setup.choices.retain(|choice| removed.iter().all(|gone| gone.text("id") != choice.text("id")));
        Ok(removed)
    }
}

fn restore_settings(now: &mut Settings, [before, written]: [&Settings; 2], thing: &str) -> Result<()> {
    for key in before.keys_differing_from(written) {
        if must_restore(thing, key, [&before.get(key), &written.get(key)], &now.get(key))? {
            now.set(key, before.0.get(key));
        }
    }
    Ok(())
}

pub(super) fn require_unchanged(now: &Settings, written: &Settings, thing: &str) -> Result<()> {
    now.keys_differing_from(written).next().map_or(Ok(()), |key| Err(changed_since(thing, key, now.get(key))))
}

impl Record for QuestionEdited {
    const KIND: &'static str = "registration_question_edited";
    const ROUTES: Route = Route::group(&[DESIGN, SAVE_FIELD, listing::LIST]);

    async fn reverse(self, undoing: &Undoing) -> Result<Reversal> {
        let (regform, design, field) = self.at.load(undoing).await?;
        let (thing, now, mut restored) = (field.in_words(), field.setup(), field.setup());
        let removed = self.restore(&mut restored, &thing)?;
        if restored.is_like(&now) {
            return Ok(Reversal::default());
        }
        if !removed.is_empty() {
            let answers = answers_to(&regform, &[&field]).await?.concat();
            for choice in &removed {
                let (caption, id) = (choice.text("caption"), choice.text("id"));
                let picked = answers.iter().filter(|answer| answer.chosen.iter().any(|it| it == caption)).count();
                let is_shown_by_it =
                    |other: &&Field| other.setup().own.get("showIfFieldValues").to_string().contains(id);
                let mut uses: Vec<_> = design.depending_on(field.id).filter(is_shown_by_it).map(dependence).collect();
                uses.extend((now.own.text("defaultItem") == id).then(|| "the place of the default".to_owned()));
                uses.extend(answers_in_words(picked));
                added_under(format_args!("the choice {caption:?} of {thing}"), uses)?;
            }
        }
        if !now.prices_replaced_by(&restored, &design.currency).is_empty() {
            undoing.client.warn(KEEP_THEIR_PRICE);
        }
        let changes = vec![(thing, now.changes_to(&restored, field.title(), &design.currency))];
        Ok(Reversal::new(changes, async move |writer| field.save(&writer, &regform, &restored).await.map(drop)))
    }
}

pub(super) fn dependence(other: &Field) -> String {
    format!("{}, which depends on it", other.in_words())
}

pub(super) fn answers_in_words(count: usize) -> Option<String> {
    (count > 0).then(|| format!("{count} {}", if count == 1 { "answer" } else { "answers" }))
}

/// For each field, everyone's answer, also of those who withdrew or were rejected.
pub(super) async fn answers_to(regform: &RegistrationForm, fields: &[&Field]) -> Result<Vec<Vec<FieldAnswer>>> {
    let titles: Vec<_> = fields.iter().map(|field| field.title()).collect();
    let people = regform.list_with_answers(None, &titles, &|_| true).await;
    let people = people.map_err(|error| as_conflict(format_args!("form {}", regform.id), error))?;
    let answers_to = |(place, field): (usize, &&Field)| {
        let answers: Vec<_> = people.iter().filter_map(|person| person.answers.get(place)).cloned().collect();
        match answers.iter().all(|answer| answer.id.is_none_or(|id| id == field.id)) {
            true => Ok(answers),
            false => {
                Err(Error::conflict(format!("The answers to {} cannot be told from its namesake's.", field.in_words())))
            }
        }
    };
    fields.iter().enumerate().map(answers_to).collect()
}

#[derive(Serialize, Deserialize)]
pub struct QuestionSwitched {
    at: FieldAddress,
    was_enabled: bool,
    /// The fields that stood below it in its section.
    followers: Vec<u32>,
}

impl QuestionSwitched {
    pub(super) fn of(regform: &RegistrationForm, field: &Field, design: &Design) -> Self {
        let below = design.fields_in(field.section_id).filter(|it| it.is_enabled && it.position > field.position);
        let followers = below.map(|follower| follower.id).collect();
        Self { at: FieldAddress::of(regform, field), was_enabled: field.is_enabled, followers }
    }
}

impl Record for QuestionSwitched {
    const KIND: &'static str = "registration_question_switched";
    const ROUTES: Route = Route::group(&[DESIGN, SWITCH_FIELD, MOVE_FIELD]);

    async fn reverse(self, undoing: &Undoing) -> Result<Reversal> {
        let ((regform, design, field), enable) = (self.at.load(undoing).await?, self.was_enabled);
        if field.is_enabled == enable {
            return Ok(Reversal::default());
        }
        if !enable {
            added_under(field.in_words(), design.depending_on(field.id).map(dependence).collect())?;
        }
        let follower = design.fields_in(field.section_id).find(|it| it.is_enabled && self.followers.contains(&it.id));
        let position = follower.map(|it| it.position).filter(|position| *position < field.position);
        let mut changes = Changes::default();
        changes.note("disabled", enable, !enable);
        Ok(Reversal::new(vec![(field.in_words(), changes)], async move |writer| {
            // It moves while it is still disabled, so that a second try knows what is left to do.
            if let Some(position) = position {
                move_to(&writer, &regform, &field, position).await?;
            }
            field.switch(&writer, &regform, enable).await
        }))
    }
}

async fn move_to(writer: &Writer, regform: &RegistrationForm, field: &Field, position: u32) -> Result<()> {
    let request = writer.write(field.at(MOVE_FIELD, regform), format!("moving {}", field.in_words()));
    let sent = request.body(json!({"endPos": position.saturating_sub(1)})).done().await;
    let look =
        async { Ok(Design::load(regform).await?.field(field.id).filter(|it| it.position == position).map(drop)) };
    confirm(sent, look).await
}
