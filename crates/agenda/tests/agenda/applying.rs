//! How an agenda's items become a timetable.

use indico_agenda::{Activity, Agenda, Programme, SameTitle, Session, Status, Step};
use indico_model::ids::ContributionId;
use indico_model::time::SignedDuration;
use indico_model::{Code, EntryKind};
use serde_json::json;

use crate::cases::item;
use crate::unscheduled::with_items;
use crate::{applied, carry_out, conference, outline, plan, sheet, titled};

const MORNING: &str = "title,session,duration\nLenses,Optics,20\nMirrors,Optics,40\nCoffee,,30\nPrisms,Optics,20";

pub fn morning() -> Programme {
    applied(&conference(), MORNING)
}

fn refusal(programme: &Programme, csv: &str) -> String {
    plan(programme, &sheet(csv, programme), None).unwrap_err().to_string()
}

#[test]
fn items_follow_each_other_and_a_break_splits_a_session() {
    let wanted = [
        "27T09:00-10:00 [Optics]",
        "27T09:00-09:20 >Lenses",
        "27T09:20-10:00 >Mirrors",
        "27T10:00-10:30 Coffee",
        "27T10:30-10:50 [Optics]",
        "27T10:30-10:50 >Prisms",
    ];
    assert_eq!(outline(&morning()), wanted);
}

#[test]
fn parallel_sessions_each_follow_their_own_last_item() {
    let csv = "date,start,title,session,room,length\n28 March,9:00,A1,A,Aula,20\n,9:00,B1,B,Library,20\n\
        ,,A2,A,Aula,20\n,,B2,B,Library,20";
    let result = applied(&conference(), csv);
    assert_eq!(outline(&result)[4..], ["28T09:20-09:40 >A2", "28T09:20-09:40 >B2"]);
    assert_eq!(result[titled(&result, "B")].room.as_deref(), Some("Library"));
    assert_eq!(result[titled(&result, "B2")].room, None, "it inherits");
}

#[test]
fn a_given_block_keeps_its_length_and_its_contributions_start_with_it() {
    let items = json!([
        {"kind": "session_block", "title": "Morning", "session": "Optics", "duration_minutes": 120},
        {"title": "Lenses", "session": "Optics"},
        {"kind": "session_block", "title": "Noon", "session": "Optics"},
        {"title": "Prisms", "session": "Optics"},
    ]);
    let wanted =
        ["27T09:00-11:00 [Morning]", "27T09:00-09:20 >Lenses", "27T11:00-11:20 [Noon]", "27T11:00-11:20 >Prisms"];
    assert_eq!(outline(&with_items(&conference(), items)), wanted);
}

#[test]
fn posters_are_shown_together_for_their_sessions_default_length() {
    let mut programme = conference();
    programme.add_session(Session {
        is_poster: true,
        contribution_length: SignedDuration::from_mins(90),
        ..Session::new("Posters")
    });
    let result =
        with_items(&programme, json!([{"title": "P1", "session": "posters"}, {"title": "P2", "session": "Posters"}]));
    assert_eq!(outline(&result), ["27T09:00-10:30 [Posters]", "27T09:00-10:30 >P1", "27T09:00-10:30 >P2"]);
}

#[test]
fn an_accepted_abstract_is_scheduled_with_its_session_and_length_and_not_copied() {
    let mut programme = conference();
    let session = Some(programme.add_session(Session::new("Optics")));
    let contribution = Activity::new(EntryKind::Contribution, "Über lenses", SignedDuration::from_mins(35));
    programme.add(Activity { contribution_id: Some(ContributionId(7)), session, ..contribution });
    let wanted = ["27T09:00-09:35 [Optics]", "27T09:00-09:35 >Über lenses", "27T09:35-09:55 Next"];
    assert_eq!(outline(&with_items(&programme, json!([{"title": "uber  Lenses"}, {"title": "Next"}]))), wanted);
}

