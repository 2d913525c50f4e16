//! Spreadsheets as people save them, and the round trip.

use indico_agenda::sheet::{Reading, Table};
use indico_agenda::{Agenda, Item, ItemKind, Programme, Step, sheet as sheets};
use indico_model::Result;
use indico_model::people::StoredPerson;
use rust_xlsxwriter::{ExcelDateTime, Format, Workbook};

use crate::applying::morning;
use crate::{applied, conference, local, plan, sheet, titled};

/// An event on Saturday 27 March alone.
pub fn one_day() -> Programme {
    let mut programme = conference();
    programme.period.end = crate::instant("27T22:00");
    programme
}

pub fn columns(entries: &[&str]) -> Reading {
    Reading { columns: entries.iter().map(|entry| entry.to_string()).collect(), ..Reading::default() }
}

pub fn read_with(file: impl AsRef<[u8]>, reading: &Reading, event: &Programme) -> Result<Agenda> {
    Table::find(file.as_ref(), reading)?.agenda(event)
}

/// `27T09:00 20 Lenses @Aula [Optics] Ada|Example (Lab)` for each item. `~` marks a likely length, `-` no slot and `+`
/// the next one.
pub fn summary(agenda: &Agenda) -> Vec<String> {
    let line = |item: &Item| {
        let untimed = if item.from_sheet.needs_no_slot { "-" } else { "+" };
        let words = [
            Some(item.start.map_or(untimed.to_owned(), |start| start.0.strftime("%dT%H:%M").to_string())),
            item.duration_minutes.map(|length| length.get().to_string()),
            item.from_sheet.likely_length.map(|length| format!("~{}", length.get())),
            item.kind.filter(|kind| *kind != ItemKind::Contribution).map(|kind| format!("{kind:?}:")),
            item.title.as_deref().map(str::to_owned),
            item.room_name.as_ref().map(|room| format!("@{room}")),
            item.session.as_ref().map(|session| format!("[{session}]")),
        ];
        let people = item.persons.iter().flatten().map(|person| {
            let affiliation = person.affiliation.as_ref().map(|name| format!(" ({name})")).unwrap_or_default();
            let email = person.email.as_ref().map(|email| format!(" <{email}>")).unwrap_or_default();
            format!("{}|{}{affiliation}{email}", person.first_name.as_deref().unwrap_or_default(), person.last_name)
        });
        words.into_iter().flatten().chain(people).collect::<Vec<_>>().join(" ")
    };
    agenda.items.iter().map(line).collect()
}

pub fn skipped_rows(agenda: &Agenda) -> Vec<usize> {
    agenda.skipped.iter().map(|skipped| skipped.row).collect()
}

const CLEAN: &str = "date,start,duration,title,speakers,session\n\
    2027-03-27,09:00,20,Détecteurs à pixels,Zoé Müller,Optics\n\
    2027-03-27,09:20,40,\"Mirrors, curved\",Ada Example,Optics\n";

fn refusal(csv: &str) -> String {
    sheets::read(csv.as_bytes(), &conference()).unwrap_err().message
}

#[test]
fn separators_titles_empty_rows_and_encodings_give_the_same_agenda() {
    let messy = "sep=;\r\nProgramme, draft 3;;\r\n;;\r\n SESSION ;Talk title;Time;Speaker(s)\r\n\r\nSaturday 27 March;;;\r\n\
        Optics;Détecteurs à pixels;9.00 - 9.20;Müller, Zoé\r\n;;;\r\nOptics;Mirrors, curved;9h20-10h;Ada Example\r\n";
    let utf16 = format!("\u{feff}{}", messy.replace(';', "\t")).encode_utf16().flat_map(u16::to_le_bytes).collect();
    let windows_1252 = messy.chars().map(|letter| letter as u8).collect();
    for bytes in
        [messy.into(), format!("\u{feff}{CLEAN}").into_bytes(), CLEAN.replace('\n', "\r").into(), utf16, windows_1252]
    {
        assert_eq!(sheets::read(&bytes, &conference()).unwrap().items, sheet(CLEAN, &conference()).items);
    }
}

#[test]
fn real_date_and_time_cells_and_merged_cells_give_the_same_agenda() {
    let mut workbook = Workbook::new();
    workbook.add_worksheet().write(0, 0, "Notes for the organisers").unwrap();
    let tab = workbook.add_worksheet();
    let [date, time, length] = ["m/d/yy", "h:mm AM/PM", "[h]:mm"].map(|format| Format::new().set_num_format(format));
    tab.write_row(2, 1, ["Day", "Start", "Length", "Title", "Speaker", "Session"]).unwrap();
    tab.write_with_format(3, 1, ExcelDateTime::from_ymd(2027, 3, 27).unwrap(), &date).unwrap();
    tab.merge_range(3, 6, 4, 6, "Optics", &Format::new()).unwrap();
    let rows = [
        (3, 540.0, 20.0, ["Détecteurs à pixels", "Zoé Müller"]),
        (4, 559.999_999, 40.0, ["Mirrors, curved", "Ada Example"]),
    ];
    for (row, start, minutes, texts) in rows {
        tab.write_with_format(row, 2, start / 1440.0, &time).unwrap();
        tab.write_with_format(row, 3, minutes / 1440.0, &length).unwrap().write_row(row, 4, texts).unwrap();
    }
    tab.write(1_000_000, 16_000, "a stray note").unwrap();
    let agenda = sheets::read(&workbook.save_to_buffer().unwrap(), &conference()).unwrap();
    assert_eq!(agenda.items, sheet(CLEAN, &conference()).items);
    assert_eq!(agenda.notes, ["Ignored tabs: \"Sheet1\"."]);
    assert_eq!((agenda.skipped[0].row, agenda.skipped[0].title.as_deref()), (1_000_001, Some("a stray note")));
}

