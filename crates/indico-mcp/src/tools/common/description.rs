//! The parameters `description`, `description_edit` and `drop_formatting`.

use indico_model::text::{TextChange, TextEdit};
use indico_model::{Error, Result};

pub fn description_change(
    whole: Option<String>,
    edit: Option<TextEdit>,
    drop_formatting: bool,
) -> Result<Option<TextChange>> {
    refuse_both(whole.as_ref(), edit.as_ref())?;
    let whole = whole.map(|text| TextChange::whole(text, drop_formatting));
    Ok(whole.or(edit.map(|edit| TextChange::part(edit, drop_formatting))))
}

pub fn refuse_both(whole: Option<&String>, edit: Option<&TextEdit>) -> Result<()> {
    match whole.and(edit) {
        Some(_) => Err(Error::invalid_input("Give either description or description_edit.")),
        None => Ok(()),
    }
}
