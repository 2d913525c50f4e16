//! The way of a writing call: the tool prepares a change, which is then previewed, or gated and applied.

use indico::Writer;
use indico_model::ids::EventId;
use indico_model::text::comma_list;
use indico_model::{Error, Result};
use serde_json::{Value, json};

use super::change::Report;
use super::tool::{Prepare, unwritable};
use super::{Call, Object, Runtime, Tool, result};

impl Runtime {
    pub(super) async fn write(
        &self,
        tool: &Tool,
        prepare: &Prepare,
        mut arguments: Object,
        call: &Call,
        writer: &Writer,
    ) -> Result<Object> {
        writer.require_token()?;
        let mut take_switch = |name| arguments.shift_remove(name).is_some_and(|given| given == true);
        let is_preview = if tool.needs_send() { !take_switch("send") } else { take_switch("dry_run") };
        let delete_contents = take_switch("delete_contents");
        let event = arguments.get("event_id").and_then(|id| serde_json::from_value::<EventId>(id.clone()).ok());
        let _lock = match event {
            Some(event) => Some(writer.site().lock_event(event).await),
            None => None,
        };

        let change = prepare(call.clone(), arguments).await?;
        let permitted = self.permit_losses(&change.losses(), delete_contents);
        let result = if is_preview {
            if let Err(refusal) = permitted {
                call.warn(format!("The call itself would be refused. {}", refusal.message));
            }
            marked_as_preview(in_json(change.preview(writer).await?.0)?, tool, call)
        } else {
            permitted.map_err(|refusal| refusal.and("Nothing was changed."))?;
            in_json(change.apply(writer).await.map_err(|error| with_what_was_done(error, writer))?.0)?
        };
        let result = result::finish(result.into(), tool, call);
        Ok(if call.wants_all() { result } else { result::cut_to_size(result) })
    }
}

fn in_json(Report { result, changed }: Report) -> Result<Object> {
    let mut result = result::as_object(result.map_err(unwritable)?);
    result.extend(changed.map(|changed| ("changed".to_owned(), json!(changed))));
    Ok(result)
}

/// The mark goes first, where no cut reaches it.
fn marked_as_preview(mut result: Object, tool: &Tool, call: &Call) -> Object {
    if tool.needs_send() {
        call.warn("This is a preview, and nothing was sent or stored. To go ahead, call again with send: true.");
    }
    let (mark, value) = if tool.needs_send() { ("sent", false) } else { ("dry_run", true) };
    result.shift_insert(0, mark.to_owned(), Value::Bool(value));
    result
}

fn with_what_was_done(error: Error, writer: &Writer) -> Error {
    match writer.written() {
        written if written.is_empty() => error,
        written => error.and(format_args!("Indico had accepted before that: {}.", comma_list(written, 25))),
    }
}
