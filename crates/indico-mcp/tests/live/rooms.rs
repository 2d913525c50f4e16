//! Finding, booking and moderating rooms. Bookings must lie ahead, so these are in 2036.

mod finding;

use lab::{Fault, Proxy, Sighting};

use crate::support::*;

struct Campus {
    made: Value,
    booker: Value,
    agent: Agent,
}

fn campus() -> Campus {
    let rooms = json!([
        {"name": "Nook", "seats": 10, "from_hour": 9},
        {"name": "Studio", "seats": 32, "equipped": true},
        {"name": "Hall", "seats": 120},
        {"name": "Council", "seats": 60, "moderated": true},
        {"name": "Vault", "seats": 50, "restricted": true},
    ]);
    let (made, booker) = (lab().fixture("rooms", json!({"rooms": rooms})), lab().fixture("user", json!({})));
    Campus { made, agent: Agent::of(&booker), booker }
}

impl Campus {
    fn id(&self, room: &str) -> Value {
        self.made["rooms"][room].clone()
    }

    /// The arguments that book a room on Wednesday 7 May.
    fn slot(&self, room: &str, from: &str, to: &str) -> Value {
        let at = |time| format!("2036-05-07T{time}");
        json!({"room_id": self.id(room), "reason": "Seminar", "start": at(from), "end": at(to)})
    }

    /// The days that hold in Indico's database.
    fn held(&self, room: &str) -> Value {
        let query = format!(
            "select to_char(o.start_dt, 'MM-DD HH24:MI') || to_char(o.end_dt, '-HH24:MI') as held
             from roombooking.reservation_occurrences o join roombooking.reservations r on r.id = reservation_id
             where room_id = {} and o.state = 2 order by o.start_dt",
            self.id(room)
        );
        each(&lab().sql(&query).into(), "held")
    }
}

fn booking(result: &Value) -> Value {
    json!({"booking_id": result["booking_id"]})
}

fn mail_count(person: &Value) -> usize {
    lab().mails_to(person["email"].as_str().unwrap()).len()
}

fn subjects(person: &Value) -> String {
    lab().mails_to(person["email"].as_str().unwrap()).into_iter().map(|mail| mail.subject + "\n").collect()
}

#[test]
fn a_free_room_is_found_and_booked_for_an_event_in_another_timezone() {
    let mut campus = campus();
    let header = json!({"timezone": "America/Chicago", "start": "2036-05-07T09:00", "end": "2036-05-07T11:00", "manager_id": campus.booker["user_id"]});
    let event = json!({"event_id": lab().fixture("event", header)["event_id"]});
    let for_thirty = with(&event, json!({"capacity": 30, "query": campus.made["location"]}));

    let found = campus.agent.ok("find_rooms", for_thirty.clone());
    assert_eq!((&found["timezone"], &found["start"]), (&json!("Europe/Zurich"), &json!("2036-05-07T16:00")));
    assert_eq!(each(&found["rooms"], "room_id"), json!([campus.id("Studio"), campus.id("Council"), campus.id("Hall")]));
    assert_eq!(each(&found["rooms"], "booking"), json!([null, "needs_approval", null]));
    assert_mentions(&found["rooms"][0]["equipment"], "Projector");

    let wanted = with(&event, json!({"room_id": found["rooms"][0]["room_id"], "reason": "Workshop"}));
    campus.agent.changes_only("book_room", with(&wanted, json!({"dry_run": true})), &[]);
    assert_eq!(campus.held("Studio"), json!([]));
    let booked = campus.agent.ok("book_room", wanted.clone());
    assert_eq!((&booked["state"], &booked["end"]), (&json!("accepted"), &json!("2036-05-07T18:00")));
    assert_eq!(campus.held("Studio"), json!(["05-07 16:00-18:00"]));
    let links =
        format!("select count(*) from roombooking.reservation_occurrence_links where event_id = {}", event["event_id"]);
    let place = format!("select room_id from events.events where id = {}", event["event_id"]);
    assert_eq!((stored(&links), stored(&place)), (json!(1), Value::Null));
    assert_mentions(subjects(&campus.booker), "Studio");
    assert_mentions(subjects(&campus.made["owner"]), "Studio");
    assert_eq!(campus.agent.ok("find_rooms", for_thirty)["rooms"][0]["room_id"], campus.id("Council"));

    let clash = campus.agent.fails("book_room", wanted.clone(), "conflict");
    assert_mentions(&clash, &format!("2036-05-07T16:00 to 18:00 (booking {}, \"Workshop\")", booked["booking_id"]));
    assert_mentions(&clash, &format!("Hall (room_id {}, 120 seats)", campus.id("Hall")));
    assert_mentions(&clash, "in America/Chicago: 2036-05-07T11:00 to 2036-05-07T13:00, 2036-05-07T07:00 to");

    let late =
        with(&wanted, json!({"room_id": campus.id("Hall"), "start": "2036-05-07T15:00", "end": "2036-05-07T19:00"}));
    campus.agent.refuses(
        "book_room",
        late.clone(),
        "invalid_input",
        "midnight there is 2036-05-07T17:00 in America/Chicago",
    );
    campus.agent.ok("book_room", with(&late, json!({"end": "2036-05-07T17:00", "set_event_room": true})));
    assert_eq!((campus.held("Hall"), stored(&place)), (json!(["05-07 22:00-23:59"]), campus.id("Hall")));

    // Chicago's clocks go forward three weeks before Zurich's.
    let spring = json!({"start": "2036-03-05T09:00", "end": "2036-03-05T10:00", "repeat": "weekly", "until": "2036-04-02", "dry_run": true});
    let series = campus.agent.ok("book_room", with(&wanted, spring));
    assert_mentions(&series["warnings"], "in America/Chicago on: 2036-03-12, 2036-03-19, 2036-03-26.");
}

