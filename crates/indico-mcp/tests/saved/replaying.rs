//! What the saved pages answer, and what they do not.

use lab::Player;
use serde_json::json;

use crate::cases::scene::start_program;
use crate::cases::{self, Case};
use crate::pages::{self, Saved};
use crate::transcript::Transcript;

fn saved(name: &str) -> (Case, Saved) {
    let case = cases::reading().into_iter().chain(cases::writing()).find(|case| case.name == name).unwrap();
    let saved = pages::load(&case, crate::VERSIONS[0]);
    (case, saved)
}

#[test]
#[should_panic = "`cargo xtask pages get_access`.\nafter 0 write(s): GET /"]
fn a_request_that_was_not_saved_is_named_with_the_remedy() {
    let (case, mut saved) = saved("get_access");
    saved.occasion.arguments["event_id"] = json!(1);
    Transcript::take(&case, &saved.occasion, &Player::of(saved.recording), "indp_saved");
}

#[test]
fn a_read_is_answered_again_but_a_write_is_not() {
    for (name, is_answered_again) in [("get_access", true), ("create_session", false)] {
        let (case, Saved { occasion, recording }) = saved(name);
        let player = Player::of(recording);
        let proxy = player.serve();
        let mut program = start_program(proxy.url(), "indp_saved", &[]);
        let [first, second] = [(); 2].map(|()| program.call(&case.full_name(), occasion.arguments.clone()));
        assert_eq!((first.is_error, !second.is_error), (false, is_answered_again), "{name}");
        assert_eq!(player.rewind().unanswered.is_empty(), is_answered_again, "{name}");
    }
}
