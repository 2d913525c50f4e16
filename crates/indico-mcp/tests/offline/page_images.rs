//! Looking at the pages of local files.

use tempfile::TempDir;

use crate::NO_INDICO;
use crate::common::*;

/// Samples under new names.
fn folder_with(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    files.iter().for_each(|(name, source)| _ = std::fs::copy(sample(source), folder.path().join(name)).unwrap());
    folder
}

fn agent_in(folder: &TempDir) -> Agent {
    let folder = folder.path().to_str().unwrap();
    Agent::at(NO_INDICO, &[("INDICO_UPLOAD_DIR", folder), ("INDICO_DOWNLOAD_DIR", folder)])
}

/// Flat pages that all have this content, and a chain of forms `/A` of which each draws the next twice.
fn write_pdf(folder: &TempDir, page_count: usize, content: &str) {
    let stream = |id: usize, entries: &str, content: &str| {
        format!("{id} 0 obj <<{entries}/Length {}>> stream\n{content}\nendstream endobj\n", content.len())
    };
    let form = |next: usize| format!("/Resources<</XObject<</A {next} 0 R>>>>");
    let forms = (100..140).map(|id| stream(id, &format!("/Subtype/Form/BBox[0 0 9 9]{}", form(id + 1)), "/A Do /A Do"));
    let ids = 4..4 + page_count;
    let pages = ids.clone().map(|id| format!("{id} 0 obj <</Type/Page/Parent 2 0 R/Contents 3 0 R>> endobj\n"));
    let kids: String = ids.map(|id| format!("{id} 0 R ")).collect();
    let pdf = format!(
        "%PDF-1.4\n1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj\n\
         2 0 obj <</Type/Pages/Kids[{kids}]/MediaBox[0 0 400 10]{}>> endobj\n{}{}trailer <</Root 1 0 R>>",
        form(100),
        stream(3, "", content),
        String::from_iter(pages.chain(forms)),
    );
    std::fs::write(folder.path().join("made.pdf"), pdf).unwrap();
}

#[test]
fn a_call_gives_four_pages_and_names_the_rest() {
    let folder = folder_with(&[]);
    write_pdf(&folder, 9, "");
    let mut agent = agent_in(&folder);
    let first = agent.sees(json!({"file_path": "made.pdf", "pages": "1-7,9"}));
    assert_eq!((each(&first["images"], "page"), &first["more_pages"]), (json!([1, 2, 3, 4]), &json!("5-7,9")));
    let second = agent.sees(json!({"file_path": "made.pdf", "pages": first["more_pages"]}));
    assert_eq!((each(&second["images"], "page"), second.get("more_pages")), (json!([5, 6, 7, 9]), None));
    assert_eq!(agent.sees(json!({"file_path": "made.pdf", "limit": 1}))["more_pages"], "2-9");
}

#[test]
fn a_page_that_never_ends_costs_only_its_call() {
    let folder = folder_with(&[("scans.pdf", "scans.pdf")]);
    write_pdf(&folder, 1, "/A Do");
    let mut agent = agent_in(&folder);
    assert_mentions(
        agent.fails("read_material", json!({"file_path": "made.pdf", "as_image": true}), "too_large"),
        "10 s",
    );
    agent.sees(json!({"file_path": "scans.pdf", "pages": "1"}));
}

#[test]
fn a_query_picks_the_pages_to_see() {
    let folder = folder_with(&[("a.pdf", "plots.pdf"), ("a.pptx", "plots.pptx")]);
    let mut agent = agent_in(&folder);
    assert_eq!(each(&agent.sees(json!({"file_path": "a.pdf", "query": "97.3"}))["images"], "page"), json!([2]));
    let slide = agent.sees(json!({"file_path": "a.pptx", "query": "97.3"}));
    assert_eq!(slide["images"], json!([{"page": 3, "pdf_page": 2, "width": 1568, "height": 247}]));
    assert_eq!(slide["shown_from"], json!({"title": "a.pdf"}));
    assert_eq!(agent.sees(json!({"file_path": "a.pdf", "query": "zeppelin"}))["pages"], json!([]));
}

