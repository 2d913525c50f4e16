//! Spreadsheets and Indico's PDFs, as other programs read them.

use crate::saving::{Downloads, id_of};
use crate::support::*;

fn exported(agent: &mut Agent, event: &Value, more: Value) -> Value {
    let result = agent.ok("export_file", with(&id_of(event), more));
    lab().fixture("exported_content", json!({"path": result["saved_to"]}))
}

fn last_names(form: &Value, condition: &str) -> Vec<String> {
    let from = format!("event_registration.registrations where registration_form_id = {}", form["form_id"]);
    let rows = lab().sql(&format!("select last_name from {from} and {condition} order by id"));
    rows.iter().map(|row| row["last_name"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn talks_come_with_their_details_and_peoples_text_stays_text() {
    let ann = json!({"first_name": "Ann", "last_name": "Ames", "email": "ann@example.org", "affiliation": "+Lab"});
    let talk = json!({"title": "=HYPERLINK(1)", "start": "10:00", "speakers": [ann], "description": "Wet *ground*"});
    let event = lab()
        .fixture("event", json!({"timezone": "America/Chicago", "entries": [talk], "unscheduled": [{"title": "1/2"}]}));
    let folder = Downloads::new();
    let mut agent = folder.agent(lab().token("manager"));
    let rows = exported(&mut agent, &event, json!({"what": "contributions"}));
    assert_eq!(each(&rows, "title"), json!(["=HYPERLINK(1)", "1/2"]));
    let first = ["start", "timezone", "speaker_emails", "speaker_affiliations", "description"].map(|key| &rows[0][key]);
    assert_eq!(
        json!(first),
        json!(["2027-05-03 10:00:00", "America/Chicago", "ann@example.org", "+Lab", "Wet *ground*"])
    );
    assert_mentions_all(exported(&mut agent, &event, json!({"what": "timetable"})), &["HYPERLINK", "10:20"]);

    let csv = Person::manager().runs(&format!("list-contributions {} --csv", event["event_id"])).out;
    let lines: Vec<_> = csv.lines().collect();
    assert_eq!(lines.len(), 3, "{csv}");
    assert_mentions_all(lines[1], &[",'=HYPERLINK(1),", ",2027-05-03 10:00,", "America/Chicago"]);
    assert_mentions(lines[2], ",'1/2,");
}

#[test]
fn a_list_in_csv_is_whole_and_has_types_and_tracks() {
    let csv = Person::manager().runs(&format!("list-contributions {} --csv", lab().seed()["big"]["event_id"])).out;
    assert_eq!(csv.lines().count(), 1 + 1425);
    let full = &lab().seed()["full"];
    let from = "events.contributions c join events.tracks t on t.id = c.track_id join events.contribution_types k on k.id = c.type_id";
    let stored = lab().sql(&format!("select t.title, k.name from {from} where c.id = {}", full["contribution_id"]));
    let rows = Agent::manager().all("list_contributions", id_of(full), "contributions");
    let row = rows.as_array().unwrap().iter().find(|row| row["contribution_id"] == full["contribution_id"]).unwrap();
    assert_eq!([&row["track"], &row["type"]], [&stored[0]["title"], &stored[0]["name"]]);
}

#[test]
fn registrants_come_with_all_their_answers_and_only_active_ones_get_a_badge() {
    let (form, folder) = (lab().fixture("registrations", json!({})), Downloads::new());
    let mut agent = folder.agent(lab().token("manager"));
    let rows = exported(&mut agent, &form, json!({"what": "registrations"}));
    assert_eq!(rows.as_array().unwrap().len(), 8);
    for row in rows.as_array().unwrap() {
        let which = json!({"form_id": form["form_id"], "registration_id": row["registration_id"]});
        let person = agent.ok("get_registration", with(&id_of(&form), which));
        for key in ["Diet", "Conference dinner", "Comments"] {
            assert!(row.get(key).is_some(), "{key} in {row}");
            assert_eq!(row[key], person["answers"][key], "{key}");
        }
        assert_eq!([&row["name"], &row["state"]], [&person["name"], &person["state"]]);
    }

    let before = lab().snapshot(form["event_id"].clone());
    let badges = exported(&mut agent, &form, json!({"what": "badges"})).as_str().unwrap().to_lowercase();
    let (active, others) = (last_names(&form, "state not in (3, 4)"), last_names(&form, "state in (3, 4)"));
    assert!(active.iter().all(|name| badges.contains(&name.to_lowercase())), "{badges}");
    let one = json!({"what": "badges", "registration_ids": [rows[1]["registration_id"]]});
    assert!(exported(&mut agent, &form, one).as_str().unwrap().len() < badges.len() / 3);
    assert_eq!((active.len(), others.len()), (6, 2));
    for nobody in [json!({"registration_ids": []}), json!({"checked_in": true})] {
        agent.fails("export_file", with(&with(&id_of(&form), json!({"what": "badges"})), nobody), "not_found");
    }
    assert!(before.changed(&lab().snapshot(form["event_id"].clone())).is_empty());
}

#[test]
fn certificates_need_a_template_store_nothing_and_go_on_after_the_time_budget() {
    let (form, folder) = (lab().fixture("registrations", json!({"count": 5, "pending": 0})), Downloads::new());
    let (mut agent, asked) =
        (folder.agent(lab().token("manager")), with(&id_of(&form), json!({"what": "certificates"})));
    assert_mentions(agent.fails("export_file", asked.clone(), "unsupported"), "administrator");
    for title in ["Attendance", "Invoice"] {
        lab().fixture("certificate_template", with(&id_of(&form), json!({"title": title})));
    }
    assert_mentions_all(agent.fails("export_file", asked.clone(), "invalid_input"), &["Attendance", "Invoice"]);

    let (before, asked) = (lab().snapshot(form["event_id"].clone()), with(&asked, json!({"template": "attendance"})));
    let texts = exported(&mut agent, &form, asked.clone());
    let expected = last_names(&form, "state = 1").into_iter().map(|name| format!("Attendance: {name} in Geneva"));
    assert_eq!(texts.as_object().unwrap().values().cloned().collect::<Value>(), expected.collect::<Value>());
    assert!(before.changed(&lab().snapshot(form["event_id"].clone())).is_empty());

    let dir = tempfile::tempdir().unwrap();
    let settings = [
        ("INDICO_TOKEN", lab().token("manager")),
        ("INDICO_DOWNLOAD_DIR", dir.path().to_str().unwrap()),
        ("INDICO_TIME_BUDGET", "0.000001"),
    ];
    let mut hurried = Agent::with(&settings);
    let first = hurried.ok("export_file", asked.clone());
    assert_eq!((&first["entries"], first["left"].as_array().unwrap().len()), (&json!(1), 2));
    let next = exported(&mut agent, &form, with(&asked, json!({"registration_ids": first["left"]})));
    assert!(next.as_object().unwrap().keys().eq(texts.as_object().unwrap().keys().skip(1)));
}

#[test]
fn abstracts_come_with_their_scores_and_a_book_only_where_the_site_has_one() {
    let scene = lab().fixture("abstracts_scene", json!({}));
    let (event, folder) = (json!({"event_id": scene["event"]}), Downloads::new());
    let mut agent = folder.agent(scene["organiser_token"].as_str().unwrap());
    let rows = exported(&mut agent, &event, json!({"what": "abstracts"}));
    let listed = agent.all("list_abstracts", event.clone(), "abstracts");
    let scores = |rows: &Value| each(rows, "score").as_array().unwrap().iter().map(Value::as_f64).collect::<Vec<_>>();
    assert_eq!((each(&rows, "title"), scores(&rows)), (each(&listed, "title"), scores(&listed)));
    assert!(scores(&rows).iter().any(Option::is_some), "{rows}");

    let book = with(&event, json!({"what": "book_of_abstracts"}));
    assert_mentions(agent.fails("export_file", book.clone(), "unsupported"), "LaTeX");
    let mut guest = folder.agent(scene["guest_token"].as_str().unwrap());
    guest.fails("export_file", with(&event, json!({"what": "timetable"})), "unpublished");
    lab().fixture("uploaded_book", event.clone());
    assert_eq!(exported(&mut agent, &event, book), "All abstracts");
}
