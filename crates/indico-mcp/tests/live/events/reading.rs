//! Reading an event.

use crate::support::*;

#[test]
fn an_event_is_read_with_all_its_details() {
    let full = &lab().seed()["full"];
    for mut agent in [Agent::manager(), Agent::anonymous()] {
        let event = agent.ok("get_event", json!({"event_id": full["event_id"]}));
        assert_eq!((&event["start"], &event["timezone"]), (&full["start"], &full["timezone"]));
        assert_eq!(
            event["description"],
            "Flow of CO<sub>2</sub> at 10<sup>3</sup> Pa.\n\nSee [the note](https://example.org/)."
        );
        assert_eq!(
            (&event["contact_emails"], &event["contact_phones"]),
            (&json!(["office@example.org"]), &json!(["+41 00 555 02"]))
        );
        assert_eq!((&event["label"]["title"], &event["protected"]), (&json!("Updated"), &json!(false)));
        assert_eq!(each(&event["chairs"], "last_name"), json!(["Chair"]));
        assert_mentions(each(&event["material"], "title"), "event.pdf");
        assert_eq!(each(&event["contributions"], "title"), json!(["Full talk", "Old HTML talk", "Indented talk"]));
        assert_eq!(event["contributions"][0]["contribution_id"], full["contribution_id"]);
        assert_eq!(event["contributions"][0]["speakers"], json!(["Sara Speaker"]));
    }
}

#[test]
fn detail_chooses_what_an_event_lists() {
    let (full, mut agent) = (&lab().seed()["full"], Agent::seeded("reader"));
    let mut get = |detail| agent.ok("get_event", json!({"event_id": full["event_id"], "detail": detail}));
    assert_eq!(get("events").get("contributions"), None);
    assert_eq!(get("sessions")["sessions"][0]["session_id"], full["session_id"]);
    assert_eq!(
        get("subcontributions")["contributions"][0]["subcontributions"][0]["subcontribution_id"],
        full["subcontribution_id"]
    );
}

#[test]
fn a_video_link_in_the_description_is_found() {
    let event = lab().fixture(
        "event",
        json!({"description": "<p>Join <a href=\"https://example.zoom.us/j/1?pwd=a&amp;x=1\">here</a></p>"}),
    );
    let read = Agent::anonymous().ok("get_event", json!({"event_id": event["event_id"]}));
    assert_eq!(read["video_call_url"], "https://example.zoom.us/j/1?pwd=a&x=1");
}
