//! Every fault at every request of each kind of write. The change is then there once and reported, or not there and
//! reported, or the error says what is known. It is never there twice, and no success is false.

use std::cell::Cell;

use lab::{Fault, Proxy, Sighting};

use crate::support::*;

/// One try at a write: its arguments, and a query that counts how often it is in the database.
struct Try {
    arguments: Value,
    count: String,
}

struct Trial<'a> {
    tool: &'a str,
    settings: &'a [(&'a str, &'a str)],
    /// Makes a try that no earlier one resembles, from a number that is new each time.
    next: &'a dyn Fn(usize) -> Try,
    tries: Cell<usize>,
}

impl Trial<'_> {
    fn agent(&self, proxy: &Proxy, timeout: &str) -> Agent {
        let own = [
            ("INDICO_URL", proxy.url()),
            ("INDICO_TOKEN", lab().token("manager")),
            ("INDICO_ALLOW_DELETE", "1"),
            ("INDICO_TIMEOUT", timeout),
        ];
        Agent::with(&[&own, self.settings].concat())
    }

    /// Whether the call succeeded.
    fn is_truthful(&self, agent: &mut Agent, situation: &str) -> bool {
        let Try { arguments, count } = (self.next)(self.tries.replace(self.tries.get() + 1));
        let result = agent.mcp.call(&format!("indico_{}", self.tool), arguments);
        let (count, said) = (stored(&count).as_u64().unwrap(), &result.text);
        let owns_up = said.starts_with("[unknown_outcome]") || said.contains("Indico had accepted");
        let is_truthful = match (result.is_error, count) {
            (false, 1) | (true, 0) => true,
            (true, 1) => owns_up,
            _ => false,
        };
        assert!(
            is_truthful && !said.contains("indp_"),
            "{} with {situation} is stored {count} time(s), and said: {said}",
            self.tool
        );
        !result.is_error
    }
}

fn survives_every_fault(tool: &str, settings: &[(&str, &str)], field: Option<&str>, next: &dyn Fn(usize) -> Try) {
    let trial = Trial { tool, settings, next, tries: Cell::new(0) };
    let (proxy, elsewhere) = (Proxy::start(lab().url()), Proxy::start(lab().url()));
    let (mut agent, mut impatient) = (trial.agent(&proxy, "60"), trial.agent(&proxy, "1"));
    assert!(trial.is_truthful(&mut agent, "no fault"));

    let redirect = Fault::redirect(elsewhere.url());
    let faults = [
        Fault::Reset,
        Fault::CutShort,
        Fault::LostReply,
        Fault::status(429),
        Fault::status(503),
        Fault::status(200),
        redirect,
    ];
    let requests = proxy.seen();
    for (request, fault) in requests.iter().flat_map(|request| faults.iter().map(move |fault| (request, fault))) {
        proxy.arm(vec![(request.clone(), fault.clone())]);
        let succeeded = trial.is_truthful(&mut agent, &format!("{fault:?} at {request:?}"));
        // Nothing shows a paper's uploaded file but the reply to its upload.
        let can_look = matches!(fault, Fault::CutShort | Fault::LostReply) && !request.route.ends_with("paper/upload");
        assert!(succeeded || !can_look, "{tool} did not recover from {fault:?} at {request:?}");
    }
    if let Some(field) = field {
        proxy.arm(Vec::new());
        proxy.rename_field(field);
        assert!(!trial.is_truthful(&mut agent, "a renamed field"));
    }
    let only = |request: &Sighting, fault| vec![(request.clone(), fault)];
    for request in &requests {
        proxy.arm(only(request, Fault::Stall));
        trial.is_truthful(&mut impatient, &format!("a stall at {request:?}"));
        proxy.arm(Vec::new());
        let doomed = Proxy::start(lab().url());
        doomed.arm(only(request, Fault::GoesDown));
        trial.is_truthful(&mut trial.agent(&doomed, "60"), &format!("refused connections after {request:?}"));
    }
    assert_eq!(elsewhere.seen(), []);
}

