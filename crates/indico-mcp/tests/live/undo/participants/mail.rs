//! Invitations and reminders.

use super::*;

const INVITATIONS: &str = "event_registration.invitations";
const REMINDERS: &str = "events.reminders";

#[test]
fn only_the_invitations_of_that_call_go_and_none_that_is_answered() {
    let ((form, _), mut agent) = (filled_form(), Agent::manager());
    let [ann, bob, cy] = ["Ann", "Bob", "Cy"].map(|name| guest(name, &form));
    let inviting = |people| with(&form, json!({"people": people, "send": true}));
    if is_old_indico() {
        return agent.refuses("invite", inviting(json!([ann])), "unsupported", "3.3.9");
    }
    agent.ok("invite", inviting(json!([ann])));
    let invited = agent.ok("invite", inviting(json!([ann, bob, cy])));
    assert_mentions(&invited["cannot_undo"], "mail");
    let of_form = format!("from {INVITATIONS} where registration_form_id = {}", form["form_id"]);
    let last = stored(&format!("select id {of_form} and first_name = 'Cy'"));
    each_conflicts(&mut agent, &invited, &form["event_id"], (INVITATIONS, &last), &[["state", "2", "declined"]]);
    undo(&mut agent, &invited);
    assert_eq!((stored(&format!("select first_name {of_form}")), mails(&cy).len()), (json!("Ann"), 1));
}

#[test]
fn a_reminder_goes_unless_it_is_edited_or_sent() {
    let event =
        lab().fixture("event", json!({"start": "2086-01-08T09:00", "end": "2086-01-08T18:00"}))["event_id"].take();
    let mut agent = Agent::manager();
    let note = json!({
        "event_id": event, "send": true, "participants": true, "speakers": true,
        "emails": ["Zed@example.org", "amy@example.org"], "text": "Bring *boots* & a map.\n\n- dry\n- <warm>",
    });
    let at_noon = json!({"at": "2086-01-02T12:00", "subject": (!is_old_indico()).then_some("Soon")});
    agent.is_undone_exactly("add_reminder", with(&note, at_noon), false);

    let before = lab().essence(event.clone());
    let [first, twin] = [(); 2].map(|()| agent.ok("add_reminder", with(&note, json!({"hours_before": 168}))));
    let work = [
        ["message", "'Bring skis.'", "Bring skis."],
        ["event_start_delta", "'2 days'", "hours_before"],
        ["send_to_speakers", "false", "speakers"],
        ["is_sent", "true", "has been sent"],
    ];
    each_conflicts(&mut agent, &first, &event, (REMINDERS, &first["reminder_id"]), &work);
    undo(&mut agent, &first);
    assert_eq!(stored(&format!("select id from {REMINDERS} where event_id = {event}")), twin["reminder_id"]);
    undo(&mut agent, &twin);
    assert_eq!(before.diff(&lab().essence(event)), []);
}
