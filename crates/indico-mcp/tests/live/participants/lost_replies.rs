//! Writes whose outcome has to be read from Indico's pages, which differ by release and language.

use lab::{Fault, Proxy, Sighting};

use super::{filled_form, guest};
use crate::support::*;

#[test]
fn a_write_whose_reply_is_lost_is_confirmed_and_not_repeated() {
    let ((form, people), proxy) = (filled_form(), Proxy::start(lab().url()));
    let mut agent = Agent::with(&[("INDICO_URL", proxy.url()), ("INDICO_TOKEN", lab().token("manager"))]);
    let lose =
        |route: &str, nth, fault| proxy.arm(vec![(Sighting { route: format!("POST /event/#/{route}"), nth }, fault)]);
    let (ann, bob, event) = (guest("Ann", &form), guest("Bob", &form), json!({"event_id": form["event_id"]}));
    let letter =
        json!({"registration_ids": [people[0]["registration_id"]], "subject": "Hi", "text": "Hello", "send": true});
    let new = json!({"title": "Second", "questions": [{"title": "Why"}]});
    for (tool, arguments, route, nth) in [
        ("email_registrants", with(&form, letter), "manage/registration/#/registrations/email", 1),
        (
            "invite",
            with(&form, json!({"people": [ann], "send": true})),
            "api/registration/#/invitations/invite/import",
            0,
        ),
        (
            "register",
            with(&form, json!({"people": [bob], "notify": true})),
            "manage/registration/#/registrations/create",
            0,
        ),
        ("create_registration_form", with(&event, new), "manage/registration/create", 0),
    ] {
        if tool == "invite" && is_old_indico() {
            agent.refuses(tool, arguments, "unsupported", "3.3.9");
            continue;
        }
        lose(route, nth, Fault::Reset);
        agent.refusal(tool, arguments.clone(), "unknown_outcome");
        // A success with nothing in it, from something in front of Indico.
        lose(route, nth, Fault::status(204));
        agent.refusal(tool, arguments.clone(), "unknown_outcome");
        lose(route, nth, Fault::LostReply);
        agent.ok(tool, arguments);
    }
    assert_eq!([&people[0], &ann, &bob].map(|person| mails(person).len()), [1, usize::from(!is_old_indico()), 1]);
    assert_eq!(
        stored(&format!("select count(*) from event_registration.forms where event_id = {}", form["event_id"])),
        2
    );
}

#[test]
fn a_question_that_never_arrived_is_not_mistaken_for_an_earlier_one() {
    let (event, proxy) = (lab().fixture("event", json!({})), Proxy::start(lab().url()));
    let mut agent = Agent::with(&[("INDICO_URL", proxy.url()), ("INDICO_TOKEN", lab().token("manager"))]);
    let second = Sighting { route: "POST /event/#/manage/registration/#/form/sections/#/fields".to_owned(), nth: 1 };
    let questions = json!([{"title": "Dietary needs"}, {"title": "Diet"}]);
    let new = json!({"event_id": event["event_id"], "title": "Form", "questions": questions});
    proxy.arm(vec![(second.clone(), Fault::Reset)]);
    let said = agent.fails("create_registration_form", new.clone(), "unknown_outcome");
    let unfinished = stored(&format!("select id from event_registration.forms where event_id = {}", event["event_id"]));
    assert_mentions(said, &format!("form_id {unfinished}"));
    proxy.arm(vec![(second, Fault::LostReply)]);
    agent.ok("create_registration_form", new);
}