fn counting(table: &str, event: &Value, condition: &str) -> String {
    format!("select count(*) from {table} where event_id = {} and {condition}", event["event_id"])
}

/// An event with more unscheduled talks than any trial has tries, and their ids.
fn spare_talks() -> (Value, impl Fn(usize) -> Value) {
    let talks: Vec<_> = (0..100).map(|n| json!({"title": n.to_string()})).collect();
    let event = lab().fixture("event", json!({"unscheduled": talks, "sessions": [{"title": "Main"}]}));
    let talks = event["talks"].clone();
    (event, move |n: usize| talks[n.to_string()]["contribution_id"].clone())
}

#[test]
fn editing_a_form() {
    let event = lab().fixture("event", json!({"entries": [{"title": "Talk"}]}));
    survives_every_fault("update_contribution", &[], Some("title"), &|n| Try {
        arguments: json!({"event_id": event["event_id"], "contribution_id": event["talks"]["Talk"]["contribution_id"], "title": format!("T{n}")}),
        count: counting("events.contributions", &event, &format!("title = 'T{n}'")),
    });
}

#[test]
fn editing_two_forms() {
    let event = lab().fixture("event", json!({}))["event_id"].clone();
    survives_every_fault("update_event", &[], Some("title"), &|n| Try {
        arguments: json!({"event_id": event, "room_name": format!("R{n}"), "title": format!("T{n}")}),
        count: format!(
            "select count(*) from events.events where id = {event} and (title = 'T{n}' or room_name = 'R{n}')"
        ),
    });
}

#[test]
fn creating_an_event() {
    let category = lab().fixture("category", json!({}))["category_id"].clone();
    survives_every_fault("create_event", &[], Some("title"), &|n| {
        let (start, end) = (format!("2027-05-03T{:02}:{:02}", n / 60, n % 60), "2027-05-03T18:00");
        Try {
            arguments: json!({"category_id": category, "title": format!("T{n}"), "start": start, "end": end, "timezone": "UTC"}),
            count: format!("select count(*) from events.events where category_id = {category} and title = 'T{n}'"),
        }
    });
}

#[test]
fn creating_a_session_whose_id_is_in_the_reply() {
    let event = lab().fixture("event", json!({}));
    survives_every_fault("create_session", &[], Some("title"), &|n| Try {
        arguments: json!({"event_id": event["event_id"], "title": format!("T{n}")}),
        count: counting("events.sessions", &event, &format!("title = 'T{n}'")),
    });
}

#[test]
fn creating_a_talk_whose_id_is_found_by_comparing() {
    let event = lab().fixture("event", json!({}));
    survives_every_fault("create_contribution", &[], Some("title"), &|n| Try {
        arguments: json!({"event_id": event["event_id"], "title": format!("T{n}")}),
        count: counting("events.contributions", &event, &format!("title = 'T{n}'")),
    });
}

#[test]
fn writing_to_a_json_endpoint() {
    let (event, talk) = spare_talks();
    survives_every_fault("assign_contribution_session", &[], None, &|n| Try {
        arguments: json!({"event_id": event["event_id"], "contribution_id": talk(n), "session_id": event["sessions"]["Main"]["session_id"]}),
        count: counting("events.contributions", &event, &format!("id = {} and session_id is not null", talk(n))),
    });
}

#[test]
fn deleting() {
    let (event, talk) = spare_talks();
    survives_every_fault("delete_contribution", &[], None, &|n| Try {
        arguments: json!({"event_id": event["event_id"], "contribution_id": talk(n)}),
        count: counting("events.contributions", &event, &format!("id = {} and is_deleted", talk(n))),
    });
}

fn attachments(event: &Value, condition: &str) -> String {
    let table = "attachments.attachments a join attachments.folders d on d.id = a.folder_id";
    counting(table, event, condition)
}

