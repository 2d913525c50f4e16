//! Finding files and minutes by when they changed.

use crate::support::*;

#[test]
fn a_late_upload_to_an_old_meeting_is_new_from_the_start_of_the_users_day() {
    let (category, speaker) = (lab().fixture("category", json!({}))["category_id"].clone(), account(""));
    let meeting = |day: &str, changed: &str| {
        let files = json!([{"title": format!("{day}.txt"), "content": "A bettong"}]);
        let talk = json!({"title": "Status", "speakers": [{"user_id": speaker["user_id"]}], "files": files});
        let start = format!("{day}T09:00");
        let header = json!({"type": "meeting", "category_id": category, "start": start, "title": day});
        let event = lab().fixture("event", with(&header, json!({"entries": [talk], "notes": "Agreed."})));
        lab().fixture("last_changed", json!({"event_id": event["event_id"], "at": changed}));
        event
    };
    meeting("2002-06-04", "2002-06-10T04:59");
    meeting("1998-01-06", "2002-06-10T05:00");
    let oldest = meeting("1997-01-07", "1997-01-07T12:00");
    let question = json!({"category_id": category, "changed_since": "2002-06-10", "timezone": "America/Chicago"});
    let mut agent = Agent::of(&speaker);

    let found = agent.ok("search", question.clone());
    assert_eq!(each(&found["results"], "title"), json!(["1998-01-06", "1998-01-06.txt"]));
    assert_eq!(each(&found["results"], "kind"), json!(["minutes", "material"]));
    assert_eq!(each(&found["results"], "modified"), json!(["2002-06-10T07:00", "2002-06-10T07:00"]));
    assert_eq!((&found["timezone"], &found["looked_back_to"]), (&question["timezone"], &json!("1997-01-07T09:00")));

    let file = &oldest["files"]["1997-01-07.txt"]["attachment_id"];
    lab().fixture("new_version", json!({"attachment_id": file, "filename": "late.txt", "text": "A late bettong"}));
    let mine = agent.all("search", with(&question, json!({"speaker": "me", "limit": 1})), "results");
    assert_eq!(each(&mine, "title"), json!(["1998-01-06.txt", "1997-01-07.txt"]));
    let inside = json!({"changed_since": "yesterday", "query": "bettong", "inside_files": true});
    let found = agent.ok("search", with(&question, inside));
    assert_eq!((each(&found["results"], "snippet"), &found["files_read"]), (json!(["A late bettong"]), &json!(1)));
}

#[test]
fn material_in_a_hidden_folder_has_no_time_of_change_and_the_search_says_so() {
    let event = lab().fixture("event", json!({"files": [{"title": "plan.txt", "content": "x", "folder": "Ours"}]}));
    lab().fixture(
        "folder_settings",
        json!({"folder_id": event["files"]["plan.txt"]["folder_id"], "hidden": true, "always_visible": false}),
    );
    let question = json!({"event_id": event["event_id"], "changed_since": "yesterday"});
    assert_mentions(&Agent::manager().ok("search", question.clone())["warnings"], "hidden folders");
    assert!(!Agent::anonymous().ok("search", question).to_string().contains("hidden"));
}
