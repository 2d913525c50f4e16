//! The pages of `get_timetable` and `check_timetable`.

use indico_documents::{Document, PageSelection};

use super::*;

#[test]
fn problems_are_marked_and_listed_in_words_that_lead_to_their_cards() {
    let (event, folder) = (&workshop()["event_id"], tempfile::tempdir().unwrap());
    let person = Person::manager().inside(folder.path());
    let checked = person.gets(&format!("check-timetable {event} --html page.html"));
    assert_eq!(checked, person.gets(&format!("check-timetable {event}")));

    let view = |actions| view(folder.path(), "page.html", actions);
    let [page, twin, later, dark] = look([
        view(json!([])),
        view(json!([{"click": "Twin"}])),
        view(json!([{"click": "Later"}])),
        with(&view(json!([])), json!({"theme": "dark"})),
    ]);

    assert_eq!(page["heading"], "A <i>workshop</i>Times in America/Chicago");
    assert_eq!((&page["background"], &dark["background"]), (&json!(LIGHT), &json!(DARK)));
    let place = |title| ["time", "room", "block"].map(|key| card(&page, title)[key].clone());
    assert_eq!(json!(place(MARKUP)), json!(["09:40–10:00", "B1", "Sensors"]));
    assert_eq!(json!(place("Twin")), json!(["09:00–09:20", "B2", "Readout"]));
    let [first, beside, below] = ["First", "Twin", MARKUP].map(|title| card(&page, title)["top"].as_f64());
    assert!(first == beside && first < below);
    assert_eq!(card(&page, "Twin")["marks"], json!(["speaker overlap", "no material"]));
    assert_eq!(card(&page, "Intruder")["marks"], json!(["room overlap", "no speaker", "no material"]));
    assert_eq!(page["notes"], json!(["nothing on 09:20–09:40"]));

    let list = &page["list"];
    assert_eq!(
        list["Two things in one room (1)"],
        json!([["B1 is used twice Mon 3 May 09:50–10:00", "Sensors", "Intruder"]])
    );
    assert_eq!(list["Speakers in two places (1)"][0][0], "Ann Ames speaks in two places Mon 3 May 09:00–09:20");
    assert!(!list.to_string().contains("_id") && page["listHeight"].as_f64() > Some(400.0), "{page}");
    assert_eq!(pointed_at(&page), json!(["Sensors", "Intruder"]));
    assert_eq!(pointed_at(&twin), json!(["First", "Twin"]));
    assert_eq!((&later["day"], pointed_at(&later)), (&json!("No slot 1"), json!(["Later"])));
}

#[test]
fn a_card_has_all_of_its_talk_and_is_found_on_any_day() {
    let speakers = ["Ann Ames", "Bo Berg", "Cy Cole", "Zoë Sørensen"];
    let parts = [json!({"title": "Staves", "minutes": 5, "speakers": ["Pia Poe"]})];
    let entries = json!([
        {"title": "Opening", "start": "09:00", "room": "Hall"},
        {"title": "Early", "start": "10:00", "room": "A"},
        {"title": "Café talk", "start": "11:00", "room": "B"},
        {"title": "Dinner", "break": true, "start": "23:00", "minutes": 120, "room": "B"},
        {"title": "Supports", "start": "2027-05-04T10:00", "room": "A", "speakers": speakers, "subcontributions": parts},
        {"title": "CAFE again", "start": "2027-05-04T11:00", "room": "Hall"},
    ]);
    let (made, folder) = (lab().fixture("event", json!({"entries": entries})), tempfile::tempdir().unwrap());
    let (event, talk) = (&made["event_id"], &made["talks"]["Supports"]["contribution_id"]);
    lab().sql(&format!("UPDATE events.contributions SET board_number = 'P7' WHERE id = {talk} RETURNING id"));
    let person = Person::manager().inside(folder.path());
    person.gets(&format!("get-timetable {event} --html page.html"));
    person.gets(&format!("get-timetable {event} --day 2027-05-04 --query absent --html filtered.html"));

    let search = |text: &str| view(folder.path(), "page.html", json!([{"press": "/"}, {"type": text}]));
    let [monday, by_name, by_part, second, none, filtered] = look([
        search(""),
        search("zoe SORENSEN"),
        search("poe"),
        search("cafe\n"),
        search("absent"),
        view(folder.path(), "filtered.html", json!([])),
    ]);

    let supports = ["people", "labels", "parts"].map(|key| card(&by_name, "Supports")[key].clone());
    assert_eq!(json!(supports), json!([speakers.join(", "), "Board P7", ["Staves 5 min · Pia Poe"]]));
    assert_eq!((&monday["rooms"], &by_name["rooms"]), (&json!(["Hall", "A", "B"]), &json!(["Hall", "A", "B"])));
    assert_eq!(card(&monday, "Dinner")["marks"], json!(["until Tue 4 May"]));
    assert_eq!(card(&by_name, "Dinner")["marks"], json!(["from the day before"]));

    assert_eq!([&by_name, &by_part].map(pointed_at), [json!(["Supports"]), json!(["Supports"])]);
    assert_eq!((&second["position"], pointed_at(&second)), (&json!("2 of 2 matches"), json!(["CAFE again"])));
    assert_eq!(second["days"], json!(["Mon 3 May 1", "Tue 4 May 1"]));
    assert_eq!(["Supports", "CAFE again"].map(|title| card(&second, title)["isDim"] == true), [true, false]);
    assert_eq!(none["position"], "No matches");

    assert_mentions(&filtered["heading"], "Filtered: only Tue 4 May; only what matches “absent”");
    assert_eq!(filtered["notes"], json!(["Nothing matches this filter."]));
}

