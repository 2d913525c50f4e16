//! Bookings that are overtaken, lose their reply, or find no room booking at all.

use lab::{Fault, Proxy, Sighting};

use super::{booking, campus};
use crate::support::*;

pub fn through(proxy: &Proxy, user: &Value, route: &str, fault: Fault) -> Agent {
    proxy.arm(vec![(Sighting { route: route.to_owned(), nth: 0 }, fault)]);
    Agent::with(&[("INDICO_URL", proxy.url()), ("INDICO_TOKEN", user["token"].as_str().unwrap())])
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
    assert!(said.starts_with("[conflict]"), "{said}");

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
fn a_booking_whose_reply_is_lost_is_found_and_not_repeated() {
    let (campus, proxy) = (campus(), Proxy::start(lab().url()));
    let mut agent = through(&proxy, &campus.booker, "POST /rooms/api/booking/create", Fault::LostReply);
    let booked = agent.ok("book_room", campus.slot("Council", "10:00", "11:00"));
    let id = format!("select id from roombooking.reservations where room_id = {}", campus.id("Council"));
    assert_eq!(booked["booking_id"], stored(&id));
}

#[test]
fn a_site_without_room_booking_gives_disabled() {
    let (proxy, off) = (Proxy::start(lab().url()), Fault::Refusal(404, "Le module n'est pas activé."));
    let mut agent = through(&proxy, &lab().fixture("user", json!({})), "", off.clone());
    let routes = ["rooms/", "rooms/permissions", "equipment"].map(|route| format!("GET /rooms/api/{route}"));
    let sightings = routes.iter().flat_map(|route| (0..3).map(|nth| Sighting { route: route.clone(), nth }));
    proxy.arm(sightings.map(|sighting| (sighting, off.clone())).collect());
    agent.fails("find_rooms", json!({}), "disabled");
}
