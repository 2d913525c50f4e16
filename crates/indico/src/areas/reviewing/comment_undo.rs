//! Finding a comment of ours again, to delete it.

use indico_model::text::Format;
use indico_model::{Changes, Error, Result};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{CheckedComment, Comment};
use crate::undo::changed_since;

/// It is a part of stored records.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct OwnComment {
    /// As it was sent.
    text: String,
    /// Of the comments that there were.
    highest_id: u32,
    pub id: Option<u32>,
}

impl OwnComment {
    pub fn new(comment: &CheckedComment, before: &[Comment]) -> Self {
        let highest_id = before.iter().map(|old| old.id).max().unwrap_or_default();
        Self { text: comment.text.clone(), highest_id, id: None }
    }

    /// Its id and what goes with it, unless it is gone. `thing` names it.
    pub fn find(&self, thing: &str, comments: &[Comment]) -> Result<Option<(u32, Changes)>> {
        let ours = match self.id {
            Some(id) => comments.iter().find(|comment| comment.id == id),
            None => self.by_its_text(thing, comments)?,
        };
        let Some(Comment { id, is_edited, text, visibility, .. }) = ours else { return Ok(None) };
        let values = json!({"text": text, "visibility": visibility});
        match is_edited {
            true => Err(changed_since(thing, "text or visibility", values)),
            false => Ok(Some((*id, Changes::removing(values)))),
        }
    }

    fn by_its_text<'a>(&self, thing: &str, comments: &'a [Comment]) -> Result<Option<&'a Comment>> {
        let new: Vec<_> = comments.iter().filter(|it| it.is_editable && it.id > self.highest_id).collect();
        let text = Format::Markdown.read(&self.text);
        match new.iter().filter(|comment| comment.text == text).collect::<Vec<_>>().as_slice() {
            [only] => Ok(Some(only)),
            _ if new.is_empty() => Ok(None),
            _ => Err(Error::conflict(format!("Which of the newer comments is {thing} cannot be told."))),
        }
    }
}