#[test]
fn fifteen_rooms_fit_a_laptop_a_phone_and_paper() {
    let title = |n| format!("Electroencephalographically long lightning talk {n}");
    let parallel = (1..=15).map(|n| {
        let talk = json!({"title": title(n), "minutes": n});
        json!({"title": format!("Track {n}"), "blocks": [{"start": "09:00", "room": format!("R{n}"), "entries": [talk]}]})
    });
    let closing = json!({"title": "Closing", "start": "2027-05-04T09:00", "room": "Hall"});
    let event =
        &lab().fixture("event", json!({"sessions": Value::from_iter(parallel), "entries": [closing]}))["event_id"];
    let folder = tempfile::tempdir().unwrap();
    Person::manager().inside(folder.path()).gets(&format!("check-timetable {event} --html page.html"));

    let pdf = folder.path().join("page.pdf");
    let view = |actions, more| with(&view(folder.path(), "page.html", actions), more);
    let [laptop, upright, sideways] = look([
        view(json!([]), json!({"pdf": pdf})),
        view(json!([{"click": "List"}, {"click": title(14)}]), json!({"size": [390, 700]})),
        view(json!([]), json!({"size": [700, 320]})),
    ]);

    let rooms: Vec<_> = cards(&laptop).filter(|card| card["block"].is_string()).map(|card| &card["room"]).collect();
    assert_eq!(json!(rooms), Value::from_iter((1..=15).map(|n| format!("R{n}"))));
    assert_eq!((pointed_at(&upright), &upright["listHeight"]), (json!([title(14)]), &json!(0)));
    assert!(sideways["gridHeight"].as_f64() > Some(200.0), "{}", sideways["gridHeight"]);

    let printed = indico_documents::read(std::fs::read(pdf).unwrap(), &PageSelection::default());
    let Ok(Document::Text(printed)) = printed else { panic!("{printed:?}") };
    let printed: String = printed.pages.iter().flat_map(|page| page.text.split_whitespace()).collect();
    for wanted in (1..=15).flat_map(|n| [format!("May·R{n}"), format!("talk{n}")]).chain(["Closing".to_owned()]) {
        assert!(printed.contains(&wanted), "no {wanted} in {printed}");
    }
}

#[test]
fn plenaries_chairs_and_overruns_have_their_words_and_a_narrowed_check_says_so() {
    let parts = [json!({"title": "Part", "minutes": 30})];
    let talk = json!({"title": "Long", "speakers": ["Ann Ames"], "subcontributions": parts});
    let sessions = json!([
        {"title": "Plenary", "blocks": [{"start": "09:00", "minutes": 70, "room": "Hall"}]},
        {"title": "Sensors", "blocks": [{"start": "10:00", "minutes": 60, "room": "B1", "conveners": ["Ann Ames"]}]},
        {"title": "Readout", "blocks": [{"start": "10:00", "minutes": 60, "room": "B2", "entries": [talk]}]},
    ]);
    let (event, folder) =
        (&lab().fixture("event", json!({"sessions": sessions}))["event_id"], tempfile::tempdir().unwrap());
    let kinds = "--kinds plenary_overlap --kinds chair_overlap --kinds overrun";
    Person::manager().inside(folder.path()).gets(&format!("check-timetable {event} {kinds} --html page.html"));

    let [page] = look([view(folder.path(), "page.html", json!([]))]);

    assert_mentions(&page["heading"], "Filtered: checked only for plenaries and breaks that overlap, chairs who");
    let words: Vec<_> = page["list"].as_object().unwrap().values().map(|rows| &rows[0][0]).collect();
    let expected = [
        "“Plenary” overlaps 2 other entries Mon 3 May 10:00–10:10",
        "Ann Ames chairs while speaking elsewhere Mon 3 May 10:00–10:20",
        "The subcontributions take 30 min, and the talk has 20 min Mon 3 May 10:00–10:20",
    ];
    assert_eq!(json!(words), json!(expected));
}
