//! Commenting on an abstract.

use indico_model::ids::{AbstractId, EventId};
use indico_model::reviewing::CommentVisibility;
use indico_model::{Changes, Error, Result};

use super::{Abstract, READ};
use crate::form::{Fields, Form};
use crate::http::{Client, Route, Verb, Writer, confirm};
use crate::reviewing::{CheckedComment, Comment, CommentValues};

pub const COMMENT: Route = Route::new(Verb::Post, "event/{event}/abstracts/{abstract}/comment").also(&[READ]);

pub struct NewComment {
    event: EventId,
    id: AbstractId,
    comment: CheckedComment,
    form: Form,
    before: Vec<Comment>,
}

impl NewComment {
    pub async fn prepare(client: &Client, event: EventId, id: AbstractId, values: &CommentValues) -> Result<Self> {
        let shown = Abstract::read(client, event, id).await?;
        let Some(fields) = shown.comment_form else {
            return Err(shown.why_not(Error::forbidden(
                "This event takes no comments from the token's user, or is locked. By default authors cannot comment.",
            )));
        };
        let comment = values.check(&offered_visibilities(&fields))?;
        let mut form = Form::with_fields(COMMENT.at(&[&event, &id]), fields);
        form.set("text", &comment.text)?;
        form.restate("visibility", vec![comment.visibility.to_string()]);
        Ok(Self { event, id, comment, form, before: shown.comments })
    }

    pub fn changes(&self) -> Changes {
        self.comment.changes()
    }

    pub async fn create(self, writer: &Writer) -> Result<Comment> {
        let Self { event, id, mut form, before, .. } = self;
        let sent = form.submit_for_redirect(writer, format!("commenting on abstract {id}")).await;
        confirm(sent, async { Ok(Comment::added(&before, Abstract::read(writer, event, id).await?.comments)) }).await
    }
}

/// An author has no choice.
fn offered_visibilities(form: &Fields) -> Vec<CommentVisibility> {
    let Some(field) = form.field("visibility") else { return vec![CommentVisibility::Contributors] };
    field.choices.iter().filter_map(|choice| serde_json::from_value(choice.value.as_str().into()).ok()).collect()
}
