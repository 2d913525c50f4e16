//! Letters, invitations and reminders.

use super::{answers, filled_form, guest, ids_of};
use crate::support::*;

#[test]
fn a_letter_is_previewed_and_then_sent_only_to_those_with_the_tag_and_the_state() {
    let ((form, _), visitor, mut manager) = (filled_form(), account(""), Agent::manager());
    let (ann, bob, note) = (guest("Ann", &form), guest("Bob", &form), answers(&[("Comments", "Légumes")]));
    Agent::of(&visitor).ok("register", with(&form, note.clone()));
    manager.ok("register", with(&form, json!({"people": [with(&ann, note), bob]})));
    let tagging = json!({"where": [{"field": "Comments", "equals": "Légumes"}], "add": ["Green menu"]});
    assert_eq!(manager.ok("tag_registrations", with(&form, tagging))["updated"], 2);

    let text = "Dear {first_name}, **soup** & bread.";
    let letter = with(&form, json!({"tag": "green menu", "state": "complete", "subject": "Lunch", "text": text}));
    let preview = manager.ok("email_registrants", letter.clone());
    assert_eq!((&preview["sent"], &preview["recipient_count"]), (&json!(false), &json!(1)));
    assert_mentions(&preview["recipients"], ann["email"].as_str().unwrap());
    assert!(mails(&ann).is_empty());
    assert_eq!(manager.ok("email_registrants", with(&letter, json!({"send": true})))["sent"], true);
    // The visitor's one mail confirms their registration.
    assert_eq!([&ann, &bob, &visitor].map(|person| mails(person).len()), [1, 0, 1]);
    assert_mentions(&mails(&ann)[0].text, "Dear Ann, <strong>soup</strong> &amp; bread.");
}

#[test]
fn an_invitation_is_previewed_and_then_sent_once_to_those_who_are_not_registered() {
    let ((form, people), mut manager) = (filled_form(), Agent::manager());
    let (cy, bob) = (guest("Cy", &form), with(&guest("Bob", &form), json!({"email": people[7]["email"]})));
    let invitation = with(&form, json!({"people": [cy, bob]}));
    if is_old_indico() {
        return manager.refuses("invite", invitation, "unsupported", "3.3.9");
    }
    let preview = manager.changes_only("invite", invitation.clone(), &[]);
    assert_eq!(each(&preview["skipped"], "email"), json!([bob["email"]]));
    assert_mentions(&preview["skipped"][0]["reason"], "registered");
    assert_mentions(&preview["text"], " {first_name},");
    assert!(mails(&cy).is_empty());

    let sending = with(&invitation, json!({"send": true}));
    manager.changes_only("invite", sending.clone(), &["+event_registration.invitations"]);
    assert_eq!(manager.changes_only("invite", sending, &[])["sent"], false);
    assert_eq!((mails(&cy).len(), mails(&bob).len()), (1, 0));
    assert_mentions_all(&mails(&cy)[0].text, &[" Cy,", "?invitation="]);
}

#[test]
fn a_reminder_for_participants_is_previewed_and_then_set_hours_before_the_start() {
    let header = json!({"type": "meeting", "start": "2036-05-07T09:00", "timezone": "America/Chicago"});
    let (event, mut manager) = (json!({"event_id": lab().fixture("event", header)["event_id"]}), Agent::manager());
    lab().fixture("registrations", with(&event, json!({"count": 3, "pending": 1, "rejected": 0, "withdrawn": 0})));
    let reminder = with(&event, json!({"hours_before": 48, "participants": true, "text": "Bring *boots*."}));
    let preview = manager.changes_only("add_reminder", reminder.clone(), &[]);
    assert_eq!((&preview["at"], &preview["recipient_count"]), (&json!("2036-05-05T09:00"), &json!(3)));
    let added = manager.changes_only("add_reminder", with(&reminder, json!({"send": true})), &["+reminders"]);
    let row = format!(
        "select jsonb_build_array(scheduled_dt, send_to_participants, send_to_speakers, is_sent, message) from events.reminders where id = {}",
        added["reminder_id"]
    );
    let text = if is_old_indico() { "Bring *boots*." } else { "<p>Bring <em>boots</em>.</p>" };
    assert_eq!(stored(&row), json!(["2036-05-05T14:00:00", true, false, false, text]));
}

#[test]
fn a_reminder_with_its_own_subject_goes_to_speakers_at_a_local_time() {
    let talk = json!({"title": "Talk", "speakers": ["Ann Ames"], "subcontributions": [{"title": "Part", "speakers": ["Bo Berg"]}]});
    let event = lab().fixture("event", json!({"timezone": "Asia/Tokyo", "published": false, "entries": [talk]}));
    let reminder = json!({"event_id": event["event_id"], "at": "2036-03-04T09:00", "speakers": true, "emails": ["desk@example.org"], "subject": "Slides", "text": "Upload them.", "send": true});
    if is_old_indico() {
        return Agent::manager().refuses("add_reminder", reminder, "unsupported", "3.3.8");
    }
    let personal = with(&reminder, json!({"emails": [], "subject": "For {last_name}"}));
    Agent::manager().refuses("add_reminder", personal, "invalid_input", "{last_name}");
    let added = Agent::manager().changes_only("add_reminder", reminder, &["+reminders"]);
    assert_eq!(
        added["recipients"],
        json!(["ann.ames@people.example.org", "bo.berg@people.example.org", "desk@example.org"])
    );
    let row = format!(
        "select jsonb_build_array(scheduled_dt, subject, recipients, send_to_speakers) from events.reminders where id = {}",
        added["reminder_id"]
    );
    assert_eq!(stored(&row), json!(["2036-03-04T00:00:00", "Slides", ["desk@example.org"], true]));
}

#[test]
fn a_subject_arrives_as_written_or_is_refused_in_the_preview() {
    let (made, mut agent) = (lab().fixture("answered_form", json!({})), Agent::manager());
    let (form, people) = (ids_of(&made), &made["registrations"]);
    lab().sql(&format!("update events.events set title = 'R&D day' where id = {} returning id", form["event_id"]));
    let diners = json!({"where": [{"field": "Meals", "equals": "Dinner"}], "text": "{last_name}: {event_link:the event}, {link}"});
    let letter = with(&form, diners);
    agent.refuses(
        "email_registrants",
        with(&letter, json!({"subject": "For {last_name}"})),
        "invalid_input",
        "O'Neill",
    );
    let sent =
        agent.ok("email_registrants", with(&letter, json!({"subject": "{event_title}, {first_name}", "send": true})));
    assert_mentions(&sent["recipients"], "Ann O'Neill <");
    assert_eq!([0, 1, 2].map(|person| mails(&people[person]).len()), [1, 0, 1]);
    let mail = &mails(&people[0])[0];
    assert_eq!(mail.subject, "[Indico] R&D day, Ann");
    assert_mentions_all(&mail.text, &[">the event</a>", "?token="]);
    if !is_old_indico() {
        let invitation = with(&form, json!({"people": [with(&guest("Eve", &form), json!({"last_name": "d'Arc"}))]}));
        agent.refuses("invite", with(&invitation, json!({"subject": "For {last_name}"})), "invalid_input", "d'Arc");
        let linked = with(&invitation, json!({"text": "Come [here]({invitation_link})"}));
        agent.refuses("invite", linked, "invalid_input", "{invitation_link}");
    }
}
