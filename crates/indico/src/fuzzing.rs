//! Lets the fuzzer reach parsers that are private to this crate.

use indico_model::people::PeopleEdit;
use indico_model::text::{Format, TextChange, TextEdit, as_markdown_source, stored_to_markdown};

use crate::contributions::ContributionEdit;
use crate::form::Fields;

pub fn form(markup: &str) -> Option<()> {
    let mut fields = Fields::read(markup);
    rich_text(markup);
    stored_to_markdown(fields.text("description"));
    fields.time("start_dt");
    fields.submission();
    let added = serde_json::from_str(r#"[{"last_name": "New"}]"#).ok()?;
    let edit = ContributionEdit {
        description: Some(TextChange::whole("New", true)),
        people: PeopleEdit { add_persons: added, ..PeopleEdit::default() },
        place: serde_json::from_str(r#"{"room_name": "New"}"#).ok()?,
        keywords: Some(Vec::new()),
        ..ContributionEdit::default()
    };
    edit.fill(&mut fields).ok()
}

/// The first line is also sought in the text, and replaced by the last.
fn rich_text(text: &str) {
    let line = |line: Option<&str>| line.unwrap_or_default().to_owned();
    let edit = TextEdit { find: line(text.lines().next()), text: line(text.lines().next_back()) };
    as_markdown_source(text);
    for format in [Format::Html, Format::Markdown] {
        format.write(text).ok();
        format.write(&format.read(text)).ok();
        TextChange::part(edit.clone(), false).apply(text, format).ok();
    }
}
