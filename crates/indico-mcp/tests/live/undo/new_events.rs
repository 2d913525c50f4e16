//! Undoing the making of events.

use crate::support::*;

/// An organiser who may delete, in a category of their own.
struct Maker {
    agent: Agent,
    user: Value,
    category: Value,
}

impl Maker {
    fn new() -> Self {
        let (user, category) = (account(""), lab().fixture("category", json!({}))["category_id"].clone());
        lab().fixture("rights", json!({"user_id": user["user_id"], "category_id": category, "full_access": true}));
        let agent = Agent::with(&[("INDICO_TOKEN", user["token"].as_str().unwrap()), ("INDICO_ALLOW_DELETE", "1")]);
        Self { agent, user, category }
    }

    fn create(&mut self, more: Value) -> Value {
        let basics = json!({
            "category_id": self.category, "title": "Field trip", "start": "2036-06-02T09:00", "end": "2036-06-02T17:00",
            "timezone": "Europe/Zurich", "event_type": "conference",
        });
        self.agent.ok("create_event", with(&basics, more))
    }

    fn full_original(&self) -> Value {
        let header = json!({"category_id": self.category, "manager_id": self.user["user_id"]});
        lab().fixture("full_event", header)["event_id"].clone()
    }

    #[track_caller]
    fn undo(&mut self, result: &Value) {
        self.agent.ok("undo", json!({"change_id": result["change_id"], "reopen": true}));
    }

    fn event_count(&self) -> Value {
        stored(&format!("select count(*) from events.events where category_id = {} and not is_deleted", self.category))
    }
}

#[test]
fn a_series_of_lectures_goes_whole_and_only_where_deleting_is_allowed() {
    let mut maker = Maker::new();
    let series = json!({
        "event_type": "lecture", "occurrences": ["2036-06-09T09:00", "2036-06-16T09:00"], "description": "Boots",
        "persons": [{"last_name": "Ames", "email": "ames@example.org"}, {"last_name": "Alias", "email": account("")["email"]}, {"last_name": "Self", "email": maker.user["email"]}],
    });
    let result = maker.create(series);
    maker.undo(&result);
    assert_eq!(maker.event_count(), 0);

    maker.agent = Agent::of(&maker.user);
    let result = maker.create(json!({}));
    assert_mentions(
        maker.agent.fails("undo", json!({"change_id": result["change_id"]}), "disabled"),
        "INDICO_ALLOW_DELETE",
    );
    assert_eq!(maker.event_count(), 1);
}

#[test]
fn a_new_event_goes_once_all_that_followed_is_undone() {
    let mut maker = Maker::new();
    let created = maker.create(json!({}));
    let event = json!({"event_id": created["event_id"]});
    let settings = json!({
        "title": "Renamed", "description": "New", "start": "2036-06-03T09:00", "room_name": "Shed", "published": true,
        "contact_emails": ["desk@example.org"], "add_persons": [{"last_name": "Self", "email": maker.user["email"]}],
    });
    let access = json!({"protection_mode": "protected", "grant": [{"principal": account("")["email"]}]});
    let edits = [
        ("update_access", access),
        ("update_event", settings),
        ("create_contribution", json!({"title": "Peat", "persons": [{"last_name": "Ames"}]})),
        ("create_session", json!({"title": "Mosses"})),
        ("add_link", json!({"title": "Map", "url": "https://example.org/", "folder": "Maps"})),
        ("write_minutes", json!({"text": "We met."})),
        ("create_registration_form", json!({"title": "Join"})),
    ];
    let results = edits.map(|(tool, values)| maker.agent.ok(tool, with(&event, values)));
    maker.agent.cannot_undo(&created, &event["event_id"], &["title", "Renamed"]);
    results.iter().rev().chain([&created]).for_each(|result| maker.undo(result));
    assert_eq!(maker.event_count(), 0);
}

