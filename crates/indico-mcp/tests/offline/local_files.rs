//! Reading a file of the upload folder, which asks Indico nothing.

use tempfile::TempDir;

use crate::NO_INDICO;
use crate::common::*;

/// A read-only agent, and the folder around its upload folder.
fn agent_with(files: &[(&str, &[u8])]) -> (Agent, TempDir) {
    let outer = TempDir::new().unwrap();
    let folder = outer.path().join("uploads");
    std::fs::create_dir(&folder).unwrap();
    files.iter().for_each(|(name, content)| std::fs::write(folder.join(name), content).unwrap());
    (Agent::at(NO_INDICO, &[("INDICO_UPLOAD_DIR", folder.to_str().unwrap()), ("INDICO_READ_ONLY", "1")]), outer)
}

#[test]
fn a_csv_is_shown_by_cell_unless_it_makes_no_table() {
    let (mut agent, _folder) = agent_with(&[("a.CSV", b"Was;Wer"), ("b.csv", b"a,\"b"), ("c.txt", b"a,b")]);
    for (name, kind, text) in
        [("a.CSV", "spreadsheet", "A1=Was\tB1=Wer"), ("b.csv", "document", "a,\"b"), ("c.txt", "document", "a,b")]
    {
        let read = agent.ok("read_material", json!({"file_path": name}));
        assert_eq!((&read["kind"], &read["pages"][0]["text"]), (&json!(kind), &json!(text)));
    }
}

#[test]
fn a_long_sheet_comes_whole_over_several_results() {
    let rows: String = (1..=3000).map(|row| format!("Talk {row},Room {row}\n")).collect();
    let (mut agent, _folder) = agent_with(&[("long.csv", rows.as_bytes())]);
    let pages = agent.all("read_material", json!({"file_path": "long.csv"}), "pages");
    let text: String = pages.as_array().unwrap().iter().map(|page| page["text"].as_str().unwrap()).collect();
    assert_eq!((text.lines().count(), text.lines().last()), (3000, Some("A3000=Talk 3000\tB3000=Room 3000")));
}

#[test]
fn a_workbook_is_told_by_its_content_and_searched_by_tab() {
    let workbook = std::fs::read(lab::repository().join("crates/agenda/tests/agenda/merged.ods")).unwrap();
    let (mut agent, _folder) = agent_with(&[("plan.csv", &workbook)]);
    let mut read = |query| agent.ok("read_material", json!({"file_path": "plan.csv", "query": query}));
    assert_mentions(&read("title")["pages"][0]["text"], "Tab: ");
    assert_eq!(read("nowhere")["pages"], json!([]));
}

#[test]
fn only_the_upload_folder_is_open() {
    let (mut agent, outer) = agent_with(&[("a.txt", b"Peat")]);
    std::fs::write(outer.path().join("outside.txt"), "Private").unwrap();
    agent.fails("read_material", json!({"file_path": "../outside.txt"}), "forbidden");
    agent.fails("read_material", json!({"file_path": "b.txt"}), "not_found");
    agent.fails("read_material", json!({"file_path": "a.txt", "save": true}), "invalid_input");
    let path = json!({"file_path": outer.path().join("outside.txt")});
    assert_mentions(Agent::at(NO_INDICO, &[]).fails("read_material", path, "disabled"), "INDICO_UPLOAD_DIR");
}
