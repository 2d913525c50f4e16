//! Arguments that are refused before Indico is asked.

use crate::NO_INDICO;
use crate::common::*;

#[test]
fn arguments_past_the_limit_are_refused() {
    let huge = json!({"event_id": 1, "query": "x".repeat(5 << 20)});
    assert_mentions(Agent::at(NO_INDICO, &[]).fails("get_timetable", huge, "too_large"), "4 MiB");
}

#[test]
fn a_link_to_another_host_never_means_the_local_event_with_that_id() {
    let link = json!({"instance": "https://elsewhere.example.org/event/7/"});
    assert_mentions(Agent::at(NO_INDICO, &[]).fails("get_event", link, "invalid_input"), "elsewhere.example.org");
}