#[test]
fn whatever_is_added_under_a_new_event_keeps_it() {
    let mut maker = Maker::new();
    let created = maker.create(json!({}));
    let event = json!({"event_id": created["event_id"]});
    let mut later = |fixture: &str, values: Value, named: &[&str]| {
        lab().fixture(fixture, with(&event, values));
        maker.agent.cannot_undo(&created, &event["event_id"], named);
    };
    // Only the log knows of these two.
    later("edit_event", json!({"user_id": maker.user["user_id"], "contact_title": "Desk"}), &["log", "Contact"]);
    later("protection_settings", json!({"access_key": "sesame"}), &["log"]);

    let room = &lab().fixture("rooms", json!({"rooms": [{"name": "Shed", "seats": 5}]}))["rooms"]["Shed"];
    let reader = account("Rita Reader");
    lab().fixture("book_for_event", with(&event, json!({"room_id": room})));
    lab().fixture("rights", with(&event, json!({"user_id": reader["user_id"], "read_access": true})));
    lab().fixture("add_relative_reminder", event.clone());
    lab().fixture("add_empty_survey", event.clone());
    later("add_to_event", json!({"notes": "We met."}), &["Shed", "Rita Reader", "reminder", "survey", "minutes"]);

    let created = maker.create(json!({}));
    let event = json!({"event_id": created["event_id"]});
    let files = json!([{"title": "map.txt", "content": "North", "folder": "Maps"}]);
    lab().fixture("add_to_event", with(&event, json!({"entries": [{"title": "Peat"}], "files": files})));
    lab().fixture("registrations", with(&event, json!({"count": 1, "pending": 0})));
    maker.agent.cannot_undo(&created, &event["event_id"], &["Peat", "map.txt", "a registration"]);
}

#[test]
fn full_copies_go_and_leave_their_original_alone() {
    let mut maker = Maker::new();
    let event = json!({"event_id": maker.full_original()});
    lab().fixture("registrations", with(&event, json!({"count": 1, "pending": 0})));
    lab().fixture("add_empty_survey", event.clone());
    lab().fixture("add_relative_reminder", event.clone());
    let before = lab().essence(event["event_id"].clone());
    let series = json!({
        "start": "2036-10-20T09:00", "repeat": "weekly", "count": 2,
        "include": ["files", "minutes", "registrants", "surveys", "reminders"],
    });
    let copied = maker.agent.ok("clone_event", with(&event, series));
    let renamed = maker
        .agent
        .ok("update_event", json!({"event_id": copied["events"][0]["event_id"], "start": "2036-10-21T09:00"}));
    maker.undo(&renamed);
    maker.undo(&copied);
    assert_eq!((maker.event_count(), before.diff(&lab().essence(event["event_id"].clone()))), (json!(1), vec![]));
}

#[test]
fn later_work_in_one_copy_keeps_them_all() {
    let mut maker = Maker::new();
    let header = json!({"type": "meeting", "category_id": maker.category, "entries": [{"title": "News"}, {"break": true, "title": "Tea"}]});
    let series = json!({"event_id": lab().fixture("event", header)["event_id"], "start": "2036-10-20T09:00", "repeat": "weekly", "count": 2});
    let copied = maker.agent.ok("clone_event", series);
    let copy = &copied["events"][0]["event_id"];
    let talks = format!("events.contributions set description = '%' where event_id = {copy}");
    let breaks = format!(
        "events.breaks set description = '%' where id in (select break_id from events.timetable_entries where event_id = {copy})"
    );
    for edit in [talks, breaks] {
        lab().sql(&format!("update {}", edit.replace('%', "Later")));
        maker.agent.cannot_undo(&copied, copy, &["programme", &copy.to_string()]);
        lab().sql(&format!("update {}", edit.replace('%', "")));
    }
    let other = account("Otto Other");
    lab().fixture("edit_event", json!({"event_id": copy, "user_id": other["user_id"], "contact_title": "Desk"}));
    maker.agent.cannot_undo(&copied, copy, &["log", "Otto Other"]);
    lab().fixture("let_into_talks", json!({"event_id": copy, "user_id": other["user_id"]}));
    maker.agent.cannot_undo(&copied, copy, &["manage for Otto Other on a talk"]);
    assert_eq!(maker.event_count(), 3);
}
