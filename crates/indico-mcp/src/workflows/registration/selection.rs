//! Choosing registrants by state, name or any answer.

use std::collections::BTreeSet;

use futures::future::try_join_all;
use indico::Client;
use indico::registration::{Registration, RegistrationForm, forms, tags};
use indico_model::ids::{EventId, RegistrationFormId, RegistrationId};
use indico_model::registration::{AnswerCondition, RegistrationFilter};
use indico_model::text::{Words, comma_list, shorten};
use indico_model::{Cause, Code, Error, Result, Warning};

/// The form that is named, or else the event's only one.
pub async fn the_form(client: &Client, event: EventId, id: Option<RegistrationFormId>) -> Result<RegistrationForm> {
    client.require_token()?;
    let id = match id {
        Some(id) => id,
        None => match &forms::list(client, event).await?[..] {
            [only] => only.id,
            all => {
                let all = comma_list(all.iter().map(|form| format!("{} {:?}", form.id, form.title)), 20);
                return Err(Error::invalid_input(format!("Give form_id. The forms of event {event} are: {all}.")));
            }
        },
    };
    RegistrationForm::new(client, event, id)
}

/// None while the feature is off.
pub async fn all_forms(client: &Client, event: EventId) -> Result<Vec<RegistrationForm>> {
    match forms::list(client, event).await {
        Err(error) if error.code == Code::Disabled => Ok(Vec::new()),
        listed => listed?.iter().map(|form| RegistrationForm::new(client, event, form.id)).collect(),
    }
}

/// Of all on these forms who were not rejected and did not withdraw.
pub async fn active_addresses(forms: &[RegistrationForm]) -> Result<Vec<String>> {
    let lists = try_join_all(forms.iter().map(RegistrationForm::list).collect::<Vec<_>>()).await?;
    Ok(lists.into_iter().flatten().filter(Registration::is_active).map(|person| person.email).collect())
}

/// Those for whom all that is given holds. The rejected and withdrawn count only if chosen by id or by that state.
pub async fn select(
    client: &Client,
    regform: &RegistrationForm,
    ids: Option<&[RegistrationId]>,
    filter: &RegistrationFilter,
    tag: Option<&str>,
) -> Result<Vec<Registration>> {
    let mut people = match ids {
        Some(ids) if filter.is_empty() => regform.list_by_id(ids).await?,
        _ => matching(client, regform, filter, &[]).await?,
    };
    people.retain(|person| {
        ids.is_none_or(|ids| ids.contains(&person.id)) && tag.is_none_or(|tag| tags::has(person, tag))
    });
    if ids.is_none() && filter.state.is_empty() {
        let inactive = people.extract_if(.., |person| !person.is_active()).count();
        if inactive > 0 {
            let message = format!("{inactive} who were rejected or withdrew are left out.");
            client.warn(Warning::because(Cause::InactiveLeftOut, message));
        }
    }
    if people.is_empty() {
        client.warn("Nobody matches the selection.");
    }
    Ok(people)
}

/// Those who pass, by id, with their answers to the fields titled `shown`.
pub async fn matching(
    client: &Client,
    regform: &RegistrationForm,
    filter: &RegistrationFilter,
    shown: &[String],
) -> Result<Vec<Registration>> {
    let RegistrationFilter { state: states, checked_in, query, r#where: conditions } = filter;
    // Indico is spared the others only where one state is asked for.
    let state = states.first().copied().filter(|_| states.len() == 1);
    let words = Words::new(query.as_deref());
    let titles: Vec<_> = conditions.iter().map(|condition| &condition.field).chain(shown).map(String::as_str).collect();
    let has_state = |person: &Registration| {
        (states.is_empty() || states.contains(&person.state))
            && checked_in.is_none_or(|wanted| wanted == person.checked_in)
    };
    let is_wanted = |person: &Registration| has_state(person) && words.all_in([&person.name, &person.email]);
    let mut people = if titles.is_empty() {
        let mut people = regform.list().await?;
        people.retain(has_state);
        if !regform.spell_out_names(&mut people, state).await? {
            let message = "With this token, so many names come only as Indico shows them, maybe without first names.";
            client.warn(Warning::because(Cause::NamesMayBeShortened, message));
        }
        people.retain(is_wanted);
        people
    } else {
        regform.list_with_answers(state, &titles, &is_wanted).await?
    };
    for (index, condition) in conditions.iter().enumerate() {
        keep_those_who_meet(client, &mut people, index, condition);
    }
    for person in &mut people {
        person.answers.drain(..conditions.len().min(person.answers.len()));
    }
    people.sort_by_key(|person| person.id);
    Ok(people)
}

/// An institute is easily spelt another way, so a condition that nobody meets names the answers that there are.
fn keep_those_who_meet(
    client: &Client,
    people: &mut Vec<Registration>,
    index: usize,
    AnswerCondition { field, equals, exclude }: &AnswerCondition,
) {
    let meets = |person: &Registration| person.answers.get(index).is_some_and(|answer| answer.is(equals));
    if !people.is_empty() && !people.iter().any(meets) {
        let given: BTreeSet<_> = people.iter().filter_map(|person| Some(&person.answers.get(index)?.text)).collect();
        let words = Words::new(Some(equals));
        let (close, others): (Vec<_>, Vec<_>) = given.into_iter().partition(|text| words.all_in([text]));
        let quoted = close.into_iter().chain(others).map(|text| format!("{:?}", shorten(text, 100)));
        client.warn(format!("Nobody's {field} is {equals:?}. The answers are: {}.", comma_list(quoted, 15)));
    }
    people.retain(|person| meets(person) != *exclude);
}
