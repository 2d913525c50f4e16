//! Check-ins, decisions, tags, and registrations that a manager entered.

use lab::{Fault, Proxy, Sighting};

use super::*;

const REGISTRATIONS: &str = "event_registration.registrations";
const TAGS: &str = "event_registration.tags";

fn column(id: &Value, column: &str) -> Value {
    stored(&format!("select {column} from {REGISTRATIONS} where id = {id}"))
}

fn logged_mails(form: &Value) -> Value {
    stored(&format!("select count(*) from events.logs where type = 'email' and event_id = {}", form["event_id"]))
}

#[test]
fn a_token_for_the_door_undoes_check_ins_and_its_history_has_no_secret() {
    let ((form, ids), folder) = (filled_form(), tempfile::TempDir::new().unwrap());
    let door = holder_of(&form, "registration", json!(["registrants"]));
    let mut agent = Agent::with(&[
        ("INDICO_TOKEN", door["token"].as_str().unwrap()),
        ("INDICO_DATA_DIR", folder.path().to_str().unwrap()),
    ]);
    let check = |checked_in| with(&form, json!({"registration_id": ids[5], "checked_in": checked_in}));
    let before = lab().essence(form["event_id"].clone());
    let mistaken = agent.ok("set_checkin", check(true));
    undo(&mut agent, &mistaken);
    assert_eq!(before.diff(&lab().essence(form["event_id"].clone())), []);

    let [arrived, left] = [true, false].map(|checked_in| agent.ok("set_checkin", check(checked_in)));
    assert_eq!(arrived["cannot_undo"], Value::Null);
    assert_mentions(&left["cannot_undo"], "time of arrival");
    undo(&mut agent, &left);
    assert_eq!(column(&ids[5], "checked_in"), true);
    // This token cannot read in the log whose the new check-in is.
    agent.cannot_undo(&arrived, &form["event_id"], &["time of the check-in"]);

    let files = std::fs::read_dir(folder.path()).unwrap().filter_map(|file| std::fs::read(file.unwrap().path()).ok());
    let history = String::from_utf8_lossy(&files.flatten().collect::<Vec<_>>()).into_owned();
    assert_mentions(&history, "checkin_set");
    for secret in ["ticket_uuid", "uuid"] {
        assert!(!history.contains(column(&ids[5], secret).as_str().unwrap()));
    }
}

#[test]
fn a_moderator_takes_decisions_back_without_mail_unless_more_has_happened() {
    let (form, ids) = filled_form();
    let right = if is_old_indico() { "registration" } else { "registration_moderation" };
    let mut agent = Agent::of(&holder_of(&form, right, json!(["full:everything"])));
    let (event, before) = (&form["event_id"], lab().essence(form["event_id"].clone()));
    let rejection = json!({"registration_ids": [ids[0], ids[5]], "action": "reject", "reason": "No  seats\nleft"});
    let rejected = agent.ok("moderate_registration", with(&form, rejection));
    let approved =
        agent.ok("moderate_registration", with(&form, json!({"registration_ids": ids[1..3], "action": "approve"})));
    let mails = logged_mails(&form);

    let work = [["rejection_reason", "'Sadly No seats left'", "Sadly"], ["state", "1", "complete"]];
    each_conflicts(&mut agent, &rejected, event, (REGISTRATIONS, &ids[0]), &work);
    let work = [["checked_in", "true", "check-in"], ["state", "4", "withdrawn"], ["is_deleted", "true", "deleted"]];
    each_conflicts(&mut agent, &approved, event, (REGISTRATIONS, &ids[2]), &work);
    let work = [["moderation_enabled", "false", "not moderated"]];
    each_conflicts(&mut agent, &rejected, event, ("event_registration.forms", &form["form_id"]), &work);

    assert_eq!(
        undo(&mut agent, &approved)["restored"][1]["changed"]["state"],
        json!({"from": "complete", "to": "pending"})
    );
    undo(&mut agent, &rejected);
    assert_eq!((before.diff(&lab().essence(event.clone())), logged_mails(&form)), (vec![], mails));
}

