//! Registration forms and their dates.

use super::*;

const FORMS: &str = "event_registration.forms";

fn full_form(event: &Value) -> Value {
    json!({
        "event_id": event, "title": "Dinner & \"dance\"", "introduction": "Come *hungry*.\n\nAt eight.", "open": true,
        "moderated": true, "capacity": 40, "participant_list": "participants", "retention_weeks": 8,
        "questions": [
            {"title": "Diet", "type": "single_choice", "choices": ["Fish", "Beans"], "section": "Food"},
            {"title": "Glasses", "type": "number", "max": 3, "section": "Food"},
            {"title": "Song", "description": "One **only**", "required": true},
        ],
    })
}

#[test]
fn a_form_goes_with_the_feature_that_it_turned_on() {
    let (event, mut agent) = (lab().fixture("event", json!({"type": "meeting"}))["event_id"].take(), Agent::manager());
    let before = lab().essence(event.clone());
    let made = agent.ok("create_registration_form", full_form(&event));
    let form = json!({"event_id": event, "form_id": made["form_id"]});
    let closed = agent.ok("set_registration_open", with(&form, json!({"open": false})));
    agent.cannot_undo(&made, &event, &["end"]);
    agent.cannot_undo(&closed, &event, &["could register from now on", "reopen: true"]);
    agent.ok("undo", json!({"change_id": closed["change_id"], "reopen": true}));
    let registered = agent.ok(
        "register",
        with(
            &form,
            json!({"people": [with(&guest("Ann", &form), json!({"answers": [{"field": "Song", "value": "Any"}]}))]}),
        ),
    );
    agent.cannot_undo(&made, &event, &["registrations"]);
    undo(&mut agent, &registered);
    undo(&mut agent, &made);
    assert_eq!(before.diff(&lab().essence(event)), []);
}

#[test]
fn a_form_stays_once_it_is_edited() {
    let (event, mut agent) = (lab().fixture("event", json!({}))["event_id"].take(), Agent::manager());
    let made = agent.ok("create_registration_form", full_form(&event));
    let (form, id) = (json!({"event_id": event, "form_id": made["form_id"]}), &made["form_id"]);
    let work = [
        ["title", "'Lunch'", "Lunch"],
        ["introduction", "'Come early.'", "Come early."],
        ["registration_limit", "41", "capacity"],
        ["tickets_enabled", "true", "tickets"],
        ["start_dt", "'2021-01-01 12:00'", "2021-01-01"],
    ];
    each_conflicts(&mut agent, &made, &event, (FORMS, id), &work);

    let phone = lab().sql(&format!("select id, parent_id from event_registration.form_items where registration_form_id = {id} and title = 'Phone Number'")).remove(0);
    press(&form, &format!("form/sections/{}/fields/{}/toggle?enable=true", phone["parent_id"], phone["id"]), json!({}));
    agent.cannot_undo(&made, &event, &["Phone Number", "enabled"]);

    let made = agent.ok("create_registration_form", json!({"event_id": event, "title": "Boat"}));
    press(
        &with(&form, json!({"form_id": made["form_id"]})),
        "form/sections",
        json!({"title": "Cabins", "description": ""}),
    );
    agent.cannot_undo(&made, &event, &["questions", "Cabins"]);
}

#[test]
fn a_form_stays_while_something_depends_on_it() {
    let built = lab().fixture("event", json!({"unscheduled": [{"title": "Peat"}]}));
    let (event, mut agent) = (&built["event_id"], Agent::manager());
    let talk = stored(&format!("select id from events.contributions where event_id = {event}"));
    let [first, second] = ["First", "Second"]
        .map(|title| agent.ok("create_registration_form", json!({"event_id": event, "title": title})));
    let on_talk = |made: &Value, more| with(&json!({"form_id": made["form_id"], "contribution_id": talk}), more);

    lab().fixture("talk_for_registrants", on_talk(&first, json!({"may_read": true})));
    agent.cannot_undo(&first, event, &[&format!("access list of talk {talk}")]);
    lab().fixture("talk_for_registrants", on_talk(&first, json!({"may_read": false})));

    lab().fixture("file_for_registrants", on_talk(&second, json!({"title": "menu.txt"})));
    lab().fixture("badge_for_registrants", json!({"form_id": second["form_id"]}));
    lab().sql(&format!(
        "insert into event_registration.invitations
         select (jsonb_populate_record(null::event_registration.invitations, jsonb_build_object(
             'id', nextval('event_registration.invitations_id_seq'), 'uuid', md5(random()::text), 'state', 0,
             'registration_form_id', {}, 'email', 'ann@example.org', 'first_name', 'Ann', 'last_name', 'Ames',
             'affiliation', '', 'skip_moderation', false, 'skip_access_check', false, 'lock_email', false))).*",
        second["form_id"]
    ));
    agent.cannot_undo(&second, event, &["menu.txt", "template", "invitations"]);
    if !is_old_indico() {
        let reminder = lab().fixture("reminder_for_some", json!({"event_id": event, "form_id": second["form_id"]}));
        agent.cannot_undo(&second, event, &[&format!("reminder {reminder}")]);
    }
    undo(&mut agent, &first);
    assert_eq!(stored(&format!("select title from {FORMS} where event_id = {event} and not is_deleted")), "Second");

    let mut helper = Agent::of(&holder_of(&built, "registration", json!(["full:everything", "read:legacy_api"])));
    let third = helper.ok("create_registration_form", json!({"event_id": event, "title": "Third"}));
    helper.cannot_undo(&third, event, &["cannot be ruled out"]);
}

#[test]
fn dates_come_back_to_the_microsecond_and_a_longer_period_needs_reopen() {
    let ((form, _), mut agent) = (filled_form(), Agent::manager());
    let (event, id) = (&form["event_id"], &form["form_id"]);
    let (past, passed, planned) = ("'2020-03-04 09:10:11.123456'", "'2021-05-06 07:08:09.5'", "'2086-02-03 10:00'");
    for (dates, asked, reopen) in [
        (format!("({past}, {passed}, null)"), json!({"open": true}), false),
        (format!("({planned}, null, null)"), json!({"open": true}), false),
        (format!("({planned}, null, null)"), json!({"open": false}), true),
        (format!("({past}, {planned}, {planned})"), json!({"end": "2086-07-01T12:00"}), false),
        (format!("({past}, null, null)"), json!({"start": "2085-01-01T12:00", "end": "2086-01-01T12:00"}), true),
    ] {
        set(FORMS, id, &format!("(start_dt, end_dt, modification_end_dt) = {dates}"));
        let [_, undone] = agent.is_undone_exactly("set_registration_open", with(&form, asked), reopen);
        assert_eq!(undone["opens"].is_array(), reopen, "{undone}");
    }

    set(FORMS, id, "start_dt = null");
    let opened = agent.ok("set_registration_open", with(&form, json!({"start": "2085-01-01T12:00"})));
    each_conflicts(&mut agent, &opened, event, (FORMS, id), &[["start_dt", "'2085-02-02 12:00'", "2085-02-02"]]);
    set(FORMS, id, &format!("end_dt = {planned}"));
    undo(&mut agent, &opened);
    assert_eq!(stored(&format!("select start_dt is null and end_dt = {planned} from {FORMS} where id = {id}")), true);
}
