//! Tagging registrants, and choosing them for it.

use super::{filled_form, ids_of};
use crate::support::*;

#[test]
fn a_registration_manager_tags_and_leaves_other_tags_and_people_alone() {
    let ((form, people), clerk) = (filled_form(), lab().fixture("user", json!({})));
    lab().fixture(
        "rights",
        json!({"event_id": form["event_id"], "user_id": clerk["user_id"], "permissions": ["registration"]}),
    );
    let mut agent = Agent::of(&clerk);
    let mut tag =
        |change: Value, expected: &[&str]| agent.changes_only("tag_registrations", with(&form, change), expected);
    let everyone = json!({"everyone": true, "add": ["Badge"]});
    assert_eq!(tag(with(&everyone, json!({"dry_run": true})), &[])["new_tags"], json!(["Badge"]));
    assert_mentions(
        &tag(everyone, &["+event_registration.tags", "+event_registration.registration_tags"])["warnings"],
        "2 who",
    );
    let first = json!({"registration_ids": [people[0]["registration_id"]]});
    let tagged = tag(
        with(&first, json!({"add": ["VIP", "badge"]})),
        &["+event_registration.tags", "+event_registration.registration_tags"],
    );
    assert_eq!(each(&tagged["registrations"], "tags"), json!([["Badge", "VIP"]]));
    assert_eq!(tag(with(&first, json!({"add": ["vip"]})), &[])["unchanged"], 1);
    tag(json!({"tag": "VIP", "remove": ["Badge"]}), &["-event_registration.registration_tags"]);
    let badges = format!(
        "select count(*) from event_registration.registration_tags join event_registration.tags t on t.id = registration_tag_id
         where event_id = {} and title = 'Badge'",
        form["event_id"]
    );
    assert_eq!(stored(&badges), 5);
    agent.ok(
        "email_registrants",
        with(&form, json!({"tag": "VIP", "subject": "Seat", "text": "Front row", "send": true})),
    );
    assert_eq!((mails(&people[0]).len(), mails(&people[1]).len()), (1, 0));
}

#[test]
fn few_or_many_people_are_chosen_by_id_and_an_unknown_id_is_refused() {
    let (made, mut agent) = (lab().fixture("registrations", json!({"count": 12})), Agent::manager());
    let everyone = each(&made["registrations"], "registration_id");
    for count in [2, 10] {
        let ids = &everyone.as_array().unwrap()[..count];
        let tagging =
            |ids: &[Value]| with(&ids_of(&made), json!({"registration_ids": ids, "add": [format!("Of {count}")]}));
        let with_stranger = tagging(&[ids, &[json!(999_999)]].concat());
        agent.refuses("tag_registrations", with_stranger, "not_found", "999999");
        let tagged = agent.ok("tag_registrations", tagging(&[ids, &ids[..1]].concat()));
        assert_eq!(each(&tagged["registrations"], "registration_id"), json!(ids));
    }
}
