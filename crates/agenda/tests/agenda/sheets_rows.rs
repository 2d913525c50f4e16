//! Rows that say less than an item, or that are no item.

use crate::sheets::{columns, one_day, read_with, skipped_rows, summary};
use crate::{applied, conference, outline, sheet};

fn read(csv: &str) -> Vec<String> {
    summary(&sheet(csv, &one_day()))
}

fn refusal(csv: &str) -> String {
    read_with(csv, &columns(&[]), &one_day()).unwrap_err().message
}

#[test]
fn a_row_without_a_length_lasts_until_the_next_start_in_its_room() {
    let csv = "Start,Title,Room,State\n09:00,A,Aula\n09:00,B,Hall\n09:10,C,Aula\n09:40,D,Aula,Withdrawn\n10:00,Lunch,Foyer\n11:30,E,Hall";
    let wanted = [
        "27T09:00 ~10 A @Aula",
        "27T09:00 ~60 B @Hall",
        "27T09:10 ~30 C @Aula",
        "27T10:00 ~90 Break: Lunch @Foyer",
        "27T11:30 E @Hall",
    ];
    assert_eq!(read(csv), wanted);
}

#[test]
fn rows_without_times_are_unscheduled_only_in_a_conference() {
    let (csv, mut meeting) = ("Title,Duration\nMonitoring,\nMirrors,20", one_day());
    meeting.is_conference = false;
    assert_eq!(read(csv), ["- Monitoring", "+ 20 Mirrors"]);
    assert_eq!(summary(&sheet(csv, &meeting)), ["+ Monitoring", "+ 20 Mirrors"]);
    assert_eq!(read("Start,Title,Duration\nTBD,Lenses,20"), ["- 20 Lenses"]);
}

#[test]
fn what_is_called_off_creates_nothing_and_nor_do_its_parts() {
    let csv =
        "Title,Type,Status\nLenses,talk,accepted\nMirrors,talk,Rejected\nPart,subcontribution,\nPrisms,,not accepted";
    let agenda = sheet(csv, &one_day());
    assert_eq!((summary(&agenda), skipped_rows(&agenda)), (vec!["- Lenses".to_owned()], vec![3, 4, 5]));
}

#[test]
fn a_row_for_each_speaker_is_one_talk_but_a_shared_title_alone_is_not() {
    let csv = "Start,Duration,Title,Speaker\n09:00,30,Lenses,Ada Example\n09:00,30,Lenses,Bo Test\n\
        10:00,30,TBA,Ada Example\n10:00,30,TBA,Bo Test\n,20,Invited,Ada Example\n,20,Invited,Bo Test";
    assert_eq!((read(csv).len(), &*read(csv)[0]), (5, "27T09:00 30 Lenses Ada|Example Bo|Test"));
}

#[test]
fn a_heading_is_a_block_that_holds_the_talks_below() {
    let wanted =
        ["27T10:00-10:40 [Session 1]", "27T10:00-10:20 >Lenses", "27T10:20-10:40 >Mirrors", "27T10:40-11:00 Break"];
    for [heading, first, second] in [
        ["10:00-10:40,", ",", ","],
        ["10:00,", ",", ","],
        ["10:00-10:40,", ",20", ",20"],
        ["10:00-10:40,", "10:00,", "10:20,"],
        ["10:00,", "10:00,", "10:20,"],
        [",", "10:00,", "10:20,"],
    ] {
        let csv = format!(
            "Time,Length,Title,Authors\n{heading},Session 1,\n{first},Lenses,Ada Example\n{second},Mirrors,Bo Test\n10:40-11:00,,Break,"
        );
        assert_eq!(outline(&applied(&one_day(), &csv)), wanted, "{csv}");
        assert_eq!(sheet(&csv, &one_day()).items[1].from_sheet.assumed, ["session"]);
    }
}

#[test]
fn other_rows_are_no_headings() {
    let header = "Time,Length,Title,Speaker\n";
    let after = read(&format!("{header}09:00,30,Registration,\n,20,Lenses,Ada Example\n09:50,10,Closing,"));
    assert_eq!(after[..2], ["27T09:00 30 Registration", "+ 20 Lenses Ada|Example"]);
    let open = read(&format!("{header}09:00,30,Registration,\n,,Lenses,Ada Example\n12:00,10,Closing,"));
    assert_eq!(open[..2], ["27T09:00 30 Registration", "- Lenses Ada|Example"]);
    assert_eq!(read("Title,Speaker\nTrack finding,\nLenses,Ada Example"), ["- Track finding", "- Lenses Ada|Example"]);
}

#[test]
fn remarks_and_empty_slots_are_listed() {
    let agenda = sheet("Time,Topic,Length\n08:30,Arrival,30\n,(with help desk),\n09:00,,\n,,480", &one_day());
    assert_eq!((summary(&agenda), skipped_rows(&agenda)), (vec!["27T08:30 30 Arrival".to_owned()], vec![3, 4, 5]));
    assert!(refusal("Time,Title,Label\n09:00,A,\n10:00,,Posters").contains("cell B3: a title is needed"));
}

