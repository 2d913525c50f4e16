//! Changing a stored text without losing what Markdown cannot show.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Format, as_markdown_source};
use crate::{Error, Result};

#[derive(Debug, Clone, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TextEdit {
    /// Words that occur once.
    pub find: String,
    /// Plain text in their place.
    pub text: String,
}

#[derive(Debug, Clone, PartialEq, Eq)]
enum Wanted {
    Whole(String),
    Part(TextEdit),
}

/// What a caller asks of a text.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TextChange {
    wanted: Wanted,
    drop_formatting: bool,
}

impl TextChange {
    pub fn whole(markdown: impl Into<String>, drop_formatting: bool) -> Self {
        Self { wanted: Wanted::Whole(markdown.into()), drop_formatting }
    }

    pub fn part(edit: TextEdit, drop_formatting: bool) -> Self {
        Self { wanted: Wanted::Part(edit), drop_formatting }
    }

    /// From a tool's `description`, `description_edit` and `drop_formatting`.
    pub fn of_description(
        whole: Option<String>,
        edit: Option<TextEdit>,
        drop_formatting: bool,
    ) -> Result<Option<Self>> {
        match (whole, edit) {
            (Some(_), Some(_)) => Err(Error::invalid_input("Give either description or description_edit.")),
            (Some(whole), None) => Ok(Some(Self::whole(whole, drop_formatting))),
            (None, edit) => Ok(edit.map(|edit| Self::part(edit, drop_formatting))),
        }
    }

    /// The text to store in place of `stored`, or `None` if it stays as it is.
    pub fn apply(&self, stored: &str, format: Format) -> Result<Option<String>> {
        match &self.wanted {
            Wanted::Whole(markdown) if format.read(stored).trim() == markdown.trim() => Ok(None),
            Wanted::Whole(markdown) => format.write(markdown).map(Some),
            Wanted::Part(TextEdit { find, text }) => {
                if stored.matches(find).count() != 1 {
                    return Err(Error::invalid_input("find must occur once in the text."));
                }
                let edited = stored.replace(find, text);
                Ok(Some(if format == Format::LegacyHtml { as_markdown_source(&edited).text } else { edited }))
            }
        }
    }
}