#[test]
fn a_title_alone_stops_the_call_until_same_title_decides() {
    let (programme, csv) = (morning(), "date,start,title\n27 March,11:00,Coffee");
    let error = refusal(&programme, csv);
    assert!(
        error.starts_with("[conflict] Row 2, cell C2: the event already has break \"Coffee\" (entry_id"),
        "{error}"
    );
    let coffees = |same_title| {
        let result = carry_out(&plan(&programme, &sheet(csv, &programme), Some(same_title)).unwrap().0);
        outline(&result).into_iter().filter(|line| line.ends_with("Coffee")).collect::<Vec<_>>()
    };
    assert_eq!(coffees(SameTitle::Update), ["27T11:00-11:30 Coffee"]);
    assert_eq!(coffees(SameTitle::Create), ["27T10:00-10:30 Coffee", "27T11:00-11:20 Coffee"]);
}

#[test]
fn an_item_with_an_id_changes_only_what_it_gives() {
    let programme = morning();
    let key = titled(&programme, "Mirrors");
    let agenda =
        Agenda::new(vec![item(json!({"title": "Curved mirrors", "contribution_id": programme[key].contribution_id}))]);
    let (plan, outcomes) = plan(&programme, &agenda.unwrap(), None).unwrap();
    assert_eq!((plan.steps.as_slice(), outcomes[0].status), ([Step::Edit(key)].as_slice(), Status::Updated));
    assert_eq!(plan.details(key).fields(), ["title"]);
}

#[test]
fn a_block_follows_when_all_its_contributions_go_to_another_day() {
    let programme = morning();
    let [one, two] = ["Lenses", "Mirrors"].map(|title| programme[titled(&programme, title)].contribution_id.unwrap());
    let result = applied(&programme, &format!("start,contribution id\n2027-03-28 09:00,{one}\n2027-03-28 09:20,{two}"));
    assert_eq!(outline(&result)[3..], ["28T09:00-10:00 [Optics]", "28T09:00-09:20 >Lenses", "28T09:20-10:00 >Mirrors"]);
}

#[test]
fn subcontributions_belong_to_the_contribution_before_them() {
    let result = applied(
        &conference(),
        "title,type,length\nReports,,20\nNorth,subcontribution,\nSouth,sub-contribution,\nNext,,20",
    );
    let subcontributions = &result[titled(&result, "Reports")].subcontributions;
    assert_eq!(
        subcontributions.iter().map(|subcontribution| subcontribution.title.as_str()).collect::<Vec<_>>(),
        ["North", "South"]
    );
    assert_eq!(outline(&result), ["27T09:00-09:20 Reports", "27T09:20-09:40 Next"]);
}

#[test]
fn a_subcontribution_is_renamed_by_its_id_and_added_by_its_talks() {
    let part = |title| json!({"title": title, "kind": "subcontribution"});
    let programme = with_items(&conference(), json!([{"title": "Reports"}, part("North"), part("South")]));
    let talk = &programme[titled(&programme, "Reports")];
    let rename = json!({"subcontribution_id": talk.subcontributions[0].id, "title": "East", "duration_minutes": 5});
    let add = json!({"contribution_id": talk.contribution_id, "kind": "subcontribution", "title": "North"});
    let (renaming, _) = plan(&programme, &Agenda::new(vec![item(rename.clone())]).unwrap(), None).unwrap();
    assert_eq!(
        json!(renaming.subcontribution_changes(titled(&programme, "Reports"), 0)),
        json!({"title": {"from": "North", "to": "East"}, "duration_minutes": {"from": 20, "to": 5}})
    );
    let result = with_items(&programme, json!([add, rename]));
    assert_eq!(result.parts().map(|(_, part)| &part.title).collect::<Vec<_>>(), ["East", "South", "North"]);
}

#[test]
fn a_session_is_known_however_its_words_are_joined() {
    let talks =
        |sessions: &[&str]| sessions.iter().map(|it| json!({"title": format!("In {it}"), "session": it})).collect();
    let programme = with_items(&conference(), talks(&["Solid state", "Part 1-1", "B"]));
    let result = with_items(&programme, talks(&["Solid-state", "Part 11", "B-", "R & D", "R and D"]));
    let sessions: Vec<_> = result.sessions().map(|(_, session)| &session.title).collect();
    assert_eq!(sessions, ["Solid state", "Part 1-1", "B", "Part 11", "B-", "R & D"]);
}

