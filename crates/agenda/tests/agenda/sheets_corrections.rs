//! What a caller can say of single cells, rows and states, without editing the file.

use indico_agenda::sheet::Reading;

use crate::conference;
use crate::sheets::{columns, read_with, skipped_rows, summary};

fn cells(entries: &[&str]) -> Reading {
    Reading { cells: entries.iter().map(|entry| entry.to_string()).collect(), ..Reading::default() }
}

const FAULTY: &str = "Date,Time,Title,Speaker\n27 March,09:00-09:30,Lenses,ada@example.org\n\
    28 March,after lunch,Tour,,stray\n,16:00-16:30,Mirrors,12:Bo\n";

#[test]
fn cells_are_replaced_or_cleared_and_an_ignored_row_still_gives_its_day() {
    let refusal = read_with(FAULTY, &Reading::default(), &conference()).unwrap_err().message;
    assert!(["cell D2", "Row 3", "cell D4"].iter().all(|place| refusal.contains(place)), "{refusal}");
    let agenda = read_with(FAULTY, &cells(&["D2=Ada Example", "3=ignore", "d4="]), &conference()).unwrap();
    assert_eq!(summary(&agenda), ["27T09:00 30 Lenses Ada|Example", "28T16:00 30 Mirrors"]);
    assert_eq!(skipped_rows(&agenda), [3]);
}

#[test]
fn rows_below_an_ignored_one_whose_day_cannot_be_read_do_not_take_the_day_before() {
    let csv = "Date,Time,Title\n27 March,09:00-09:30,Lenses\nSundae,09:00-09:30,Tour\n,16:00-16:30,Mirrors\n";
    let refusal = read_with(csv, &cells(&["3=ignore"]), &conference()).unwrap_err().message;
    assert!(refusal.starts_with("Row 4, cell A4: a date is needed"), "{refusal}");
}

#[test]
fn a_correction_that_names_no_cell_is_refused() {
    for correction in
        ["D2", "=x", "2-=ignore", "D0=x", "D9=x", "2=x", "Monday!D2=x", "ÄÖ2=x", "D99999999999999999999999=x"]
    {
        let refusal = read_with(FAULTY, &cells(&[correction]), &conference()).unwrap_err().message;
        assert!(refusal.starts_with(&format!("cells: {correction:?}")), "{refusal}");
    }
}

#[test]
fn states_in_code_are_refused_until_the_rejections_are_named() {
    let csv = "Title,Status\nLenses,A\nMirrors,R\n";
    assert!(read_with(csv, &Reading::default(), &conference()).unwrap_err().message.contains("R=rejected"));
    assert_eq!(skipped_rows(&read_with(csv, &columns(&["r=rejected"]), &conference()).unwrap()), [3]);
    let answers = "Title,\"Status\nyes or no\"\nLenses,YES\nMirrors,No\n";
    assert_eq!(skipped_rows(&read_with(answers, &Reading::default(), &conference()).unwrap()), [3]);
}

#[test]
fn many_blank_titles_are_one_fault_and_are_filled_or_skipped_at_once() {
    let csv = (0..30).fold("Title,Speaker".to_owned(), |csv, number| format!("{csv}\n,Sam No{number}"));
    let refusal = read_with(&csv, &Reading::default(), &conference()).unwrap_err().message;
    assert!(refusal.matches("A=TBA").count() == 3 && refusal.contains("A30, A31."), "{refusal}");
    let agenda = read_with(&csv, &cells(&["A=TBA", "3-99=ignore"]), &conference()).unwrap();
    assert_eq!((summary(&agenda), agenda.skipped.len()), (vec!["- TBA Sam|No0".to_owned()], 29));
}

#[test]
fn talks_with_lengths_can_be_left_without_slots_and_a_cancelled_type_is_skipped() {
    let agenda =
        read_with("Title,Talk length,Type\nLenses,30,\nMirrors,30,Canceled", &columns(&["TBD=start"]), &conference())
            .unwrap();
    assert_eq!((summary(&agenda), skipped_rows(&agenda)), (vec!["- 30 Lenses".to_owned()], vec![3]));
}