#[test]
fn adding_material() {
    let event = lab().fixture("event", json!({}));
    survives_every_fault("add_link", &[], None, &|n| Try {
        arguments: json!({"event_id": event["event_id"], "url": "https://example.org/", "title": format!("T{n}")}),
        count: attachments(&event, &format!("a.title = 'T{n}'")),
    });
}

#[test]
fn editing_material() {
    let event = lab().fixture("event", json!({"files": [{"title": "a.txt", "content": "a"}]}));
    survives_every_fault("update_material", &[], Some("title"), &|n| Try {
        arguments: json!({"event_id": event["event_id"], "attachment_id": event["files"]["a.txt"]["attachment_id"], "title": format!("T{n}")}),
        count: attachments(&event, &format!("a.title = 'T{n}'")),
    });
}

#[test]
fn appending_to_minutes() {
    let event = lab().fixture("event", json!({}));
    survives_every_fault("write_minutes", &[], None, &|n| Try {
        arguments: json!({"event_id": event["event_id"], "text": format!("T{n}.")}),
        count: counting(&format!("events.notes, regexp_matches(html, 'T{n}[.]', 'g')"), &event, "true"),
    });
}

#[test]
fn approving_a_registration() {
    let form = lab().fixture("registrations", json!({"count": 40, "pending": 40}));
    survives_every_fault("moderate_registration", &[], None, &|n| {
        let id = &form["registrations"][n]["registration_id"];
        Try {
            arguments: json!({"event_id": form["event_id"], "form_id": form["form_id"], "registration_id": id, "action": "approve"}),
            count: counting("event_registration.registrations", &form, &format!("id = {id} and state = 1")),
        }
    });
}

#[test]
fn submitting_an_abstract() {
    let event = json!({"event_id": lab().fixture("event", json!({}))["event_id"]});
    Agent::manager().ok("set_call_for_abstracts", with(&event, json!({"open": true})));
    survives_every_fault("submit_abstract", &[], Some("title"), &|n| Try {
        arguments: with(
            &event,
            json!({"title": format!("T{n}"), "description": "Text", "persons": [{"last_name": "Ames"}]}),
        ),
        count: counting("event_abstracts.abstracts", &event, &format!("title = 'T{n}'")),
    });
}

#[test]
fn uploading() {
    let (event, talk) = spare_talks();
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("slides.txt"), "Slides").unwrap();
    survives_every_fault("upload_file", &[("INDICO_UPLOAD_DIR", folder.path().to_str().unwrap())], None, &|n| Try {
        arguments: json!({"event_id": event["event_id"], "contribution_id": talk(n), "file_path": "slides.txt"}),
        count: attachments(&event, &format!("d.contribution_id = {}", talk(n))),
    });
}

#[test]
fn submitting_a_paper() {
    let ((event, talk), folder) = (spare_talks(), tempfile::tempdir().unwrap());
    let (id, author) = (json!({"event_id": event["event_id"]}), account("Ada Author"));
    lab().fixture("speaker_of_every_talk", with(&id, json!({"user_id": author["user_id"]})));
    Agent::manager().ok("set_call_for_papers", with(&id, json!({"open": true})));
    std::fs::write(folder.path().join("paper.txt"), "Paper").unwrap();
    let settings =
        [("INDICO_TOKEN", author["token"].as_str().unwrap()), ("INDICO_UPLOAD_DIR", folder.path().to_str().unwrap())];
    survives_every_fault("submit_paper", &settings, None, &|n| Try {
        arguments: with(&id, json!({"contribution_id": talk(n), "file_paths": ["paper.txt"]})),
        count: format!("select count(*) from event_paper_reviewing.revisions where contribution_id = {}", talk(n)),
    });
}

#[test]
fn creating_a_survey() {
    survives_every_fault("create_survey", &[], Some("title"), &|_| {
        let event = lab().fixture("event", json!({}));
        let questions = json!([{"title": "Fine?", "type": "yes_no"}]);
        Try {
            arguments: json!({"event_id": event["event_id"], "title": "Poll", "questions": questions}),
            count: counting(
                "event_surveys.surveys s join event_surveys.items i on i.survey_id = s.id",
                &event,
                "i.title = 'Fine?'",
            ),
        }
    });
}