#[test]
fn a_missing_title_is_taken_from_the_type_or_session() {
    let agenda = sheet(
        "Time,Type,Title\n09:00-09:30,Keynote,Lenses\n09:30-10:00,Coffee break,\n10:00-11:00,Poster session,",
        &one_day(),
    );
    assert_eq!(
        summary(&agenda),
        ["27T09:00 30 Lenses", "27T09:30 30 Break: Coffee break", "27T10:00 60 Poster session"]
    );
    assert_eq!((agenda.items[0].r#type.as_deref(), &agenda.items[2].r#type), (Some("Keynote"), &None));
    assert_eq!(read("Time,Session\n09:00-09:30,Registration"), ["27T09:00 30 Registration"]);
    assert!(refusal("Time,Session,Was\n09:00-09:30,Optics,Lenses").contains("no header row with a Title"));
}

#[test]
fn days_are_numbers_or_headings() {
    let days = |csv: &str| summary(&sheet(csv, &conference()));
    for csv in [
        "Day,Time,Title\n1,09:00,A\n2,09:00,B",
        "Day,Time,Title\n27,09:00,A\n28,09:00,B",
        "Time,Title\n,Day 1: Tutorials\n09:00,A\n\"Day 2 (Sunday, 28 March)\"\n09:00,B",
    ] {
        assert_eq!(days(csv), ["27T09:00 A", "28T09:00 B"], "{csv}");
    }
    assert!(
        refusal("Time,Title\n09:00,A\n,Sunday 28 March\n09:00,B")
            .starts_with("Row 3: \"Sunday 28 March\" is not a day")
    );
    let told = read_with("Time,Title\n09:00,A", &columns(&["28 March=date"]), &conference());
    assert_eq!(summary(&told.unwrap()), ["28T09:00 A"]);
}

#[test]
fn an_offset_states_an_instant_and_a_foreign_zone_is_refused() {
    for cells in [
        "Start,Title\n2027-03-27T14:00:00Z",
        "Start (UTC),Title\n14:00",
        "Start,Title\n9:00 am GMT-5",
        "Start,Title\n15:00 CET",
    ] {
        assert_eq!(read(&format!("{cells},A")), ["27T15:00 A"], "{cells}");
    }
    assert!(refusal("Time (EST),Title\n14:00,A").contains("the time is in EST"));
}

#[test]
fn a_sheet_with_no_hour_past_twelve_has_afternoons() {
    let agenda = sheet("Time,Title\n11:30-1:00,A\n1:00-2:15,B\n02:15-03:00,C", &one_day());
    assert_eq!(summary(&agenda), ["27T11:30 90 A", "27T13:00 75 B", "27T14:15 45 C"]);
    assert_eq!(agenda.items[1].from_sheet.assumed, ["start"]);
    assert!(refusal("Time,Title\n5:00,A\n7:00,B").contains("morning or evening"));
    assert!(refusal("Time,Title\n13:00,A\n2:30,B").contains("at night or in the afternoon"));
    assert!(refusal("Time,Title\n1,A\n2,B").contains("at night or in the afternoon"));
}

#[test]
fn a_time_beside_a_date_is_never_passed_over() {
    assert_eq!(read("Date,Title\n27 March - 3pm,A\n27 March (tutorials),B"), ["27T15:00 A", "- B"]);
    assert_eq!(read("When,Title\n2027-03-27,A"), ["- A"]);
    assert!(refusal("Date,Title\n27 March (3pm sharp),A").contains("is not a date"));
}

#[test]
fn a_sessions_time_is_not_taken_for_its_talks_own() {
    let csv = "Start,Room,Title,At\n09:00,Aula,A,09:00\n09:00,Aula,B,09:30";
    assert!(refusal(csv).contains("\"Start=start\" or \"At=start\""));
    let agenda = read_with(csv, &columns(&["At=start"]), &one_day()).unwrap();
    assert_eq!(summary(&agenda), ["27T09:00 ~30 A @Aula", "27T09:30 B @Aula"]);
}

#[test]
fn small_lengths_need_their_unit() {
    let csv = "Title,Duration\nA,2\nB,1\nC,2";
    assert!(refusal(csv).contains("[\"Duration=hours\"] or [\"Duration=minutes\"]"));
    for (told, first) in [("Duration=hours", "+ 120 A"), ("B=duration_minutes", "+ 2 A")] {
        assert_eq!(summary(&read_with(csv, &columns(&[told]), &one_day()).unwrap())[0], first);
    }
}

#[test]
fn text_is_composed_and_no_abstract_is_lost() {
    let agenda =
        sheet("Title,Abstract,Description\nCafe\u{301} optics,,Long\nB,Short,Long\nC,Same,Same and more", &one_day());
    assert_eq!(agenda.items[0].title.as_deref(), Some("Café optics"));
    let texts: Vec<_> = agenda.items.iter().map(|item| item.description.as_deref().unwrap()).collect();
    assert_eq!(texts, ["Long", "Short\n\nLong", "Same and more"]);
}