#[test]
fn an_ods_file_gives_the_same_agenda() {
    let agenda = sheets::read(include_bytes!("programme.ods"), &conference()).unwrap();
    assert_eq!(agenda.items, sheet(CLEAN, &conference()).items);
}

#[test]
fn a_merged_cell_in_an_ods_file_holds_for_all_its_rows() {
    let agenda = sheets::read(include_bytes!("merged.ods"), &conference()).unwrap();
    assert_eq!(agenda.items, sheet(CLEAN, &conference()).items);
}

#[test]
fn what_is_ignored_or_assumed_is_listed() {
    let agenda = sheet("title,Paid?,type\nOpening,yes,Keynote\nCoffee break,,", &conference());
    assert_eq!(agenda.items[1].kind, Some(ItemKind::Break));
    let notes = ["Ignored columns: \"Paid?\".", "Rows taken as breaks, by their titles: 3."];
    assert_eq!(agenda.notes, notes);
}

#[test]
fn every_faulty_cell_is_named_as_a_spreadsheet_shows_it() {
    let error = refusal(
        "Plan\n\ndate,start,end,title,speaker\n27 March,soon,,\"Two\nlines\"\n\n1 April,9:00,,B\n27 March,10:00,9:00,C\n,11:00,,,Ada Example",
    );
    let cited: Vec<_> = error.lines().take(4).map(|line| line.split(':').next().unwrap()).collect();
    assert_eq!(cited, ["Row 4, cell B4", "Row 6, cell A6", "Row 7, cell C7", "Row 8, cell D8"]);
}

#[test]
fn files_that_could_be_misread_are_refused_with_the_cause() {
    for (csv, cause) in [
        ("", "no header row"),
        ("title\n", "no items"),
        ("speaker,type\nAda Example,talk\nBo Test,talk", "no header row"),
        ("title,room\nA,#REF!", "cell B2: its formula failed"),
        ("title\nA\0B", "control character"),
        ("title,room\n\"Open,Aula\nNext,Aula", "Row 2: a quotation mark"),
        ("title,room\nOne, two,Aula", "Row 2 has more cells"),
        ("title,start,Start\nA,9:00,10:00", "two columns"),
        ("title,start\nA,9:00", "a date is needed"),
        ("title,date,start,end,duration\nA,27 March,9:00,9:30,20", "20 minutes is not"),
        ("PK\u{3}\u{4} cut short", "cannot be read as a spreadsheet"),
    ] {
        assert!(refusal(csv).contains(cause), "{csv:?}: {}", refusal(csv));
    }
}

#[test]
fn an_end_across_a_clock_change_gives_the_real_length() {
    let item = &sheet("title,date,start,end\nNight shift,28 March,01:00,04:00", &conference()).items[0];
    assert_eq!((item.start, item.duration_minutes.unwrap().get()), (Some(local("28T01:00")), 120));
}

#[test]
fn awkward_text_survives_the_round_trip_and_is_never_a_formula() {
    let mut programme = morning();
    let [lenses, mirrors] = ["Lenses", "Mirrors"].map(|title| titled(&programme, title));
    let person = |first: &str, last: &str, affiliation: &str| StoredPerson {
        first_name: first.into(),
        last_name: last.into(),
        affiliation: affiliation.into(),
        email: Some(String::new()),
        speaker: Some(true),
        ..StoredPerson::default()
    };
    programme[lenses].title = "=SUM(A1:A2)".into();
    programme[lenses].description = "- one\r\n- \"two\"".into();
    programme[lenses].people = vec![person("Ana", "Diaz Lopez, Jr.", "Lab; North"), person("", "R & D (team)", "")];
    programme[mirrors].title = "'+quoted".into();
    programme[mirrors].people = vec![person("Bo", "Test", ""), person("Cy", "Sample", "@Lab")];
    let csv = sheets::Spreadsheet::of_programme(&programme).to_csv().unwrap();
    let text = String::from_utf8_lossy(&csv);
    assert!(
        text.contains(",'=SUM(A1:A2),") && text.contains("(Lab; North)") && text.contains("Bo Test; Cy Sample,"),
        "{text}"
    );
    for bytes in [csv, sheets::Spreadsheet::of_programme(&programme).to_xlsx().unwrap()] {
        assert_eq!(plan(&programme, &sheets::read(&bytes, &programme).unwrap(), None).unwrap().0.steps, []);
    }
}

#[test]
fn a_new_name_beside_the_last_speakers_email_is_refused() {
    let programme = applied(&conference(), "title,speaker,email\nLenses,Ada Example,ada@example.org");
    let renamed = |name: &str| {
        plan(&programme, &sheet(&format!("title,speaker,email\nLenses,{name},ada@example.org"), &programme), None)
    };
    assert!(renamed("Bo Test").unwrap_err().message.starts_with("Row 2, cell B2: Test has the email of Ada Example"));
    assert_eq!(renamed("Ada Exemple").unwrap().0.steps.len(), 1);
}

#[test]
fn an_edited_export_changes_exactly_what_was_edited() {
    let programme = morning();
    let csv = String::from_utf8(sheets::Spreadsheet::of_programme(&programme).to_csv().unwrap()).unwrap();
    let csv = csv.replace("Lenses,,", "Lenses,Ada Example,").replace("10:00,30,break", "10:05,25,break");
    let (plan, _) = plan(&programme, &sheet(&csv, &programme), None).unwrap();
    let [lenses, coffee] = ["Lenses", "Coffee"].map(|title| titled(&programme, title));
    assert!(matches!(plan.steps[..], [Step::Edit(one), Step::Place { key, .. }] if one == lenses && key == coffee));
    assert_eq!(plan.details(lenses).fields(), ["persons"]);
}
