//! Comments on an abstract or a paper.

use indico_model::reviewing::CommentVisibility;
use indico_model::text::{Format, comma_list};
use indico_model::time::Timestamp;
use indico_model::{Changes, Error, Result};
use serde_json::json;

use crate::markdown;

#[derive(Debug, Clone)]
pub struct Comment {
    pub(crate) id: u32,
    pub(crate) is_editable: bool,
    pub(crate) is_edited: bool,
    pub author: String,
    pub created: Timestamp,
    pub visibility: CommentVisibility,
    pub text: String,
}

impl Comment {
    /// The look that confirms a comment. Its writer may edit it, which sets it apart from most that others add.
    pub(crate) fn added(before: &[Self], after: Vec<Self>) -> Option<Self> {
        after.into_iter().rfind(|comment| comment.is_editable && before.iter().all(|old| old.id != comment.id))
    }
}

pub struct CommentValues {
    /// Markdown.
    pub text: String,
    /// By default the narrowest circle that the caller may choose.
    pub visibility: Option<CommentVisibility>,
}

/// A comment as it is sent.
pub(crate) struct CheckedComment {
    pub text: String,
    pub visibility: CommentVisibility,
}

impl CommentValues {
    /// `offered` begins with the narrowest circle.
    pub(crate) fn check(&self, offered: &[CommentVisibility]) -> Result<CheckedComment> {
        let text = markdown::to_store("text", &self.text)?;
        if text.is_empty() {
            return Err(Error::invalid_input("text must not be empty."));
        }
        match offered.iter().find(|offer| self.visibility.is_none_or(|wanted| wanted == **offer)) {
            Some(visibility) => Ok(CheckedComment { text, visibility: *visibility }),
            None => Err(Error::invalid_input(format!("visibility: here you may choose {}.", comma_list(offered, 5)))),
        }
    }
}

impl CheckedComment {
    pub fn changes(&self) -> Changes {
        Changes::creating(json!({"text": Format::Markdown.read(&self.text), "visibility": self.visibility}))
    }
}
