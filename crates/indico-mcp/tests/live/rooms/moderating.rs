//! Approving and rejecting pre-bookings.

use super::{booking, campus};
use crate::support::*;

#[test]
fn a_pre_booking_is_approved_and_its_rivals_are_never_rejected_unasked() {
    let (mut campus, rival) = (campus(), lab().fixture("user", json!({})));
    let mut owner = Agent::of(&campus.made["owner"]);
    let ours = campus.agent.ok("book_room", campus.slot("Council", "10:00", "11:00"));
    let theirs = Agent::of(&rival).ok("book_room", campus.slot("Council", "10:30", "12:00"));
    assert_eq!((&ours["state"], &theirs["state"]), (&json!("pending"), &json!("pending")));
    assert_mentions(&theirs["warnings"], &format!("booking {}", ours["booking_id"]));
    assert_mentions(owner.fails("book_room", campus.slot("Council", "09:00", "13:00"), "conflict"), "reject_rivals");

    let waiting = json!({"pending": true, "from_date": "2036-05-01", "query": campus.booker["last_name"]});
    let approve = with(&booking(&owner.ok("list_bookings", waiting)["bookings"][0]), json!({"action": "approve"}));
    let forced = with(&approve, json!({"reject_rivals": true}));
    campus.agent.fails("moderate_booking", forced.clone(), "forbidden");
    assert_mentions(
        owner.fails("moderate_booking", approve.clone(), "conflict"),
        &format!("booking {}", theirs["booking_id"]),
    );
    assert_eq!(campus.held("Council"), json!(["05-07 10:00-11:00", "05-07 10:30-12:00"]));

    let row = |rest| format!("select {rest} from roombooking.reservations r where id = {}", ours["booking_id"]);
    let (before, mailed) =
        (stored(&row("to_jsonb(r) - 'state'")), [&campus.booker, &rival].map(|person| mails(person).len()));
    assert_eq!(
        owner.ok("moderate_booking", forced)["changed"],
        json!({"state": {"from": "pending", "to": "accepted"}})
    );
    assert_eq!((stored(&row("state")), stored(&row("to_jsonb(r) - 'state'"))), (json!(2), before));
    assert_eq!(campus.held("Council"), json!(["05-07 10:00-11:00"]));
    assert_eq!(owner.ok("moderate_booking", approve.clone())["changed"], json!({}));
    assert_eq!([&campus.booker, &rival].map(|person| mails(person).len()), mailed.map(|count| count + 1));
    assert_eq!(stored(&format!("select state from roombooking.reservations where id = {}", theirs["booking_id"])), 4);
}

#[test]
fn an_approved_booking_is_rejected_only_with_a_reason_and_for_good() {
    let mut campus = campus();
    let ours = booking(&campus.agent.ok("book_room", campus.slot("Council", "10:00", "11:00")));
    let [approve, reject] = ["approve", "reject"].map(|action| with(&ours, json!({"action": action})));
    let mut owner = Agent::of(&campus.made["owner"]);
    owner.ok("moderate_booking", approve.clone());
    owner.fails("moderate_booking", reject.clone(), "invalid_input");
    owner.ok("moderate_booking", with(&reject, json!({"reason": "Repairs"})));
    let reason = format!("select rejection_reason from roombooking.reservations where id = {}", ours["booking_id"]);
    assert_eq!((stored(&reason), campus.held("Council")), (json!("Repairs"), json!([])));
    owner.fails("moderate_booking", approve, "conflict");
}

#[test]
fn approving_a_series_of_two_weekdays_names_every_rival() {
    let campus = campus();
    let ask = |start: &str, end: &str, weekdays: &[&str]| {
        let wanted = json!({"room_id": campus.id("Council"), "start": start, "end": end, "weekdays": weekdays});
        lab().fixture("pre_booking", with(&wanted, json!({"user_id": campus.booker["user_id"]})))
    };
    let series = ask("2036-05-05T10:00", "2036-07-30T11:00", &["mon", "wed"]);
    let wednesdays = ask("2036-05-07T10:30", "2036-07-23T12:00", &["wed"]);
    let last_day = ask("2036-07-30T09:00", "2036-07-30T10:30", &[]);
    let spared = [ask("2036-05-06T10:00", "2036-05-06T11:00", &[]), ask("2036-07-30T11:00", "2036-07-30T12:00", &[])];

    let (mut owner, approve) =
        (Agent::of(&campus.made["owner"]), with(&booking(&series), json!({"action": "approve"})));
    let refusal = owner.fails("moderate_booking", approve.clone(), "conflict");
    let warning = owner.ok("moderate_booking", with(&approve, json!({"reject_rivals": true})))["warnings"].to_string();
    let named = |it: &Value| [&refusal, &warning].map(|said| said.contains(&format!("(booking {},", it["booking_id"])));
    let rejected_days = |it: &Value| {
        let days = "select count(*) from roombooking.reservation_occurrences where state = 4";
        stored(&format!("{days} and reservation_id = {}", it["booking_id"]))
    };
    for (other, days) in [(&wednesdays, 12), (&last_day, 1), (&spared[0], 0), (&spared[1], 0)] {
        assert_eq!((named(other), rejected_days(other)), ([days > 0; 2], json!(days)), "{refusal}");
    }
}
