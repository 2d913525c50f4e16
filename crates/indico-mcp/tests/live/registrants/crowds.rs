//! Registering many people in one call.

use lab::{Fault, Sighting};

use super::sheets::Clerk;
use super::*;

const CREATE: &str = "POST /event/#/manage/registration/#/registrations/create";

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
    assert!(clerk_again.proxy.seen().len() as u64 <= 2 * (24 - so_far) + 6, "{:#?}", clerk_again.proxy.seen());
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
