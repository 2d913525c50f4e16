//! Commenting on an abstract, and taking the comment back.

use indico_model::ids::{AbstractId, EventId};
use indico_model::reviewing::CommentVisibility;
use indico_model::text::Format;
use indico_model::{Changes, Result};
use serde::{Deserialize, Serialize};

use super::{Abstract, READ};
use crate::form::{Fields, Form};
use crate::http::{Client, Right, Route, Verb, Writer, confirm};
use crate::reviewing::{CheckedComment, Comment, CommentValues, OwnComment};
use crate::undo::{Record, Reversal, Undoing};

pub const COMMENT: Route = Route::new(Verb::Post, "event/{event}/abstracts/{abstract}/comment").also(&[READ]);
const DELETE: Route = Route::new(Verb::Delete, "event/{event}/abstracts/{abstract}/comments/{comment}");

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
            return Err(shown.why_not(Right::CommentOnAbstract.refusal(
                "This event takes no comments from the token's user, or is locked. By default authors cannot comment.",
            )));
        };
        let comment = values.check(&offered_visibilities(&fields))?;
        let mut form = Form::with_fields(COMMENT.at(&[&event, &id]), fields);
        form.set("text", &comment.text)?;
        form.restate("visibility", vec![comment.visibility.to_string()]);
        client.cannot_undo_part("Any mail that Indico sends about the comment cannot be called back.");
        Ok(Self { event, id, comment, form, before: shown.comments })
    }

    pub fn changes(&self) -> Changes {
        self.comment.changes()
    }

    pub async fn create(self, writer: &Writer) -> Result<Comment> {
        let Self { event, id, mut form, before, comment } = self;
        let mut record = CommentAdded { event, abstract_id: id, comment: OwnComment::new(&comment, &before) };
        let writer = &writer.recording(&record);
        let sent = form.submit_for_redirect(writer, format!("commenting on abstract {id}")).await;
        let look = async {
            let mut after = Abstract::read(writer, event, id).await?.comments;
            // A manager may edit everyone's comments, so ours goes last if its text tells it.
            after.sort_by_key(|shown| shown.text == Format::Markdown.read(&comment.text));
            Ok(Comment::added(&before, after))
        };
        let added = confirm(sent, look).await?;
        record.comment.id = Some(added.id);
        writer.amend(&record);
        Ok(added)
    }
}

#[derive(Serialize, Deserialize)]
pub struct CommentAdded {
    event: EventId,
    abstract_id: AbstractId,
    comment: OwnComment,
}

impl Record for CommentAdded {
    const KIND: &'static str = "abstract_comment_added";
    const ROUTES: Route = Route::group(&[DELETE, READ]);

    async fn reverse(self, undoing: &Undoing) -> Result<Reversal> {
        let (event, id) = (self.event, self.abstract_id);
        let comments = Abstract::read(&undoing.client, event, id).await?.comments;
        let thing = format!("your comment on abstract {id}");
        let Some((ours, changes)) = self.comment.find(&thing, &comments)? else { return Ok(Reversal::default()) };
        Ok(Reversal::new(vec![(thing.clone(), changes)], async move |writer| {
            let sent =
                writer.write(DELETE.at(&[&event, &id, &ours.to_string()]), format!("deleting {thing}")).done().await;
            let is_gone = |now: Abstract| now.comments.iter().all(|comment| comment.id != ours).then_some(());
            confirm(sent, async { Abstract::read(&writer, event, id).await.map(is_gone) }).await
        }))
    }
}

/// An author has no choice.
fn offered_visibilities(form: &Fields) -> Vec<CommentVisibility> {
    let Some(field) = form.field("visibility") else { return vec![CommentVisibility::Contributors] };
    field.choices.iter().filter_map(|choice| serde_json::from_value(choice.value.as_str().into()).ok()).collect()
}
