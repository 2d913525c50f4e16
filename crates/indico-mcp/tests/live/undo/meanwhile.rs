//! What has happened around a change since, with its own fields untouched: an opening, an arrival, a taken room.

use crate::support::*;

#[test]
fn a_removed_text_returns_to_an_opened_event_or_talk_only_with_reopen() {
    let scene = lab().fixture("material_scene", json!({"description": "The passcode is 4711."}));
    let (event, mut colleague) = (json!({"event_id": scene["event"]}), Agent::seeded("admin"));
    let mut agent = Agent::with(&[("INDICO_TOKEN", scene["organiser_token"].as_str().unwrap())]);
    let talk = with(&event, json!({"contribution_id": scene["talk"]}));
    agent.ok("write_minutes", with(&talk, json!({"text": "We agree. Bob earns 90k."})));
    let mut undo_opens = |tool: &str, edit: Value, opening: (&str, Value), closing: (&str, Value), words: &str| {
        let change = json!({"change_id": agent.ok(tool, edit)["change_id"]});
        colleague.ok(opening.0, opening.1);
        assert_mentions_all(agent.fails("undo", change.clone(), "conflict"), &[words, "reopen: true"]);
        colleague.ok(closing.0, closing.1);
        agent.ok("undo", change);
    };
    let mode = |of: &Value, mode: &str| ("update_access", with(of, json!({"protection_mode": mode})));
    let published = |is: bool| ("update_event", with(&event, json!({"published": is})));

    let description = with(&event, json!({"description": "Welcome."}));
    undo_opens("update_event", description, mode(&event, "public"), mode(&event, "protected"), "has been opened");
    let minutes = with(&talk, json!({"mode": "edit", "find": " Bob earns 90k.", "text": ""}));
    undo_opens(
        "write_minutes",
        minutes.clone(),
        mode(&talk, "inheriting"),
        mode(&talk, "protected"),
        "has been opened",
    );
    undo_opens("write_minutes", minutes, published(true), published(false), "has been published");
    assert_mentions(stored(&format!("select description from events.events where id = {}", scene["event"])), "4711");
}

#[test]
fn a_colleagues_later_check_in_stays_but_ones_own_does_not_stand_in_the_way() {
    let scene = lab().fixture("registration_scene", json!({}));
    let mut agent = Agent::with(&[("INDICO_TOKEN", scene["organiser_token"].as_str().unwrap())]);
    let person =
        json!({"event_id": scene["event"], "form_id": scene["form"], "registration_id": scene["registration"]});
    let set = |agent: &mut Agent, is: bool| agent.ok("set_checkin", with(&person, json!({"checked_in": is})));
    let changes = [set(&mut agent, true), set(&mut agent, false)];
    changes.iter().rev().for_each(|change| drop(agent.ok("undo", json!({"change_id": change["change_id"]}))));

    let (mistake, mut colleague) = (set(&mut agent, true), Agent::seeded("admin"));
    set(&mut colleague, false);
    set(&mut colleague, true);
    agent.cannot_undo(&mistake, &scene["event"], &["time of the check-in"]);
}

#[test]
fn an_undo_warns_of_a_room_that_is_taken_since_and_names_every_obstacle() {
    let (event, mut agent) = (lab().fixture("event", json!({"start": "2036-05-05T09:00"})), Agent::manager());
    let on = |more: Value| with(&json!({"event_id": event["event_id"]}), more);
    let item =
        |title: &str, time: &str| json!({"title": title, "start": format!("2036-05-05T{time}"), "room_name": "Aula"});
    let made = agent.ok("apply_agenda", on(json!({"items": [item("First", "09:00"), item("Second", "11:00")]})));
    let [first, second] = [0, 1].map(|nth| &made["items"][nth]);
    let moved =
        agent.ok("move_timetable_entry", on(json!({"entry_id": first["entry_id"], "start": "2036-05-05T10:00"})));
    Agent::seeded("admin").ok("apply_agenda", on(json!({"items": [item("Theirs", "09:00")]})));
    assert_mentions_all(&agent.ok("undo", json!({"change_id": moved["change_id"]}))["warnings"], &["First", "Theirs"]);

    let linked = agent.ok(
        "add_link",
        on(json!({"contribution_id": first["contribution_id"], "url": "https://example.org/", "title": "Video"})),
    );
    agent.ok("update_contribution", on(json!({"contribution_id": second["contribution_id"], "description": "More."})));
    agent.cannot_undo(&made, &event["event_id"], &["Video", "More.", linked["change_id"].as_str().unwrap()]);
}