#[test]
fn times_are_converted_by_indicos_own_timezone_tables() {
    let mut campus = campus();
    // Tables from before 2023 give Mexico a summer time that it no longer has.
    let zone = "America/Mexico_City";
    let header = json!({"timezone": zone, "start": "2036-07-09T09:00", "end": "2036-07-09T10:00", "manager_id": campus.booker["user_id"]});
    let event = json!({"event_id": lab().fixture("event", header)["event_id"]});
    let in_january = json!({"start": "2037-01-14T09:00", "end": "2037-01-14T10:00"});
    let in_june = json!({"start": "2037-06-10T09:00", "end": "2037-06-10T10:00"});
    let on_site = |time: &str| lab().fixture("in_site_timezone", json!({"time": time, "timezone": zone}));

    let found =
        Agent::seeded("manager_read_only").ok("find_rooms", with(&event, json!({"query": campus.made["location"]})));
    assert_eq!((&found["start"], found.get("warnings")), (&on_site("2036-07-09T09:00"), None));
    for (room, when) in [("Hall", json!({})), ("Studio", in_january), ("Nook", in_june)] {
        let start = on_site(when["start"].as_str().unwrap_or("2036-07-09T09:00"));
        let when = with(&event, when);
        assert_eq!(
            campus.agent.ok("find_rooms", with(&when, json!({"query": campus.made["location"]})))["start"],
            start
        );
        campus.agent.ok("book_room", with(&when, json!({"room_id": campus.id(room), "reason": "Seminar"})));
        let booked = r#"select to_char(start_dt, 'YYYY-MM-DD"T"HH24:MI') from roombooking.reservations"#;
        assert_eq!(stored(&format!("{booked} where room_id = {}", campus.id(room))), start, "{room}");
    }
}

