//! Bookings of several days.

use super::{Campus, booking, campus};
use crate::support::*;

/// A campus whose hall is taken on 14 May, and the arguments that book it on four Wednesdays from 7 May.
fn taken_on_the_second_week() -> (Campus, Value) {
    let campus = campus();
    let slot = campus.slot("Hall", "10:00", "11:00");
    let single = json!({"start": "2036-05-14T10:30", "end": "2036-05-14T12:00"});
    Agent::of(&campus.made["owner"]).ok("book_room", with(&slot, single));
    (campus, with(&slot, json!({"repeat": "weekly", "count": 4})))
}

#[test]
fn a_weekly_series_has_holes_only_on_request() {
    let (mut campus, weekly) = taken_on_the_second_week();
    let clash = campus.agent.fails("book_room", weekly.clone(), "conflict");
    assert_mentions_all(
        clash,
        &["2036-05-14T10:30", "12:00", "2036-05-07T09:30", "2036-05-07T10:30", "3 days", "skip_clashes"],
    );
    assert_eq!(campus.held("Hall"), json!(["05-14 10:30-12:00"]));
    let series = campus.agent.ok("book_room", with(&weekly, json!({"skip_clashes": true})));
    assert_eq!(series["days"], json!(["2036-05-07", "2036-05-21", "2036-05-28"]));
    assert_eq!(series["skipped_days"], json!(["2036-05-14"]));
}

#[test]
fn a_series_is_cancelled_for_one_day_listed_with_the_rest_and_cancelled_whole() {
    let (mut campus, weekly) = taken_on_the_second_week();
    let series = campus.agent.ok("book_room", with(&weekly, json!({"skip_clashes": true})));
    let row = format!("select to_jsonb(r) from roombooking.reservations r where id = {}", series["booking_id"]);
    let (before, one_day) = (stored(&row), with(&booking(&series), json!({"day": "2036-05-21"})));
    let mailed = mails(&campus.booker).len();
    Agent::seeded("reader").fails("cancel_booking", one_day.clone(), "forbidden");
    assert_eq!(campus.agent.ok("cancel_booking", one_day.clone())["days"], json!(["2036-05-07", "2036-05-28"]));
    assert_eq!(campus.agent.ok("cancel_booking", one_day)["changed"], json!({}));
    let no_such_day =
        campus.agent.fails("cancel_booking", with(&booking(&series), json!({"day": "2036-05-08"})), "invalid_input");
    assert_mentions(no_such_day, "2036-05-07, 2036-05-28");
    assert_eq!(campus.held("Hall"), json!(["05-07 10:00-11:00", "05-14 10:30-12:00", "05-28 10:00-11:00"]));
    assert_eq!(stored(&row), before);
    assert_eq!(mails(&campus.booker).len(), mailed + 1);

    let from_may = json!({"from_date": "2036-05-01"});
    let mine = campus.agent.ok("list_bookings", from_may.clone())["bookings"].clone();
    assert_eq!(
        (each(&mine, "repeat"), each(&mine, "days")),
        (json!(["weekly"]), json!([["2036-05-07", "2036-05-28"]]))
    );
    let in_hall = with(&from_may, json!({"room_id": campus.id("Hall")}));
    let all = Agent::seeded("manager_read_only").ok("list_bookings", in_hall);
    assert_eq!(each(&all["bookings"], "start"), json!(["2036-05-07T10:00", "2036-05-14T10:30"]));

    assert_eq!(campus.agent.ok("cancel_booking", booking(&series))["state"], "cancelled");
    assert_eq!(campus.held("Hall"), json!(["05-14 10:30-12:00"]));
}

#[test]
fn a_series_skips_the_last_day_of_a_blocking() {
    let rooms = json!([{"name": "Hall", "seats": 9, "blocked": ["2036-05-12", "2036-05-14"]}]);
    let booker = account("Bea Booker");
    let mut campus =
        Campus { made: lab().fixture("rooms", json!({"rooms": rooms})), agent: Agent::of(&booker), booker };
    let weekly = json!({"repeat": "weekly", "count": 3, "skip_clashes": true});
    let booked = campus.agent.ok("book_room", with(&campus.slot("Hall", "10:00", "11:00"), weekly));
    assert_eq!(booked["skipped_days"], json!(["2036-05-14"]));
    assert_eq!(campus.held("Hall"), json!(["05-07 10:00-11:00", "05-21 10:00-11:00"]));
}

#[test]
fn spans_of_days_and_monthly_series_get_the_days_they_name() {
    let mut campus = campus();
    let three_days = with(&campus.slot("Studio", "09:00", "17:00"), json!({"end": "2036-05-09T17:00"}));
    campus.agent.ok("book_room", three_days);
    assert_eq!(campus.held("Studio"), json!(["05-07 09:00-17:00", "05-08 09:00-17:00", "05-09 09:00-17:00"]));
    let first_wednesdays = json!({"repeat": "monthly", "every": 2, "count": 3});
    campus.agent.ok("book_room", with(&campus.slot("Hall", "09:00", "10:00"), first_wednesdays));
    assert_eq!(campus.held("Hall"), json!(["05-07 09:00-10:00", "07-02 09:00-10:00", "09-03 09:00-10:00"]));
    let last_fridays = json!({"start": "2036-05-30T09:00", "end": "2036-05-30T10:00", "repeat": "monthly", "count": 4});
    campus.agent.ok("book_room", with(&campus.slot("Nook", "09:00", "10:00"), last_fridays));
    assert_eq!(
        campus.held("Nook"),
        json!(["05-30", "06-27", "07-25", "08-29"].map(|day| format!("{day} 09:00-10:00")))
    );
}