#[test]
fn a_new_session_of_talks_with_boards_is_for_posters_unless_each_has_its_own_time() {
    for (second_start, is_poster) in [("10:00", true), ("10:05", false)] {
        let poster = |board: &str, time| json!({"title": board, "board_number": board, "session": "Hall", "start": format!("2027-03-27T{time}")});
        let result = with_items(&conference(), json!([poster("1", "10:00"), poster("2", second_start)]));
        assert_eq!(result.is_poster(titled(&result, "1")), is_poster);
    }
}

#[test]
fn initials_keep_a_speaker_and_another_name_says_who_is_replaced() {
    let talk = |first, last| json!({"title": "Lenses", "persons": [{"first_name": first, "last_name": last}]});
    let programme = with_items(&conference(), json!([talk("Eun-ji", "Müller")]));
    for (first, last, steps) in
        [("E.", "Mueller", 0), ("E.-J.", "Muller", 0), ("Eva", "Müller", 1), ("F.", "Müller", 1)]
    {
        let (plan, _) = plan(&programme, &Agenda::new(vec![item(talk(first, last))]).unwrap(), None).unwrap();
        assert_eq!(plan.steps.len(), steps, "{first} {last}");
        assert!(plan.remarks[0].contains("Eun-ji Müller"), "{first} {last}");
    }
}

#[test]
fn every_faulty_item_is_named() {
    let items = [
        json!({"title": "Skipped hour", "start": "2027-03-28T02:30"}),
        json!({"title": "Nobody", "contribution_id": 999}),
        json!({"title": "Tea", "kind": "break", "persons": [{"last_name": "Abel"}]}),
    ];
    let error = plan(&morning(), &Agenda::new(items.map(item).into()).unwrap(), None).unwrap_err();
    let cited: Vec<_> = error.message.lines().map(|line| line.split(':').next().unwrap()).collect();
    assert_eq!(cited, ["items[0].start", "items[1].contribution_id", "items[2].persons"]);
}

#[test]
fn a_day_outside_the_event_is_refused_but_a_late_end_extends_it() {
    let at = |start| Agenda::new(vec![item(json!({"title": "Late", "start": start}))]).unwrap();
    assert_eq!(plan(&conference(), &at("2028-03-29T13:00"), None).unwrap_err().code, Code::InvalidInput);
    let (plan, _) = plan(&conference(), &at("2027-03-29T13:00"), None).unwrap();
    assert_eq!(
        plan.warnings(&plan.after).into_iter().map(|warning| warning.message).collect::<Vec<_>>(),
        ["The event is extended: it runs from 2027-03-27T09:00 to 2027-03-29T13:20."]
    );
}

#[test]
fn the_largest_agenda_is_planned_against_a_larger_timetable() {
    let part = |numbers: std::ops::Range<u32>| {
        let contribution = |n: u32| {
            let start = format!("2027-03-27T{:02}:{:02}", 9 + n % 50 / 6, n % 50 % 6 * 10);
            item(
                json!({"title": format!("T{n}"), "session": format!("S{}", n / 50), "start": start, "duration_minutes": 10}),
            )
        };
        Agenda::new(numbers.map(contribution).collect())
    };
    let mut programme = conference();
    for numbers in [0..2000, 2000..4000, 4000..5000] {
        programme = plan(&programme, &part(numbers).unwrap(), None).unwrap().0.after;
    }
    let (plan, _) = plan(&programme, &part(4000..6000).unwrap(), None).unwrap();
    assert_eq!(plan.batches().iter().map(Vec::len).max(), Some(1000));
    assert_eq!(plan.steps.len(), 20 + 20 + 1000);
    assert_eq!(plan.warnings(&plan.after), []);
    assert_eq!(part(0..2001).unwrap_err().code, Code::TooLarge);
}