#[test]
fn what_is_still_unpaid_is_undone_and_what_is_paid_stays() {
    let (form, mut agent) = (lab().fixture("costly_form", json!({})), Agent::manager());
    let person = with(&guest("Ann", &form), json!({"answers": [{"field": "May we film you?", "value": "no"}]}));
    let registering = with(&form, json!({"people": [person], "max_price": 2000}));
    agent.is_undone_exactly("register", registering.clone(), false);
    let registered = agent.ok("register", registering);
    let id = &registered["registrations"][0]["registration_id"];

    set("event_registration.forms", &form["form_id"], "moderation_enabled = true");
    set(REGISTRATIONS, id, "state = 2");
    let approval = with(&form, json!({"registration_id": id, "action": "approve"}));
    let [_, undone] = agent.is_undone_exactly("moderate_registration", approval.clone(), false);
    assert_eq!(undone["restored"][0]["changed"]["state"]["from"], "unpaid");
    let approved = agent.ok("moderate_registration", approval);
    lab().fixture("paid_registration", json!({"registration_id": id}));
    agent.cannot_undo(&approved, &form["event_id"], &["paid"]);
    agent.cannot_undo(&registered, &form["event_id"], &["paid"]);
}

#[test]
fn registrations_go_once_all_that_followed_is_undone_and_not_after_a_correction() {
    let ((form, _), mut agent) = (filled_form(), Agent::manager());
    let (event, before) = (&form["event_id"], lab().essence(form["event_id"].clone()));
    let registering = with(&form, json!({"people": [guest("Ann", &form), guest("Bob", &form)], "notify": true}));
    let registered = agent.ok("register", registering.clone());
    let bob = &registered["registrations"][1]["registration_id"];
    let tagged = agent.ok("tag_registrations", with(&form, json!({"registration_ids": [bob], "add": ["Guide"]})));
    agent.cannot_undo(&registered, event, &["tags", "Guide"]);
    let arrived = agent.ok("set_checkin", with(&form, json!({"registration_id": bob, "checked_in": true})));
    agent.cannot_undo(&registered, event, &["checked_in"]);
    let mails = logged_mails(&form);
    for change in [&arrived, &tagged, &registered] {
        undo(&mut agent, change);
    }
    assert_eq!((before.diff(&lab().essence(event.clone())), logged_mails(&form)), (vec![], mails));

    let registered = agent.ok("register", registering);
    let bob = &registered["registrations"][1]["registration_id"];
    each_conflicts(&mut agent, &registered, event, (REGISTRATIONS, bob), &[["state", "4", "withdrawn"]]);
    lab().fixture("corrected_registration", json!({"registration_id": bob, "last_name": "Gast"}));
    agent.cannot_undo(&registered, event, &["Registration modified"]);
}

#[test]
fn registrations_go_once_their_updates_are_undone_unless_another_correction_stays() {
    let ((form, _), mut agent) = (filled_form(), Agent::manager());
    let mut registered_and_restored = |name: &str| {
        let registered = agent.ok("register", with(&form, json!({"people": [guest(name, &form)]})));
        let own = with(&form, json!({"registration_ids": [registered["registrations"][0]["registration_id"]]}));
        let renamed = with(&own, json!({"answers": [{"question": "last_name", "answer": "Gast"}]}));
        let updates = [renamed, with(&own, json!({"withdraw": true}))].map(|it| agent.ok("update_registration", it));
        agent.fails("undo", json!({"change_id": registered["change_id"]}), "conflict");
        for update in updates.iter().rev() {
            agent.ok("undo", json!({"change_id": update["change_id"], "reopen": true}));
        }
        (own["registration_ids"][0].clone(), registered)
    };
    let ((ann, of_ann), (bob, of_bob)) = (registered_and_restored("Ann"), registered_and_restored("Bob"));
    lab().fixture("corrected_registration", json!({"registration_id": bob, "last_name": "Other"}));
    agent.cannot_undo(&of_bob, &form["event_id"], &["Registration modified"]);
    undo(&mut agent, &of_ann);
    assert_eq!([column(&ann, "is_deleted"), column(&bob, "is_deleted")], [true, false]);
}