#[test]
fn a_weekly_series_has_holes_only_on_request_and_loses_one_day_when_asked() {
    let mut campus = campus();
    let single = json!({"start": "2036-05-14T10:30", "end": "2036-05-14T12:00"});
    let weekly = with(&campus.slot("Hall", "10:00", "11:00"), json!({"repeat": "weekly", "count": 4}));
    Agent::of(&campus.made["owner"]).ok("book_room", with(&campus.slot("Hall", "10:00", "11:00"), single));

    let clash = campus.agent.fails("book_room", weekly.clone(), "conflict");
    for words in
        ["2036-05-14T10:30 to 12:00", "2036-05-07T09:30 to 2036-05-07T10:30", "other 3 days, pass skip_clashes"]
    {
        assert_mentions(&clash, words);
    }
    assert_eq!(campus.held("Hall"), json!(["05-14 10:30-12:00"]));
    let series = campus.agent.ok("book_room", with(&weekly, json!({"skip_clashes": true})));
    assert_eq!(series["days"], json!(["2036-05-07", "2036-05-21", "2036-05-28"]));
    assert_eq!(series["skipped_days"], json!(["2036-05-14"]));

    let row = format!("select to_jsonb(r) from roombooking.reservations r where id = {}", series["booking_id"]);
    let (before, one_day) = (stored(&row), with(&booking(&series), json!({"day": "2036-05-21"})));
    let mails = mail_count(&campus.booker);
    Agent::seeded("reader").fails("cancel_booking", one_day.clone(), "forbidden");
    assert_eq!(campus.agent.ok("cancel_booking", one_day.clone())["days"], json!(["2036-05-07", "2036-05-28"]));
    assert_eq!(campus.agent.ok("cancel_booking", one_day)["changed"], json!({}));
    let no_such_day =
        campus.agent.fails("cancel_booking", with(&booking(&series), json!({"day": "2036-05-08"})), "invalid_input");
    assert_mentions(no_such_day, "Its days are: 2036-05-07, 2036-05-28.");
    assert_eq!(campus.held("Hall"), json!(["05-07 10:00-11:00", "05-14 10:30-12:00", "05-28 10:00-11:00"]));
    assert_eq!(stored(&row), before);
    assert_eq!(mail_count(&campus.booker), mails + 1);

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

#[test]
fn a_pre_booking_is_approved_and_its_rivals_are_never_rejected_unasked() {
    let (mut campus, rival) = (campus(), lab().fixture("user", json!({})));
    let mut owner = Agent::of(&campus.made["owner"]);
    let ours = campus.agent.ok("book_room", campus.slot("Council", "10:00", "11:00"));
    let theirs = Agent::of(&rival).ok("book_room", campus.slot("Council", "10:30", "12:00"));
    assert_eq!((&ours["state"], &theirs["state"]), (&json!("pending"), &json!("pending")));
    assert_mentions(&theirs["warnings"], "only one can be approved");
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
    let (before, mails) = (stored(&row("to_jsonb(r) - 'state'")), [&campus.booker, &rival].map(mail_count));
    assert_eq!(
        owner.ok("moderate_booking", forced)["changed"],
        json!({"state": {"from": "pending", "to": "accepted"}})
    );
    assert_eq!((stored(&row("state")), stored(&row("to_jsonb(r) - 'state'"))), (json!(2), before));
    assert_eq!(campus.held("Council"), json!(["05-07 10:00-11:00"]));
    assert_eq!(owner.ok("moderate_booking", approve.clone())["changed"], json!({}));
    assert_eq!([&campus.booker, &rival].map(mail_count), mails.map(|count| count + 1));
    assert_eq!(stored(&format!("select state from roombooking.reservations where id = {}", theirs["booking_id"])), 4);

    let reject = with(&approve, json!({"action": "reject"}));
    owner.fails("moderate_booking", reject.clone(), "invalid_input");
    owner.ok("moderate_booking", with(&reject, json!({"reason": "Repairs"})));
    assert_eq!((stored(&row("rejection_reason")), campus.held("Council")), (json!("Repairs"), json!([])));
    owner.fails("moderate_booking", approve, "conflict");
}

#[test]
fn rooms_of_one_name_in_two_locations_keep_all_their_bookings() {
    let booker = lab().fixture("user", json!({}));
    let mut agent = Agent::of(&booker);
    let twins = ["Twin 1", "Twin 01"]
        .map(|name| lab().fixture("rooms", json!({"rooms": [{"name": name, "seats": 10}]}))["rooms"][name].clone());
    let booked = Value::from_iter((0..6).map(|n| {
        let at = |time| format!("2037-02-1{n}T{time}");
        let slot = json!({"room_id": twins[n % 2], "reason": "Seminar", "start": at("10:00"), "end": at("11:00")});
        agent.ok("book_room", slot)["booking_id"].clone()
    }));
    let mut listed = |filter| {
        let february = json!({"from_date": "2037-02-01", "query": booker["last_name"]});
        each(&agent.ok("list_bookings", with(&february, filter))["bookings"], "booking_id")
    };
    assert_eq!(listed(json!({"mine": true})), booked);
    assert_eq!(listed(json!({"mine": false})), booked);
    assert_eq!(listed(json!({"mine": true, "room_id": twins[0]})), json!([booked[0], booked[2], booked[4]]));
}

#[test]
fn bad_bookings_are_refused_and_book_nothing() {
    let mut campus = campus();
    for (change, code, words) in [
        (json!({"room_id": 999_999}), "not_found", "no room 999999"),
        (json!({"room_id": campus.id("Vault")}), "forbidden", "may not book"),
        (json!({"start": "2036-05-07T08:00"}), "conflict", "blocked, or closed then"),
        (json!({"start": "2036-05-07T12:00"}), "invalid_input", "must be after start"),
        (json!({"start": "2036-05-07T10:00+02:00"}), "invalid_input", "offset"),
        (json!({"start": "2036-03-30T02:30", "end": "2036-03-30T04:00"}), "invalid_input", "does not exist"),
        (json!({"start": "2020-05-07T10:00", "end": "2020-05-07T11:00"}), "invalid_input", "in the past"),
        (json!({"end": "2036-05-08T02:00"}), "invalid_input", "past midnight"),
        (json!({"end": null}), "invalid_input", "Give start and end"),
        (json!({"reason": " "}), "invalid_input", "must not be empty"),
        (json!({"count": 3}), "invalid_input", "need repeat"),
        (json!({"repeat": "weekly"}), "invalid_input", "count or until"),
        (json!({"repeat": "weekly", "count": 0}), "invalid_input", "end before its start"),
        (json!({"repeat": "daily", "every": 2, "count": 3}), "invalid_input", "only with 1"),
        (json!({"repeat": "monthly", "every": 60_000, "count": 60_000}), "too_large", "spans more than"),
        (json!({"repeat": "monthly", "count": 20}), "invalid_input", "longer than 365 days"),
        (json!({"set_event_room": true}), "invalid_input", "needs event_id"),
    ] {
        assert_mentions(
            campus.agent.fails("book_room", with(&campus.slot("Nook", "10:00", "11:00"), change), code),
            words,
        );
    }
    assert_eq!((campus.held("Nook"), campus.held("Vault")), (json!([]), json!([])));
    campus.agent.fails("cancel_booking", json!({"booking_id": 999_999}), "not_found");
    campus.agent.fails("list_bookings", json!({"room_id": 999_999}), "not_found");
    campus.agent.fails("list_bookings", json!({"to_date": "-2d"}), "invalid_input");
    Agent::anonymous().fails("find_rooms", json!({}), "auth");
}

fn through(proxy: &Proxy, user: &Value, route: &str, fault: Fault) -> Agent {
    proxy.arm(vec![(Sighting { route: route.to_owned(), nth: 0 }, fault)]);
    Agent::with(&[("INDICO_URL", proxy.url()), ("INDICO_TOKEN", user["token"].as_str().unwrap())])
}

#[test]
fn a_site_without_room_booking_gives_disabled() {
    let (proxy, off) = (Proxy::start(lab().url()), Fault::Refusal(404, "Le module n'est pas activé."));
    let mut agent = through(&proxy, &lab().fixture("user", json!({})), "", off.clone());
    let routes = ["rooms/", "rooms/permissions", "equipment"].map(|route| format!("GET /rooms/api/{route}"));
    let sightings = routes.iter().flat_map(|route| (0..3).map(|nth| Sighting { route: route.clone(), nth }));
    proxy.arm(sightings.map(|sighting| (sighting, off.clone())).collect());
    assert_mentions(agent.fails("find_rooms", json!({}), "disabled"), "Room booking is not enabled");
}

/// The error of a call whose write is held up while something else happens.
fn overtaken(user: &Value, route: &str, tool: &str, arguments: Value, meanwhile: impl FnOnce()) -> String {
    let proxy = Proxy::start(lab().url());
    let mut agent = through(&proxy, user, route, Fault::Stall);
    let call = agent.mcp.send("tools/call", json!({"name": format!("indico_{tool}"), "arguments": arguments}));
    proxy.wait_until_stalled(1);
    meanwhile();
    proxy.release();
    lab::ToolResult::from(agent.mcp.response(call)["result"].take()).error()
}

#[test]
fn a_booking_or_a_rival_that_comes_at_the_last_moment_is_a_conflict() {
    let mut campus = campus();
    let (hall, council) = (campus.slot("Hall", "10:00", "11:00"), campus.slot("Council", "10:00", "11:00"));
    let said = overtaken(&campus.booker, "POST /rooms/api/booking/create", "book_room", hall.clone(), || {
        Agent::of(&campus.made["owner"]).ok("book_room", hall);
    });
    assert!(said.starts_with("[conflict] Someone else booked"), "{said}");

    let first = campus.agent.ok("book_room", council.clone());
    let approve = with(&booking(&first), json!({"action": "approve", "reject_rivals": true}));
    let mut late = Value::Null;
    let said =
        overtaken(&campus.made["owner"], "POST /rooms/api/bookings/#/approve", "moderate_booking", approve, || {
            late = campus.agent.ok("book_room", council);
        });
    assert!(said.starts_with("[conflict]") && said.contains(&format!("(booking {},", late["booking_id"])), "{said}");
    assert_eq!(campus.held("Council"), json!(["05-07 10:00-11:00", "05-07 10:00-11:00"]));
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

#[test]
fn a_booking_whose_reply_is_lost_is_found_and_not_repeated() {
    let (campus, proxy) = (campus(), Proxy::start(lab().url()));
    let mut agent = through(&proxy, &campus.booker, "POST /rooms/api/booking/create", Fault::LostReply);
    let booked = agent.ok("book_room", campus.slot("Council", "10:00", "11:00"));
    let id = format!("select id from roombooking.reservations where room_id = {}", campus.id("Council"));
    assert_eq!(booked["booking_id"], stored(&id));
}
