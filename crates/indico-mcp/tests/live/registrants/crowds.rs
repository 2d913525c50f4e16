//! Registering many people in one call.

use lab::{Fault, Proxy, Sighting};

use super::sheets::Clerk;
use super::*;

const CREATE: &str = "POST /event/#/manage/registration/#/registrations/create";
const IMPORT: &str = "POST /event/#/manage/registration/#/registrations/import";
const LIST: &str = "GET /api/checkin/event/#/forms/#/registrations/";

fn sent(proxy: &Proxy, route: &str) -> usize {
    proxy.seen().iter().filter(|request| request.route == route).count()
}

fn crowd(clerk: &Clerk, form: &Value, size: usize, (question, answer): (&str, &str)) -> Value {
    let rows = (0..size).map(|n| format!("\nGuest,No{n},guest{n}.f{}@example.org,{answer}", form["form_id"]));
    clerk.sheet(form, format!("first_name,last_name,email,{question}{}", rows.collect::<String>()))
}

#[test]
fn a_crowd_that_is_stopped_by_the_time_or_a_failure_is_registered_by_the_same_call() {
    let (form, _) = form_of("registrations", json!({}));
    let guests = || count(&form, &format!("first_name = 'Guest' and {}", answered("Diet", "Vegan")));
    let mut hurried = Clerk::with_seconds("0.000001");
    let sheet = crowd(&hurried, &form, 24, ("Diet", "Vegan"));
    let begun = hurried.agent.ok("register", sheet);
    assert_eq!(json!([guests(), begun["left"]]), json!([1, 23]));
    assert_mentions(&begun["warnings"], "same call");

    let mut clerk = Clerk::new();
    let sheet = crowd(&clerk, &form, 24, ("Diet", "Vegan"));
    clerk.proxy.arm(vec![(Sighting { route: CREATE.to_owned(), nth: 6 }, Fault::Reset)]);
    let failure = clerk.agent.fails("register", sheet.clone(), "unknown_outcome");
    let so_far = guests().as_u64().unwrap();
    assert_mentions(failure, &format!("{} of 23 are registered", so_far - 1));

    let mut clerk_again = Clerk::new();
    let sheet = crowd(&clerk_again, &form, 24, ("Diet", "Vegan"));
    let rest = clerk_again.agent.ok("register", sheet);
    assert_eq!((guests(), rest["skipped"].as_array().unwrap().len() as u64), (json!(24), so_far));
    assert!(clerk_again.proxy.seen().len() as u64 <= 2 * (24 - so_far) + 9, "{:#?}", clerk_again.proxy.seen());
    undo(&mut clerk_again.agent, &rest);
    assert_eq!(guests(), so_far);
}

#[test]
fn writes_overlap_unless_they_take_limited_places() {
    for (tour, at_once) in [("Walk", 3), ("Boat", 1)] {
        let (form, mut clerk) = (lab().fixture("costly_form", json!({})), Clerk::new());
        let sheet = with(
            &crowd(&clerk, &form, 3, ("Tours,May we film you?", &format!("{tour},no"))),
            json!({"max_price": 2000}),
        );
        clerk.proxy.arm((0..3).map(|nth| (Sighting { route: CREATE.to_owned(), nth }, Fault::Stall)).collect());
        let Clerk { agent, proxy, .. } = &mut clerk;
        let stalled = std::thread::scope(|scope| {
            let watcher = scope.spawn(|| {
                proxy.wait_until_stalled(at_once);
                std::thread::sleep(std::time::Duration::from_millis(500));
                let stalled = proxy.stalled();
                proxy.release();
                stalled
            });
            agent.ok("register", sheet);
            watcher.join().unwrap()
        });
        assert_eq!((stalled, count(&form, "friendly_id <= 3")), (at_once, json!(3)), "{tour}");
    }
}

/// All that Indico has stored and logged of the registrations whose address starts so, but for ids, times and addresses.
fn stored_of(form: &Value, start: &str) -> Vec<Value> {
    lab().sql(&format!(
        "select to_jsonb(r) - array['id', 'uuid', 'ticket_uuid', 'friendly_id', 'email', 'submitted_dt',
                                    'apple_wallet_serial'] as columns,
                (select jsonb_object_agg(field_data_id, data) from event_registration.registration_data
                 where registration_id = r.id and data is distinct from to_jsonb(r.email)) as answers,
                (select jsonb_agg(array[realm::text, type, summary, user_id::text] order by id) from events.logs
                 where event_id = r.event_id and meta->'registration_id' = to_jsonb(r.id)) as log
         from event_registration.registrations r
         where registration_form_id = {} and email like '{start}%' order by substring(email from 2)",
        form["form_id"]
    ))
}

