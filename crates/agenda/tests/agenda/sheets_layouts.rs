//! Sheets that need a word from the caller: their columns, layout, tabs or encoding.

use indico_agenda::sheet::{Layout, Reading};
use indico_model::Cause;
use rust_xlsxwriter::{Format, Workbook};

use crate::sheets::{columns, one_day, read_with, summary};
use crate::{conference, plan};

fn grid() -> Reading {
    Reading { layout: Some(Layout::Grid), ..Reading::default() }
}

#[test]
fn an_unclear_sheet_is_refused_with_its_first_rows() {
    let csv = format!("Kdy,Co\n{}", format!("09:00,{}\n", "x".repeat(500)).repeat(100));
    let error = read_with(csv, &columns(&[]), &one_day()).unwrap_err();
    assert!(error.message.contains("Row 1: A \"Kdy\" B \"Co\"\nRow 2: A \"09:00\"") && error.message.len() < 600);
    assert_eq!(error.causes, [Cause::SheetUnclear]);
    let error = read_with("Kdy,Title\n09:00,Lenses", &columns(&[]), &one_day()).unwrap_err();
    assert!(error.message.contains("\"Kdy=start\""), "{error}");
}

#[test]
fn columns_are_named_by_header_or_letter_with_or_without_a_header() {
    let row = "09:00;20;Talk;Lenses;Ada Example;Aula";
    let by_letter = ["A=start", "B=Duration", "C=ignore", "D=title", "E=Speakers", "F=room"];
    let by_header = ["kdy=start", "Délka=duration_minutes", "Title=ignore", "Co=title", "Kdo=persons", "Kde=room_name"];
    for (header, told) in
        [("Kdy;Délka;Title;Co;Kdo;Kde\n", by_header), ("Kdy;Délka;Druh;Co;Kdo;Kde\n", by_letter), ("", by_letter)]
    {
        let agenda = read_with(format!("{header}{row}"), &columns(&told), &one_day()).unwrap();
        assert_eq!(summary(&agenda), ["27T09:00 20 Lenses @Aula Ada|Example"], "{header}");
    }
}

#[test]
fn several_columns_can_hold_titles_or_speakers() {
    let told = columns(&["Title=title", "Label=title", "One=speakers", "Two=speakers"]);
    let agenda = read_with("Title,Label,One,Two\nLenses,T1,Ada Example,Bo Test\n,Posters,,Bo Test", &told, &one_day());
    assert_eq!(summary(&agenda.unwrap()), ["- Lenses Ada|Example Bo|Test", "- Posters Bo|Test"]);
}

#[test]
fn a_faulty_entry_of_columns_is_told_its_choices() {
    for (told, cause) in [
        (&["Title"][..], "is not of the form"),
        (&["Title=heading"], "The roles are title, date"),
        (&["Was=title"], "no column is called \"Was\""),
        (&["Z=room"], "column Z is empty"),
        (&["Note=room"], "both B and C"),
        (&["B=room", "C=room"], "cannot have the same role"),
    ] {
        let error = read_with("Title,Note,Note\nA,B,C", &columns(told), &one_day()).unwrap_err();
        assert!(error.message.contains(cause), "{told:?}: {error}");
    }
}

#[test]
fn a_grid_has_rooms_or_days_across() {
    let rooms = "Time,Aula,Hall\n09:00-09:30,Lenses,Lasers\n09:30-10:00,,Masers";
    assert_eq!(read_with(rooms, &columns(&[]), &one_day()).unwrap_err().causes, [Cause::SheetUnclear]);
    let wanted = ["27T09:00 30 Lenses @Aula", "27T09:00 30 Lasers @Hall", "27T09:30 30 Masers @Hall"];
    assert_eq!(summary(&read_with(rooms, &grid(), &one_day()).unwrap()), wanted);
    let days = "Our workshop\n,Saturday,Sunday\n09:00,Lenses,Lasers\n09:45,,Lunch\n11:00,,";
    let wanted = ["27T09:00 ~45 Lenses", "28T09:00 ~45 Lasers", "28T09:45 ~75 Break: Lunch"];
    assert_eq!(summary(&read_with(days, &grid(), &conference()).unwrap()), wanted);
}

