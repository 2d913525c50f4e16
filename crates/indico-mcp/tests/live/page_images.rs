//! Looking at attached slides, and finding the PDF beside them.

use std::sync::LazyLock;

use crate::support::*;

static TALKS: LazyLock<Value> = LazyLock::new(|| {
    let file = |name: &str, source: &str| json!({"name": name, "path": sample(source)});
    let (slides, pdf, other) =
        (file("Bog.pptx", "plots.pptx"), file("bog.PDF", "plots.pdf"), file("b.pdf", "beamer.pdf"));
    let (renamed, keynote) = (file("final.pdf", "plots.pdf"), file("Bog.key", "report.odt"));
    let talks = json!({
        "named": [slides, with(&pdf, json!({"days_old": 2})), other],
        "renamed": [slides, renamed],
        "several": [slides, renamed, other],
        "other": [slides, other],
        "protected": [slides, with(&pdf, json!({"protected": true}))],
        "keynote": [keynote, pdf],
        "keynote apart": [keynote, with(&pdf, json!({"folder": "Last year"}))],
    });
    lab().fixture("talks_with_files", json!({"talks": talks}))
});

fn third_page(talk: &str, file: usize) -> Value {
    json!({"event_id": TALKS["event_id"], "attachment_id": TALKS[talk][file], "pages": "3", "as_image": true})
}

#[test]
fn a_pdf_s_page_is_seen_by_id_and_by_url() {
    let mut agent = Agent::anonymous();
    let seen = agent.sees(third_page("named", 1));
    assert_eq!(seen["images"], json!([{"page": 3, "width": 1568, "height": 247}]));
    assert_eq!(agent.sees(json!({"url": seen["url"], "pages": "3"})), seen);
}

#[test]
fn a_slide_comes_from_the_pdf_of_its_name_or_from_the_only_one() {
    for (talk, mut agent, is_older) in
        [("named", Agent::anonymous(), true), ("renamed", Agent::seeded("manager_classic_only"), false)]
    {
        let seen = agent.sees(third_page(talk, 0));
        assert_eq!(
            (&seen["shown_from"]["attachment_id"], &seen["images"][0]["pdf_page"]),
            (&TALKS[talk][1], &json!(2))
        );
        assert_eq!(seen["warnings"].to_string().contains("earlier version"), is_older, "{seen}");
    }
}

#[test]
fn a_pdf_that_is_one_of_several_or_of_other_slides_is_named_but_not_used() {
    for talk in ["several", "other"] {
        let seen = Agent::anonymous().sees(third_page(talk, 0));
        assert_eq!((seen.get("shown_from"), &seen["images"][0]["picture"]), (None, &json!("1 of 2")));
        assert_mentions(&seen["warnings"], &format!("attachment_id {}", TALKS[talk][1]));
    }
}

#[test]
fn a_protected_pdf_is_used_only_for_those_who_may_open_it() {
    assert_eq!(Agent::manager().sees(third_page("protected", 0))["shown_from"]["title"], "bog.PDF");
    let seen = Agent::seeded("reader").sees(third_page("protected", 0));
    assert!(!seen.to_string().contains("bog.PDF") && seen["images"][0]["picture"] == "1 of 2", "{seen}");
}

#[test]
fn slides_that_cannot_be_read_need_a_pdf_of_their_name_in_their_folder() {
    let mut agent = Agent::anonymous();
    let seen = agent.sees(third_page("keynote", 0));
    assert_eq!(seen["shown_from"]["attachment_id"], TALKS["keynote"][1]);
    assert_mentions(&seen["warnings"], "hidden");
    let refusal = agent.fails("read_material", third_page("keynote apart", 0), "unsupported");
    assert_mentions(refusal, &format!("attachment_id {}", TALKS["keynote apart"][1]));
}