#[test]
fn an_import_stores_and_mails_just_what_the_form_would() {
    let rows = [
        "Zoë,Ørsted,\"Bog, \"\"the\"\" institute\",",
        "Jean-Luc,O'Neill,,",
        "Al,No1,,",
        "Bo,No2,,",
        "Cy,No3,,",
        "Jo,van Dyk,,",
        "Mo,McLeod,,",
        "Vi,Gan,,Vegan",
    ];
    for notify in [false, true] {
        let (form, _) = form_of("registrations", json!({}));
        let register = |start: &str, faults| {
            let (mut clerk, id) = (Clerk::new(), &form["form_id"]);
            let rows: String =
                (0..).zip(rows).map(|(n, row)| format!("\n{start}{n}.f{id}@example.org,{row}")).collect();
            let sheet = clerk.sheet(&form, format!("email,first_name,last_name,affiliation,Diet{rows}"));
            clerk.proxy.arm(faults);
            clerk.agent.ok("register", with(&sheet, json!({"notify": notify})));
            assert_eq!(mails(&json!({"email": format!("{start}0.f{id}@example.org")})).len(), usize::from(notify));
            [IMPORT, CREATE].map(|route| sent(&clerk.proxy, route))
        };
        assert_eq!(register("x", vec![]), [1, 3]);
        // As for someone who may manage participants only.
        let denial = (Sighting { route: IMPORT.to_owned(), nth: 0 }, Fault::Refusal(403, "No."));
        assert_eq!(register("y", vec![denial]), [1, 8]);
        let imported = stored_of(&form, "x");
        assert_eq!((imported.len(), imported), (8, stored_of(&form, "y")));
    }
}

#[test]
fn a_crowd_takes_a_check_each_and_four_imports() {
    let ((form, _), mut clerk) = (form_of("registrations", json!({})), Clerk::new());
    let sheet = crowd(&clerk, &form, 24, ("affiliation", "Bog Institute"));
    let done = clerk.agent.ok("register", sheet);
    assert_eq!([IMPORT, CREATE, LIST].map(|route| sent(&clerk.proxy, route)), [4, 0, 1]);
    assert!(clerk.proxy.seen().len() <= 24 + 4 + 5, "{:#?}", clerk.proxy.seen());
    assert_eq!(count(&form, &format!("first_name = 'Guest' and {}", answered("Affiliation", "Bog Institute"))), 24);
    undo(&mut clerk.agent, &done);
    assert_eq!(count(&form, "first_name = 'Guest'"), 0);
}

#[test]
fn one_person_joins_a_large_form_without_a_read_of_its_list() {
    let (form, _) = form_of("registrations", json!({"count": 90}));
    let newcomer = |name: &str| {
        let email = format!("{name}.f{}@example.org", form["form_id"]);
        with(&form, json!({"people": [{"first_name": name, "last_name": "New", "email": email}]}))
    };
    // Those who manage only registration may not read the log.
    let log = Sighting { route: "GET /event/#/manage/logs/api/logs".to_owned(), nth: 0 };
    for (name, faults, lists) in [("al", vec![], 0), ("bo", vec![(log, Fault::Refusal(403, "No."))], 1)] {
        let mut clerk = Clerk::new();
        clerk.proxy.arm(faults);
        let row = clerk.agent.ok("register", newcomer(name))["registrations"][0].take();
        assert_eq!(json!([column(&row, "first_name"), row["state"]]), json!([name, "complete"]));
        assert_eq!(sent(&clerk.proxy, LIST), lists);
        assert!(clerk.proxy.seen().len() <= 7, "{:#?}", clerk.proxy.seen());
    }
    if !is_old_indico() {
        let mut clerk = Clerk::new();
        assert_eq!(clerk.agent.ok("invite", with(&newcomer("cy"), json!({"send": true})))["sent"], true);
        assert_eq!(sent(&clerk.proxy, LIST), 0);
    }
}
