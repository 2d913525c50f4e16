//! Lets the fuzzer reach parsers that are private to this crate.

use indico_model::people::PeopleEdit;
use indico_model::text::{TextChange, stored_to_markdown};

use crate::contributions::ContributionEdit;
use crate::form::Fields;

pub fn form(markup: &str) -> Option<()> {
    let mut fields = Fields::read(markup);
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
