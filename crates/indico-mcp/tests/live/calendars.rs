//! Calendar files and agendas, as another library reads them.

use crate::saving::{Downloads, id_of};
use crate::support::*;

fn entries(agent: &mut Agent, arguments: Value) -> Value {
    let result = agent.ok("export_file", with(&arguments, json!({"what": "calendar"})));
    let entries = lab().fixture("calendar_entries", json!({"path": result["saved_to"]}));
    assert_eq!(result["entries"], entries.as_array().unwrap().len());
    entries
}

/// Times are in UTC.
fn lines(entries: &Value) -> Vec<String> {
    let line = |entry: &Value| format!("{}: {}", entry["summary"].as_str().unwrap(), entry["when"].as_str().unwrap());
    entries.as_array().unwrap().iter().map(line).collect()
}

#[test]
fn an_event_its_talks_a_session_and_a_poster_have_the_times_of_indicos_pages() {
    // Chicago's clocks go forward in the night between the two days.
    let days = ["2027-03-13T10:00", "2027-03-14T10:00"];
    let talks = [json!({"title": "Peat", "speakers": ["Ann Ames"]}), json!({"title": "Moss"})];
    let blocks: Vec<_> =
        days.iter().zip(talks).map(|(start, talk)| json!({"start": start, "entries": [talk]})).collect();
    let posters = json!({"start": "15:00", "minutes": 120, "entries": [{"title": "Fern", "start": "15:30"}]});
    let event = lab().fixture("event", json!({
        "title": "Bogs: 2027", "timezone": "America/Chicago", "start": "2027-03-13T09:00", "end": "2027-03-14T18:00",
        "sessions": [{"title": "Main", "blocks": blocks}, {"title": "Posters", "blocks": [posters]}],
        "entries": [{"title": "Closed", "protected": true}, {"break": true, "title": "Tea"}],
        "unscheduled": [{"title": "Later"}],
    }));
    lab().fixture("show_as_posters", event["sessions"]["Posters"].clone());
    let folder = Downloads::new();
    let mut agent = folder.agent(lab().token("reader"));
    let mut export = |more: Value| entries(&mut agent, with(&id_of(&event), more));
    let talk = |title: &str| json!({"contribution_id": event["talks"][title]["contribution_id"]});
    let [peat, fern, moss] = [
        "Peat: 2027-03-13 16:00 to 2027-03-13 16:20",
        "Fern: 2027-03-13 21:00 to 2027-03-13 23:00",
        "Moss: 2027-03-14 15:00 to 2027-03-14 15:20",
    ];
    assert_eq!(lines(&export(json!({}))), ["Bogs: 2027: 2027-03-13 15:00 to 2027-03-14 23:00"]);
    let (all, poster) = (export(json!({"talks": true})), export(talk("Fern")));
    assert_eq!(lines(&all), [peat, fern, moss]);
    assert_eq!(poster[0], all[1]);
    assert_eq!(lines(&export(json!({"speaker": "ames"}))), [peat]);
    let main = &event["sessions"]["Main"];
    assert_eq!(lines(&export(with(main, json!({"talks": true})))), [peat, moss]);
    assert_eq!(lines(&export(main.clone())), [peat.replace("Peat", "Main"), moss.replace("Moss", "Main")]);
    agent.fails("export_file", with(&with(&id_of(&event), talk("Later")), json!({"what": "calendar"})), "not_found");
    let names =
        ["Bogs - 2027 (2).ics", "Bogs - 2027 (3).ics", "Bogs - 2027.ics", "Fern.ics", "Main (2).ics", "Main.ics"];
    assert_eq!(folder.files().as_object().unwrap().keys().collect::<Vec<_>>(), names);
}

