//! Lets the fuzzer reach parsers that are private to this crate.

use crate::contributions::ContributionEdit;
use crate::form::{Fields, as_markdown_source};
use crate::people::PeopleEdit;
use crate::text::stored_to_markdown;

pub fn form(markup: &str) -> Option<()> {
    let mut fields = Fields::read(markup);
    as_markdown_source(markup);
    stored_to_markdown(fields.text("description"));
    fields.time("start_dt");
    fields.submission();
    let added = serde_json::from_str(r#"[{"last_name": "New"}]"#).ok()?;
    let edit = ContributionEdit {
        description: Some(crate::text::TextChange::whole(markup, true)),
        people: PeopleEdit { add_persons: added, ..PeopleEdit::default() },
        place: serde_json::from_str(r#"{"room_name": "New"}"#).ok()?,
        keywords: Some(Vec::new()),
        ..ContributionEdit::default()
    };
    edit.fill(&mut fields).ok()
}