#[test]
fn a_picture_has_one_page_and_no_words_to_find() {
    let folder = folder_with(&[("a.pdf", "scans.pdf")]);
    let mut agent = agent_in(&folder);
    let saved = agent.ok("read_material", json!({"file_path": "a.pdf", "pages": "1", "as_image": true, "save": true}));
    for as_image in [false, true] {
        let picture = json!({"file_path": saved["images"][0]["saved_to"], "as_image": as_image});
        assert_eq!(agent.sees(picture.clone())["images"], json!([{"page": 1, "width": 1568, "height": 157}]));
        assert_mentions(
            agent.fails("read_material", with(&picture, json!({"query": "peat"})), "invalid_input"),
            "query",
        );
        assert_mentions(agent.fails("read_material", with(&picture, json!({"pages": "2"})), "invalid_input"), "page 1");
    }
}

#[test]
fn text_marks_figures_and_names_as_image_where_that_works() {
    let folder = folder_with(&[("a.pdf", "plots.pdf"), ("scan.pdf", "scan.pdf"), ("a.docx", "report.docx")]);
    let mut agent = agent_in(&folder);
    let slides = agent.ok("read_material", json!({"file_path": "a.pdf", "pages": "1-2"}));
    assert_eq!(each(&slides["pages"], "mostly_figure"), json!([null, true]));
    assert_mentions(&slides["warnings"], "as_image");
    assert_eq!(agent.ok("read_material", json!({"file_path": "a.pdf", "pages": "1"})).get("warnings"), None);
    assert_mentions(agent.fails("read_material", json!({"file_path": "scan.pdf"}), "unsupported"), "as_image");
    let report = json!({"file_path": "a.docx", "as_image": true});
    assert_mentions(agent.fails("read_material", report, "unsupported"), "as_image");
}

#[test]
fn slides_without_a_pdf_say_what_is_not_shown() {
    let folder = folder_with(&[("a.pptx", "plots.pptx"), ("b.pdf", "plots.pdf")]);
    let mut agent = agent_in(&folder);
    let slide = agent.sees(json!({"file_path": "a.pptx", "pages": "3"}));
    assert_eq!(each(&slide["images"], "picture"), json!(["1 of 2", "2 of 2"]));
    assert_mentions_all(&slide["warnings"], &["WMF", "shape", "PDF"]);
    let chart = json!({"file_path": "a.pptx", "pages": "4", "as_image": true});
    assert_mentions_all(agent.fails("read_material", chart, "unsupported"), &["chart", "PDF"]);
}

#[cfg(unix)]
#[test]
fn a_pdf_beside_slides_is_not_taken_from_outside_the_folder() {
    let folder = folder_with(&[("a.pptx", "plots.pptx")]);
    std::os::unix::fs::symlink(sample("plots.pdf"), folder.path().join("a.pdf")).unwrap();
    let slide = agent_in(&folder).sees(json!({"file_path": "a.pptx", "pages": "3"}));
    assert_eq!(slide.get("shown_from"), None);
    assert_mentions(&slide["warnings"], "outside");
}

#[test]
fn the_command_line_saves_every_image_and_overwrites_none() {
    let folder = folder_with(&[("made-page-2.png", "scan.pdf")]);
    write_pdf(&folder, 5, "");
    let person = Person::without_settings().with("INDICO_URL", NO_INDICO).inside(folder.path());
    let shown = person.gets("read-material --file-path made.pdf --as-image --all");
    let path = |name| folder.path().canonicalize().unwrap().join(format!("made-page-{name}.png"));
    let paths = ["1", "2 (2)", "3", "4", "5"].map(path);
    assert_eq!(each(&shown["images"], "saved_to"), json!(paths));
    assert!(paths.iter().all(|path| std::fs::read(path).unwrap().starts_with(b"\x89PNG")));
    assert_mentions(person.sees("read-material --file-path made-page-1.png"), "made-page-1-page-1.png");
}