#[test]
fn an_event_is_the_same_entry_among_chosen_ones_in_its_category_and_among_the_users_own() {
    let (category, user) = (lab().fixture("category", json!({})), account("Rhea Reader"));
    let title = format!("A, b; c\\ {}\rEND:VEVENT\nBEGIN:VEVENT", "é語".repeat(40));
    let headers = json!([
        {"title": "Before", "start": "2037-05-02T14:00"},
        {"title": title, "start": "2037-05-03T00:30", "timezone": "Asia/Tokyo"},
        {"title": "Off", "start": "2037-05-04T09:00", "cancelled": true},
        {"title": "Closed", "start": "2037-05-04T09:00", "protected": true},
    ]);
    let ids = lab().fixture("meetings", json!({"category_id": category["category_id"], "headers": headers}));
    lab().fixture("video_call", json!({"event_id": ids[2], "url": "https://example.org/call"}));
    (0..3).for_each(|nth| _ = lab().fixture("favourite", json!({"user_id": user["user_id"], "event_id": ids[nth]})));
    let folder = Downloads::new();
    let mut agent = folder.agent(user["token"].as_str().unwrap());
    let chosen = entries(&mut agent, json!({"event_ids": [ids[2], ids[1], ids[2]]}));
    let expected = [
        format!("{}: 2037-05-02 15:30 to 2037-05-03 00:30", title.replace('\r', " ")),
        "Off [Cancelled]: 2037-05-04 07:00 to 2037-05-04 16:00".to_owned(),
    ];
    assert_eq!(lines(&chosen), expected);
    assert_mentions(&chosen[0]["uid"], &format!("indico-event-{}@", ids[1]));
    assert_mentions(&chosen[1]["description"], "https://example.org/call");
    let days = json!({"from_date": "2037-05-03", "to_date": "2037-05-04"});
    assert_eq!(entries(&mut agent, days.clone()), chosen);
    assert_eq!(entries(&mut agent, with(&days, json!({"category_id": category["category_id"]}))), chosen);
}

#[test]
fn what_is_a_draft_forbidden_missing_or_empty_is_an_error_and_no_file() {
    let (seed, folder) = (lab().seed(), Downloads::new());
    let (open, closed, draft) = (&seed["chicago"]["event_id"], &seed["protected"]["event_id"], &seed["draft"]);
    let first = |group: &str, id: &str| {
        with(&id_of(draft), json!({id: draft[group].as_object().unwrap().values().next().unwrap()[id]}))
    };
    let mut agent = folder.agent(lab().token("reader"));
    for (arguments, code, named) in [
        (with(&id_of(draft), json!({"talks": true})), "unpublished", "draft".to_owned()),
        (first("sessions", "session_id"), "unpublished", "draft".to_owned()),
        (first("talks", "contribution_id"), "unpublished", "draft".to_owned()),
        (json!({"event_ids": [open, closed]}), "forbidden", closed.to_string()),
        (json!({"event_id": closed, "talks": true}), "forbidden", closed.to_string()),
        (json!({"event_ids": [open, 99_999_999]}), "not_found", "99999999".to_owned()),
        (json!({"event_id": open, "session_id": 99_999_999}), "not_found", "99999999".to_owned()),
        (
            json!({"category_id": seed["series"]["category_id"], "from_date": "2090-01-01"}),
            "not_found",
            "no event".into(),
        ),
        (json!({"event_ids": (1..=501).collect::<Vec<_>>()}), "too_large", "500".to_owned()),
        (json!({"event_id": open, "from_date": "today"}), "invalid_input", "from_date".to_owned()),
        (json!({"event_id": open, "format": "csv"}), "invalid_input", "ics".to_owned()),
    ] {
        assert_mentions(agent.fails("export_file", with(&arguments, json!({"what": "calendar"})), code), &named);
    }
    assert_eq!(folder.files(), json!({}));
}

#[test]
fn an_agenda_is_saved_as_the_sheet_that_applies_without_a_change() {
    let (event, folder) = (lab().fixture("event", json!({"entries": [{"title": "Peat"}]})), Downloads::new());
    let uploads = ("INDICO_UPLOAD_DIR", folder.path.to_str().unwrap());
    let mut agent = folder.agent_with(&[("INDICO_TOKEN", lab().token("manager")), uploads]);
    let saved = agent.ok("export_file", with(&id_of(&event), json!({"what": "agenda"})));
    assert_eq!(saved["entries"], 1);
    assert_mentions(&saved["saved_to"], ".xlsx");
    agent.changes_only("apply_agenda", with(&id_of(&event), json!({"file_path": saved["saved_to"]})), &[]);
}
