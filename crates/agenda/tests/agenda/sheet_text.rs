//! A whole spreadsheet as text.

use indico_agenda::sheet::SheetText;
use rust_xlsxwriter::{ExcelDateTime, Format, Workbook};

#[test]
fn a_workbook_shows_its_tabs_cells_merges_times_and_line_breaks() {
    let mut workbook = Workbook::new();
    let tab = workbook.add_worksheet().set_name("Day 1").unwrap();
    let shown_as = |format| Format::new().set_num_format(format);
    tab.write_with_format(0, 0, ExcelDateTime::from_ymd(2036, 5, 6).unwrap(), &shown_as("m/d/yy")).unwrap();
    tab.write_with_format(2, 0, ExcelDateTime::from_hms(14, 30, 0).unwrap(), &shown_as("h:mm AM/PM")).unwrap();
    tab.merge_range(2, 1, 3, 3, "Peat\nAnn\tAmes", &Format::new()).unwrap();
    tab.write(2, 27, 1.5).unwrap();
    workbook.add_worksheet().set_name("Old").unwrap().set_hidden(true).write(0, 0, "Gone").unwrap();
    workbook.add_worksheet().set_name("Empty").unwrap();
    let text = SheetText::of_workbook(&workbook.save_to_buffer().unwrap()).unwrap();
    assert_eq!(text.tabs, ["Tab: Day 1\nA1=2036-05-06\nA3=14:30:00\tB3:D4=Peat⏎Ann Ames\tAB3=1.5", "Tab: Empty"]);
    assert_eq!(text.hidden_tabs, ["Old"]);
}

#[test]
fn a_csv_is_split_at_the_separator_that_its_rows_share() {
    let tabs = |text: &str| SheetText::of_separated(text.as_bytes()).map(|it| it.tabs.concat());
    assert_eq!(tabs("Was;Wer\n\nA, b, c, d;\"E\nF\"\n").unwrap(), "A1=Was\tB1=Wer\nA3=A, b, c, d\tB3=E⏎F");
    assert_eq!(tabs("a\t\tc").unwrap(), "A1=a\tC1=c");
    assert_eq!(tabs("a,b\nc,\"d\ne,f"), None);
}
