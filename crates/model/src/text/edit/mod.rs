//! Changing a stored text without losing what Markdown cannot show.

mod letters;
mod plan;
mod source;

use schemars::JsonSchema;
use serde::Deserialize;

use super::document::Losses;
use super::writer::guarding_indent;
use super::{Format, as_markdown_source, comma_list, commonmark, stored_to_markdown};
use crate::{Cause, Error, Result};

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

    /// The text to store in place of `stored`, or `None` if it stays as it is.
    pub fn apply(&self, stored: &str, format: Format) -> Result<Option<String>> {
        self.apply_as(stored, format, format)
    }

    /// Like [`Self::apply`], where a whole new text may be stored in another format.
    pub fn apply_as(&self, stored: &str, format: Format, new_format: Format) -> Result<Option<String>> {
        match &self.wanted {
            Wanted::Whole(markdown) if is_what_was_read(markdown, stored, format) => Ok(None),
            Wanted::Whole(markdown) if self.drop_formatting => {
                new_format.write(&commonmark::without_pasted_pictures(markdown)).map(Some)
            }
            Wanted::Whole(markdown) => {
                let losses = if markdown.trim().is_empty() { Losses::new() } else { lost_by_replacing(stored, format) };
                if losses.is_empty() {
                    return Ok(Some(new_format.write(markdown)?).filter(|new| new != stored || format != new_format));
                }
                let cause = match format {
                    Format::MinutesHtml | Format::MinutesMarkdown => Cause::ReplacesFormattedMinutes,
                    _ => Cause::ReplacesFormattedDescription,
                };
                Err(Error::invalid_input(format!(
                    "Replacing the whole text would lose its {}, which Markdown cannot hold.",
                    comma_list(losses, 20)
                ))
                .because(cause))
            }
            Wanted::Part(edit) => {
                plan::edited(stored, format, edit)?.map(|text| self.for_form(text, format)).transpose()
            }
        }
    }

    fn for_form(&self, edited: String, format: Format) -> Result<String> {
        if format != Format::LegacyHtml {
            return Ok(if format.is_markdown() { guarding_indent(&edited) } else { edited });
        }
        let source = as_markdown_source(&edited);
        if source.losses.is_empty() || self.drop_formatting {
            return Ok(source.text);
        }
        Err(Error::invalid_input(format!(
            "This is an old HTML text, which Indico stores as Markdown whenever it is changed. That would lose its {}.",
            comma_list(source.losses, 20)
        ))
        .because(Cause::LosesFormatting))
    }
}

/// Non-breaking spaces and the spelling of markup may have changed on the way.
fn is_what_was_read(markdown: &str, stored: &str, format: Format) -> bool {
    let tidy =
        |text: &str| text.trim_start_matches(['\r', '\n']).trim_end().replace("\r\n", "\n").replace('\u{a0}', " ");
    let is_read = |read: String| tidy(&read) == tidy(markdown);
    let given = commonmark::read(markdown);
    is_read(format.read(stored))
        || given.losses.is_empty() && given.blocks == format.shown(stored).blocks
        // Exports do not say which format a talk's description has, so it may have been read as the other.
        || matches!(format, Format::Markdown | Format::LegacyHtml) && is_read(stored_to_markdown(stored))
}

/// What the page shows, and would not after writing back what we read.
fn lost_by_replacing(stored: &str, format: Format) -> Losses {
    let shown = format.shown(stored);
    if format.as_typed(stored, &shown).is_some() {
        return Losses::new();
    }
    let mut losses = shown.losses;
    if commonmark::read(&format.read(stored)).blocks != shown.blocks {
        losses.insert("exact layout");
    }
    if format == Format::LegacyHtml {
        losses.extend(as_markdown_source(stored).losses);
    }
    losses
}
