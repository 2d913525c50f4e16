//! Spreadsheets that would take too much.

use std::io::{Cursor, Write};

use tempfile::TempDir;
use zip::write::SimpleFileOptions;

use crate::support::*;

fn zipped(parts: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in parts {
        archive.start_file(*name, SimpleFileOptions::default()).unwrap();
        archive.write_all(content.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn ods_cell(attributes: &str, text: &str) -> String {
    format!(r#"<table:table-cell office:value-type="string" {attributes}><text:p>{text}</text:p></table:table-cell>"#)
}

/// An agenda of one talk, then `rest`.
fn ods(rest: &str) -> Vec<u8> {
    let row =
        |cells: [&str; 3]| format!("<table:table-row>{}</table:table-row>", cells.map(|it| ods_cell("", it)).concat());
    let comment = "<office:annotation><text:p>Ask Ada</text:p></office:annotation>";
    let agenda = row(["Start", "Duration", "Title"])
        + &row(["10:00", "20", &format!("Q&amp;A<text:s/>on{comment} <text:span>muons</text:span>")]);
    let content = format!(
        r#"<office:document-content><office:automatic-styles><style:style style:name="hidden">
        <style:table-properties table:display="false"/></style:style></office:automatic-styles><office:body>
        <office:spreadsheet><table:table table:name="Old" table:style-name="hidden">{agenda}</table:table>
        <table:table table:name="Agenda">{agenda}{rest}</table:table></office:spreadsheet></office:body>
        </office:document-content>"#
    );
    zipped(&[("mimetype", "application/vnd.oasis.opendocument.spreadsheet"), ("content.xml", &content)])
}

/// `strings` and `rows` are the markup of its shared strings and of its one tab.
fn xlsx(strings: &str, rows: &str) -> Vec<u8> {
    let kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let link = |kind, to| {
        format!(r#"<Relationships><Relationship Id="a" Type="{kinds}/{kind}" Target="{to}"/></Relationships>"#)
    };
    let book = r#"<sheets><sheet name="Agenda" sheetId="1" r:id="a"/></sheets>"#;
    zipped(&[
        ("_rels/.rels", &link("officeDocument", "xl/workbook.xml")),
        ("xl/workbook.xml", &format!(r#"<workbook xmlns:r="{kinds}">{book}</workbook>"#)),
        ("xl/_rels/workbook.xml.rels", &link("worksheet", "worksheets/sheet1.xml")),
        ("xl/sharedStrings.xml", &format!("<sst>{strings}</sst>")),
        ("xl/worksheets/sheet1.xml", &format!("<worksheet><sheetData>{rows}</sheetData></worksheet>")),
    ])
}

/// The manager, and the arguments that apply a sheet of these bytes to a new event.
fn sheets() -> (Agent, impl Fn(Vec<u8>) -> Value) {
    let (folder, event) = (TempDir::new().unwrap(), lab().fixture("event", json!({})));
    let path = folder.path().to_str().unwrap();
    let agent = Agent::with(&[("INDICO_TOKEN", lab().token("manager")), ("INDICO_UPLOAD_DIR", path)]);
    (agent, move |bytes| {
        std::fs::write(folder.path().join("sheet"), bytes).unwrap();
        json!({"event_id": event["event_id"], "file_path": "sheet"})
    })
}

#[test]
fn a_sheet_with_a_stray_cell_in_its_far_corner_is_read() {
    let (mut agent, file) = sheets();
    let arguments = file(ods(&format!(
        r#"<table:table-row table:number-rows-repeated="1048570"><table:table-cell/></table:table-row>
        <table:table-row><table:table-cell table:number-columns-repeated="1000"/>{}</table:table-row>"#,
        ods_cell("", "oops")
    )));
    assert_mentions(&agent.ok("apply_agenda", arguments.clone())["warnings"], "1048573");
    let titles = format!("select title from events.contributions where event_id = {}", arguments["event_id"]);
    assert_eq!(stored(&titles), "Q&A on muons");
}

#[test]
fn a_small_sheet_that_unpacks_to_gigabytes_is_refused() {
    let (mut agent, file) = sheets();
    let long = "x".repeat(32_000);
    let repeated = |times: u32, cell: String| {
        format!(r#"<table:table-row table:number-rows-repeated="{times}">{cell}</table:table-row>"#)
    };
    let merged = repeated(1, ods_cell(r#"table:number-rows-spanned="9000""#, &long))
        + &repeated(8000, format!("<table:covered-table-cell/>{}", ods_cell("", "20")));
    let one_string = xlsx(&format!("<si><t>{long}</t></si>"), &r#"<row><c t="s"><v>0</v></c></row>"#.repeat(70_000));
    // Packing a gigabyte would take long, so the archive's directory only says that it has.
    let mut huge = xlsx("", "");
    let entry = huge.windows(4).rposition(|bytes| bytes == b"PK\x01\x02").unwrap();
    huge[entry + 24..entry + 28].copy_from_slice(&(1_u32 << 30).to_le_bytes());
    for (bytes, words) in [
        (huge, "256 MiB"),
        (one_string, "24 MiB"),
        (ods(&repeated(1_000_000, ods_cell("", &long))), "24 MiB"),
        (ods(&merged), "24 MiB"),
        (ods(&repeated(1_000_000, ods_cell(r#"table:number-columns-repeated="16000""#, "x"))), "500000"),
        (ods(&repeated(20_000, ods_cell("", "x"))), "10000 "),
    ] {
        assert!(bytes.len() < 50_000);
        agent.refuses("apply_agenda", file(bytes), "too_large", words);
    }
    let cut_short = [("mimetype", "application/vnd.oasis.opendocument.spreadsheet"), ("content.xml", "<office:body>")];
    agent.refusal("apply_agenda", file(zipped(&cut_short)), "invalid_input");
}