#[test]
fn someone_whom_a_failed_call_never_registered_keeps_their_later_registration() {
    let ((form, _), proxy) = (filled_form(), Proxy::start(lab().url()));
    let token = holder_of(&form, "registration", json!(["full:everything"]));
    lab().fixture("rights", json!({"event_id": form["event_id"], "user_id": token["user_id"], "full_access": true}));
    let mut agent = Agent::with(&[("INDICO_URL", proxy.url()), ("INDICO_TOKEN", token["token"].as_str().unwrap())]);
    let route = "POST /event/#/manage/registration/#/registrations/create".to_owned();
    proxy.arm(vec![(Sighting { route, nth: 1 }, Fault::Reset)]);
    let (ann, bob) = (guest("Ann", &form), guest("Bob", &form));
    agent.fails("register", with(&form, json!({"people": [ann, bob]})), "unknown_outcome");
    let guests =
        format!("from {REGISTRATIONS} where registration_form_id = {} and last_name = 'Guest'", form["form_id"]);
    let registered = || stored(&format!("select first_name {guests} and not is_deleted"));
    // Both are sent at once, so either may be the second.
    let (name, lost) = if registered() == "Ann" { ("Bob", bob) } else { ("Ann", ann) };
    let later = json!({"form_id": form["form_id"], "name": format!("{name} Guest"), "email": lost["email"]});
    lab().fixture("submitted_registration", later);

    let change = agent.ok("list_my_changes", json!({}))["changes"][0].take();
    undo(&mut agent, &change);
    assert_eq!(registered(), name);
}

#[test]
fn tags_go_back_and_a_new_one_is_removed_unless_it_is_in_use() {
    let ((form, ids), mut agent) = (filled_form(), Agent::manager());
    let event = &form["event_id"];
    let new_tag = |title| {
        stored(&format!("insert into {TAGS} (event_id, title, color) values ({event}, '{title}', 'red') returning id"))
    };
    let give = |tag: &Value, id: &Value| {
        lab().sql(&format!("insert into event_registration.registration_tags values ({id}, {tag})"))
    };
    let [staff, vip, late] = ["Staff", "VIP", "Late"].map(new_tag);
    give(&staff, &ids[5]);
    give(&vip, &ids[6]);
    let tagging = with(&form, json!({"registration_ids": ids[5..7], "add": ["Staff", "Guide"], "remove": ["VIP"]}));
    agent.is_undone_exactly("tag_registrations", tagging.clone(), false);

    let tagged = agent.ok("tag_registrations", tagging);
    let guide = stored(&format!("select id from {TAGS} where event_id = {event} and title = 'Guide'"));
    each_conflicts(
        &mut agent,
        &tagged,
        event,
        (TAGS, &guide),
        &[["title", "'Host'", "Host"], ["color", "'green'", "green"]],
    );
    let elsewhere =
        lab().fixture("registrations", json!({"event_id": event, "count": 1}))["registrations"][0]["registration_id"]
            .take();
    give(&guide, &elsewhere);
    agent.cannot_undo(&tagged, event, &[&format!("registration {elsewhere}")]);
    lab().sql(&format!("delete from event_registration.registration_tags where registration_id = {elsewhere}"));
    if !is_old_indico() {
        let reminder = lab().fixture("reminder_for_some", json!({"event_id": event, "tag_id": guide}));
        agent.cannot_undo(&tagged, event, &[&format!("reminder {reminder}")]);
        set("events.reminders", &reminder, "is_sent = true");
    }

    give(&late, &ids[5]);
    give(&staff, &ids[7]);
    undo(&mut agent, &tagged);
    let held = stored(&format!(
        "select json_agg(json_build_array(registration_id, title) order by registration_id, title)
         from {TAGS} join event_registration.registration_tags on registration_tag_id = id where event_id = {event}"
    ));
    assert_eq!(held, json!([[ids[5], "Late"], [ids[5], "Staff"], [ids[6], "VIP"], [ids[7], "Staff"]]));
}
