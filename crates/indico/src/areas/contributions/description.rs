//! The description of a contribution or subcontribution, which may still be HTML.
//!
//! Whatever a save of their forms is about, Indico then takes the description for Markdown.

use indico_model::text::{Format, TextChange, as_markdown_source, comma_list};
use indico_model::{Cause, Error, Result};

use crate::form::{Edit, Fields};
use crate::http::Client;

pub(super) enum Description {
    Markdown,
    /// The stored HTML, if the caller may read it. The form shows only a lossy conversion.
    Html(Option<String>),
}

impl Description {
    /// Puts into the form what looks most like the `stored` description.
    pub fn restore(form: &mut Fields, stored: Option<String>) -> Self {
        let is_html = form.field("description").is_some_and(|field| field.warning.is_some());
        let is_blank = stored.as_deref().unwrap_or(form.text("description")).trim().is_empty();
        if !is_html || is_blank {
            form.keep_indent(stored.as_deref().unwrap_or_default());
            return Self::Markdown;
        }
        if let Some(html) = &stored {
            form.restate("description", vec![as_markdown_source(html).text]);
        }
        Self::Html(stored)
    }

    pub fn is_html(&self) -> bool {
        matches!(self, Self::Html(_))
    }

    pub fn change(&self, form: &mut Fields, change: Option<&TextChange>) -> Result<()> {
        match self {
            Self::Html(Some(html)) => form.describe(change, html, Format::LegacyHtml),
            _ => form.describe_in_markdown(change),
        }
    }

    /// No form makes a description HTML again, so an undo gives back what Indico's Markdown holds of it.
    pub fn declare_losses(&self, client: &Client, edit: &Edit) {
        let lost = match self {
            Self::Html(Some(html)) if edit.has_changes() => as_markdown_source(html).losses,
            Self::Html(None) if edit.has_changes() => vec!["colours", "fonts", "table layout"],
            _ => return,
        };
        if !lost.is_empty() {
            let lost = comma_list(lost, 10);
            client.cannot_undo_part(format!("The {lost} of an old HTML description cannot be put back."));
        }
    }

    /// Refuses a save that would lose formatting along the way. Comes after all changes to the form.
    pub fn guard(&self, form: &mut Fields, drop_formatting: bool) -> Result<()> {
        let stays = !form.is_changed("description");
        let loss = match self {
            _ if !form.has_changes() => return Ok(()),
            Self::Markdown => return Ok(()),
            Self::Html(Some(html)) => match as_markdown_source(html).losses {
                losses if stays && !losses.is_empty() => format!("would lose its {}", comma_list(losses, 10)),
                _ => return Ok(()),
            },
            Self::Html(None) => {
                // Left out, Indico keeps the source that it has, which is closer than its conversion.
                if stays {
                    form.leave_out("description");
                }
                "may lose colours, fonts or table layout, which Indico does not let us check".to_owned()
            }
        };
        if drop_formatting {
            return Ok(());
        }
        let refusal =
            format!("The description is old HTML. Indico turns it into Markdown with any such change, and it {loss}.");
        Err(Error::invalid_input(refusal).because(Cause::LosesFormatting))
    }
}