#[test]
fn answering_a_survey() {
    let event = json!({"event_id": lab().fixture("event", json!({}))["event_id"]});
    let manager = std::cell::RefCell::new(Agent::manager());
    survives_every_fault("answer_survey", &[], None, &|n| {
        let new = json!({"title": format!("T{n}"), "questions": [{"title": "Fine?", "type": "yes_no"}], "open": true});
        let survey = manager.borrow_mut().ok("create_survey", with(&event, new))["survey_id"].clone();
        Try {
            arguments: with(&event, json!({"survey_id": survey, "answers": [{"question": "Fine?", "answer": "yes"}]})),
            count: format!(
                "select count(*) from event_surveys.submissions where survey_id = {survey} and is_submitted"
            ),
        }
    });
}

#[test]
fn granting_access() {
    let reader = account("Rita Reader");
    survives_every_fault("update_access", &[], None, &|_| {
        let event = lab().fixture("event", json!({}));
        Try {
            arguments: json!({"event_id": event["event_id"], "grant": [{"principal": reader["email"]}]}),
            count: counting("events.principals", &event, &format!("user_id = {}", reader["user_id"])),
        }
    });
}

#[test]
fn cloning_an_event() {
    survives_every_fault("clone_event", &[], None, &|_| {
        let category = lab().fixture("category", json!({}))["category_id"].clone();
        let event = lab().fixture("event", json!({"category_id": category}))["event_id"].clone();
        Try {
            arguments: json!({"event_id": event, "start": "2027-06-01T09:00"}),
            count: format!("select count(*) from events.events where cloned_from_id = {event}"),
        }
    });
}

#[test]
fn registering_someone() {
    let form = lab().fixture("registrations", json!({}));
    survives_every_fault("register", &[], None, &|n| {
        let email = format!("guest{n}@example.org");
        let people = json!([{"first_name": "Gil", "last_name": format!("Guest {n}"), "email": email}]);
        Try {
            arguments: json!({"event_id": form["event_id"], "form_id": form["form_id"], "people": people}),
            count: counting("event_registration.registrations", &form, &format!("email = '{email}'")),
        }
    });
}

#[test]
fn booking_a_room() {
    let room = lab().fixture("rooms", json!({"rooms": [{"name": "Hall", "seats": 10}]}))["rooms"]["Hall"].clone();
    survives_every_fault("book_room", &[], None, &|n| {
        let at = |time| format!("2036-{:02}-{:02}T{time}", 1 + n / 28, 1 + n % 28);
        Try {
            arguments: json!({"room_id": room, "reason": format!("T{n}"), "start": at("10:00"), "end": at("11:00")}),
            count: format!(
                "select count(*) from roombooking.reservations where room_id = {room} and booking_reason = 'T{n}'"
            ),
        }
    });
}

#[test]
fn carrying_out_a_timetable_plan() {
    survives_every_fault("apply_agenda", &[], Some("title"), &|_| {
        let event = lab().fixture("event", json!({"type": "meeting"}));
        Try {
            arguments: json!({"event_id": event["event_id"], "items": [{"title": "Talk"}]}),
            count: counting("events.contributions", &event, "title = 'Talk'"),
        }
    });
}

#[test]
fn moving_an_entry() {
    let event = lab().fixture("event", json!({"entries": [{"title": "Talk"}]}));
    survives_every_fault("move_timetable_entry", &[], None, &|n| {
        let minute = format!("{:02}", n % 60);
        Try {
            arguments: json!({"event_id": event["event_id"], "entry_id": event["talks"]["Talk"]["entry_id"], "start": format!("2027-05-03T{}:{minute}", 12 + n / 60)}),
            count: counting(
                "events.timetable_entries",
                &event,
                &format!("start_dt = '2027-05-03 {}:{minute}'", 10 + n / 60),
            ),
        }
    });
}
