//! Choosing registrants by state, name or any answer.

use std::collections::BTreeSet;

use indico::events::Event;
use indico::registration::{self, Registration, Roll, State};
use indico::{Client, Route};
use indico_model::ids::{EventId, RegistrationId};
use indico_model::text::{Words, comma_list, shorten};
use indico_model::time::Zone;
use indico_model::{Result, if_allowed};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::runtime::Call;

pub const ROUTES: Route = registration::LIST;

// Tools flatten it into their parameters.
#[derive(Default, Deserialize, JsonSchema)]
pub struct Filter {
    pub state: Option<State>,
    pub checked_in: Option<bool>,
    /// Words of a name or email.
    pub query: Option<String>,
    /// Whole answers, in any letter case. field is a title, such as Affiliation.
    #[serde(default)]
    pub r#where: Vec<Condition>,
}

#[derive(Deserialize, JsonSchema)]
pub struct Condition {
    /// A field's title, like Affiliation.
    field: String,
    /// The whole answer, or one chosen option.
    equals: String,
}

impl Filter {
    /// Those who pass, by id, with their answers to the fields titled `shown`.
    pub async fn apply(&self, call: &Call, roll: Roll<'_>, shown: &[String]) -> Result<Vec<Registration>> {
        let words = Words::new(self.query.as_deref());
        let titles: Vec<_> =
            self.r#where.iter().map(|condition| &condition.field).chain(shown).map(String::as_str).collect();
        let has_state = |person: &Registration| {
            self.state.is_none_or(|state| state == person.state)
                && self.checked_in.is_none_or(|checked_in| checked_in == person.checked_in)
        };
        let is_wanted = |person: &Registration| has_state(person) && words.all_in([&person.name, &person.email]);
        let mut people = if titles.is_empty() {
            let mut people = roll.list().await?;
            people.retain(has_state);
            if !roll.spell_out_names(&mut people, self.state).await? {
                call.warn("With this token, so many names come only as Indico shows them, maybe without first names. Narrow by state.");
            }
            people.retain(is_wanted);
            people
        } else {
            roll.list_with_answers(self.state, &titles, &is_wanted).await?
        };
        for (index, condition) in self.r#where.iter().enumerate() {
            keep_those_who_meet(call, &mut people, index, condition);
        }
        for person in &mut people {
            person.answers.drain(..self.r#where.len().min(person.answers.len()));
        }
        people.sort_by_key(|person| person.id);
        Ok(people)
    }
}

/// An institute is easily spelt another way, so a condition that nobody meets names the answers that there are.
fn keep_those_who_meet(
    call: &Call,
    people: &mut Vec<Registration>,
    index: usize,
    Condition { field, equals }: &Condition,
) {
    let meets = |person: &Registration| person.answers.get(index).is_some_and(|answer| answer.is(equals));
    if !people.is_empty() && !people.iter().any(meets) {
        let given: BTreeSet<_> = people.iter().filter_map(|person| Some(&person.answers.get(index)?.text)).collect();
        let words = Words::new(Some(equals));
        let (close, others): (Vec<_>, Vec<_>) = given.into_iter().partition(|text| words.all_in([text]));
        let quoted = close.into_iter().chain(others).map(|text| format!("{:?}", shorten(text, 100)));
        call.warn(format!("Nobody's {field} is {equals:?}. The answers are: {}.", comma_list(quoted, 15)));
    }
    people.retain(meets);
}

#[derive(Serialize)]
pub struct RegistrationRow {
    registration_id: RegistrationId,
    name: String,
    email: String,
    state: State,
    checked_in: bool,
    tags: Vec<String>,
    answers: Map<String, Value>,
}

impl From<Registration> for RegistrationRow {
    fn from(Registration { id, name, email, state, checked_in, tags, answers }: Registration) -> Self {
        let answers = answers.into_iter().map(|answer| (answer.field, answer.text.into())).collect();
        Self { registration_id: id, name, email, state, checked_in, tags, answers }
    }
}

/// The event's timezone; UTC for a token that is only for registrations.
pub async fn zone_of(client: &Client, event: EventId) -> Result<Zone> {
    Ok(if_allowed(Event::read(client, event).await)?.map_or(Zone::UTC, |event| event.zone))
}
