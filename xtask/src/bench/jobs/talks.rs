//! Changing one talk of the 1,425-talk conference.

use serde_json::{Value, json};

use super::conference::big;
use super::{items, same};
use crate::Result;
use crate::bench::Target::*;
use crate::bench::{Job, Trial};

pub fn jobs() -> Vec<Job> {
    vec![
        Job::new("Find a talk and add a co-speaker, big conference", find_and_edit)
            .plain_route(find_and_edit_plainly)
            .targets(&[Calls(2), ResultKilobytes(3)]),
        Job::new("Add a co-speaker, the edit alone", |trial| edit(trial, &some_talk(trial)?.1))
            .plain_route(|trial| edit_plainly(trial, &some_talk(trial)?.1))
            .targets(&[SpeedUp(10.0)]),
        Job::new("Create a talk, big conference", create)
            .plain_route(create_plainly)
            .indico_cli(create_with_cli)
            .targets(&[SpeedUp(5.0)]),
    ]
}

/// The title and id of a talk that no other attempt touches.
fn some_talk(trial: &Trial) -> Result<(String, Value)> {
    let mut talks = big(trial)["talks"].as_object().into_iter().flatten();
    let (title, ids) = talks.nth(trial.number).ok_or("every talk has been used")?;
    Ok((title.clone(), ids["contribution_id"].clone()))
}

fn newcomer(trial: &Trial) -> Value {
    json!({"first_name": "Nova", "last_name": "Newcomer", "email": format!("nova{}@example.org", trial.number)})
}

fn check_three_people(trial: &Trial, talk_id: &Value) -> Result {
    let links = format!("select count(*) from events.contribution_person_links where contribution_id = {talk_id}");
    same("people", trial.count(&links)?, 3)
}

fn find_and_edit(trial: &mut Trial) -> Result {
    let (title, _) = some_talk(trial)?;
    let question = json!({"event_id": big(trial)["event_id"], "query": title});
    let found = trial.list("list_contributions", "contributions", question)?;
    let talk = found.iter().find(|talk| talk["title"] == title).ok_or("the talk was not found")?;
    edit(trial, &talk["contribution_id"])
}

fn edit(trial: &mut Trial, talk_id: &Value) -> Result {
    let change =
        json!({"event_id": big(trial)["event_id"], "contribution_id": talk_id, "add_persons": [newcomer(trial)]});
    trial.call("update_contribution", change)?;
    check_three_people(trial, talk_id)
}

fn find_and_edit_plainly(trial: &mut Trial) -> Result {
    let (title, _) = some_talk(trial)?;
    let all =
        trial.plain(&format!("/event/{}/manage/contributions/contributions.json", big(trial)["event_id"]), None)?;
    let talk = items(&all).find(|talk| talk["title"] == title);
    edit_plainly(trial, &talk.ok_or("the talk was not found")?["id"])
}

/// The form is loaded for its cost; its values come from the database, off the clock.
fn edit_plainly(trial: &mut Trial, talk_id: &Value) -> Result {
    let path = format!("/event/{}/manage/contributions/{talk_id}/edit", big(trial)["event_id"]);
    trial.plain(&path, None)?;
    let mut people = trial.lab.sql(&format!(
        "select person.first_name, person.last_name, email from events.contribution_person_links
         join events.persons person on person.id = person_id where contribution_id = {talk_id}"
    ));
    people.push(newcomer(trial));
    people.iter_mut().for_each(|person| person["roles"] = json!(["speaker"]));
    let people = Value::from(people).to_string();
    let form =
        [("person_link_data", people.as_str()), ("location_data", r#"{"inheriting":true}"#), ("references", "[]")];
    trial.plain(&path, Some(&form))?;
    check_three_people(trial, talk_id)
}

fn new_title(trial: &Trial) -> String {
    format!("Late result {}", trial.number)
}

fn check_created(trial: &Trial) -> Result {
    let speakers = trial.count(&format!(
        "select count(*) from events.contributions talk
         join events.contribution_person_links on contribution_id = talk.id where talk.title = '{}'",
        new_title(trial)
    ))?;
    same("speakers of the new talk", speakers, 1)
}

fn create(trial: &mut Trial) -> Result {
    let (event_id, title, persons) = (&big(trial)["event_id"], new_title(trial), [newcomer(trial)]);
    let talk = json!({"event_id": event_id, "title": title, "duration_minutes": 20, "persons": persons});
    trial.call("create_contribution", talk)?;
    check_created(trial)
}

fn create_plainly(trial: &mut Trial) -> Result {
    let (talks, title) = (format!("/event/{}/manage/contributions", big(trial)["event_id"]), new_title(trial));
    let mut speaker = newcomer(trial);
    speaker["roles"] = json!(["speaker"]);
    let people = json!([speaker]).to_string();
    let details = [("title", title.as_str()), ("duration", "1200"), ("person_link_data", &people)];
    let form = [details.as_slice(), &[("location_data", r#"{"inheriting":true}"#), ("references", "[]")]].concat();
    trial.plain(&format!("{talks}/create"), None)?;
    trial.plain(&format!("{talks}/create"), Some(&form))?;
    trial.plain(&format!("{talks}/contributions.json"), None)?;
    check_created(trial)
}

fn create_with_cli(trial: &mut Trial) -> Result {
    let (event_id, title, speakers) = (&big(trial)["event_id"], new_title(trial), [newcomer(trial)]);
    let talk = json!({"event_id": event_id, "title": title, "duration": 20, "speakers": speakers});
    trial.indico_cli("create-contribution", talk)?;
    check_created(trial)
}