#[test]
fn a_grids_merged_cells_give_lengths_and_plenaries() {
    let (mut workbook, plain) = (Workbook::new(), Format::new());
    let tab = workbook.add_worksheet();
    tab.merge_range(0, 1, 0, 2, "27 March", &plain).unwrap().merge_range(0, 3, 0, 4, "28 March", &plain).unwrap();
    tab.write_row(1, 0, ["Time", "Aula", "Hall", "Aula", "Hall"]).unwrap();
    tab.write_column(2, 0, ["09:00-09:30", "09:30-10:00", "10:00-10:30"]).unwrap();
    tab.merge_range(2, 2, 3, 2, "Tutorial", &plain).unwrap().merge_range(2, 3, 2, 4, "Keynote", &plain).unwrap();
    tab.merge_range(4, 1, 4, 4, "Coffee", &plain).unwrap();
    let agenda = read_with(workbook.save_to_buffer().unwrap(), &grid(), &conference()).unwrap();
    let wanted =
        ["27T09:00 60 Tutorial @Hall", "27T10:00 30 Break: Coffee", "28T09:00 30 Keynote", "28T10:00 30 Break: Coffee"];
    assert_eq!(summary(&agenda), wanted);
}

#[test]
fn a_grids_faults_cite_their_own_cell() {
    let error = read_with("Time,Aula,Hall\n09:00,Lenses,#REF!\n,,Masers", &grid(), &one_day()).unwrap_err().message;
    assert!(
        error.contains("Row 2, cell C2: its formula") && error.contains("Row 3, cell C3: its row has no time"),
        "{error}"
    );
}

fn tabs(names: [&str; 2], second_row: [&str; 3]) -> Vec<u8> {
    let mut workbook = Workbook::new();
    for (name, row) in names.into_iter().zip([["09:00", "Lenses", "talk"], second_row]) {
        let tab = workbook.add_worksheet().set_name(name).unwrap();
        tab.write_row(0, 0, ["Start", "Title", "Type"]).unwrap().write_row(1, 0, row).unwrap();
    }
    workbook.save_to_buffer().unwrap()
}

#[test]
fn tabs_named_after_days_are_all_read_and_others_when_named() {
    let mirrors = ["10:00", "Mirrors", ""];
    let agenda = read_with(tabs(["Sat", "Day 2"], mirrors), &columns(&[]), &conference()).unwrap();
    assert_eq!(summary(&agenda), ["27T09:00 Lenses", "28T10:00 Mirrors"]);
    let drafts = tabs(["Old", "New"], mirrors);
    assert_eq!(read_with(&drafts, &columns(&[]), &one_day()).unwrap_err().causes, [Cause::SeveralTabs]);
    let named = |name: &str| read_with(&drafts, &Reading { tabs: vec![name.into()], ..Reading::default() }, &one_day());
    assert_eq!(summary(&named("new").unwrap()), ["27T10:00 Mirrors"]);
    assert!(named("Newest").unwrap_err().message.contains("There are: \"Old\", \"New\""));
}

#[test]
fn a_fault_that_the_planner_finds_names_its_tab() {
    let file = tabs(["Sat", "Sun"], ["10:00", "Part", "subcontribution"]);
    let error = plan(&conference(), &read_with(file, &columns(&[]), &conference()).unwrap(), None).unwrap_err();
    assert!(error.message.starts_with("Tab \"Sun\": Row 2, cell A2"), "{error}");
}

#[test]
fn a_guessed_encoding_is_named_and_can_be_overridden() {
    let file = b"Title\rM\x9fller matrices";
    let read = |label: Option<&str>| {
        read_with(file, &Reading { encoding: label.map(str::to_owned), ..Reading::default() }, &one_day())
    };
    assert!(read(None).unwrap().notes[0].contains("encoding was guessed to be"));
    let agenda = read(Some("mac-roman")).unwrap();
    assert_eq!((summary(&agenda), agenda.notes), (vec!["- Müller matrices".to_owned()], vec![]));
    assert!(read(Some("utf-8")).unwrap_err().message.contains("not in UTF-8"));
    assert!(read(Some("martian")).unwrap_err().message.contains("macintosh"));
}
