//! The way of a writing call: the tool prepares a change, which is then previewed, or gated and applied.

use indico::Writer;
use indico_model::ids::EventId;
use indico_model::text::comma_list;
use indico_model::{Error, Result};
use serde_json::{Value, json};

use super::change::Report;
use super::recording::record_failure;
use super::tool::{Prepare, unwritable};
use super::{Call, Fingerprint, Object, Runtime, Tool, Undo, coerce, result};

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
        let previewed = coerce::take_text(&mut arguments, "fingerprint")?;
        let event = coerce::id_in::<EventId>(&arguments, "event_id");
        let file_path = arguments.get("file_path").and_then(Value::as_str).map(str::to_owned);
        let _lock = match event.filter(|_| !tool.takes_own_locks) {
            Some(event) => Some(writer.site().lock_event(event).await),
            None => None,
        };
        if let Some(Undo::Never(reason)) = tool.effects.map(|effects| effects.undo) {
            writer.cannot_undo(reason);
        }

        let recorder = async {
            Ok(match tool.uses_history {
                true => Err(Error::disabled("It is not recorded.")),
                false => self.recorder(tool, event, writer, is_preview).await,
            })
        };
        let (change, recorder) = tokio::try_join!(biased; prepare(call.clone(), arguments), recorder)?;
        let permitted = self.permit_losses(&change.losses(), delete_contents);
        let result = if is_preview {
            if let Err(refusal) = permitted {
                call.warn(format!("The call itself would be refused. {}", refusal.message));
            }
            let mut result = in_json(change.preview(writer).await?.0)?;
            result.extend(self.foretell_undo(&recorder, writer));
            marked_as_preview(result, change.fingerprint(), tool, call)
        } else {
            permitted.map_err(|refusal| refusal.and("Nothing was changed."))?;
            previewed.map_or(Ok(()), |given| Fingerprint::require(change.fingerprint().as_ref(), &given))?;
            let writer = &recorder.as_ref().map_or_else(|_| writer.clone(), |it| writer.noting_in(it.clone()));
            match change.apply(writer).await.and_then(|receipt| in_json(receipt.0)) {
                Ok(mut result) => {
                    result.extend(self.record_success(recorder, &result, file_path.as_deref(), writer));
                    result
                }
                Err(error) => return Err(record_failure(recorder, with_what_was_done(error, writer), writer)),
            }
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

/// The mark and the fingerprint go first, where no cut reaches them.
fn marked_as_preview(mut result: Object, fingerprint: Option<Fingerprint>, tool: &Tool, call: &Call) -> Object {
    if tool.needs_send() {
        call.warn(
            "This is a preview, and nothing was sent or stored. To go ahead, call again with send: true and this \
             fingerprint.",
        );
        result.shift_insert(0, "fingerprint".to_owned(), json!(fingerprint));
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
