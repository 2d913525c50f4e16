//! Recording a write in the history, and telling the caller whether it can be undone.

use std::sync::Arc;

use indico::{Client, Route, Writer, users};
use indico_model::ids::{EventId, UserId};
use indico_model::{Cause, Code, Error, Result};
use serde_json::Value;

use super::{Object, Runtime, Tool, summary};
use crate::store::{CallEnd, History, OwnHistory, Recorder, State, TokenOnSite};

const WHO: &[Route] = &[users::WHO];

/// A call's recorder, or why it has none.
type MaybeRecorder = Result<Arc<Recorder>>;

impl Runtime {
    /// Indico is asked whose the token is every time, so that a revoked one reads nothing.
    pub(super) async fn own_history(&self, client: &Client) -> Result<OwnHistory> {
        let token = token_of(client)?;
        let (history, user) = tokio::try_join!(self.open_history(), user_of(client))?;
        if let Some(user) = user {
            // On a full disk, what is there can still be undone.
            _ = tokio::task::block_in_place(|| history.learn_user(&token, user));
        }
        Ok(history.of(&token, user))
    }

    /// Only the first write of a token asks whose it is. A preview never does.
    pub(super) async fn recorder(
        &self,
        tool: &Tool,
        event: Option<EventId>,
        client: &Client,
        is_preview: bool,
    ) -> MaybeRecorder {
        let (token, history) = (token_of(client)?, self.open_history().await?);
        let mut user = history.user_of(&token)?;
        if user.is_none() && !is_preview {
            // Without an answer the change is the token's, until a later call learns its user.
            user = user_of(client).await.unwrap_or_default();
            tokio::task::block_in_place(|| user.map_or(Ok(()), |user| history.learn_user(&token, user)))?;
        }
        Ok(Arc::new(history.recorder(&token, user, tool.name, event)))
    }

    async fn open_history(&self) -> Result<History> {
        let folder = self.data_dir.clone();
        let folder = folder.ok_or_else(|| Error::disabled("No history is kept here.").because(Cause::HistoryOff))?;
        let opening = tokio::task::spawn_blocking(move || History::open(&folder));
        opening.await.map_err(|error| Error::unavailable(format!("The history could not be opened: {error}.")))?
    }

    /// What a preview says of undoing.
    pub(super) fn foretell_undo(&self, recorder: &MaybeRecorder, client: &Client) -> Object {
        let lasting = client.lasting();
        match recorder {
            Err(failure) if !lasting.is_whole => self.unrecorded(failure.clone(), client),
            _ => undo_fields((!lasting.is_whole).then(|| ("can_undo", true.into())), lasting.in_words()),
        }
    }

    /// Ends the record of a call that succeeded, and gives what its result says of undoing.
    pub(super) fn record_success(
        &self,
        recorder: MaybeRecorder,
        result: &Object,
        file_path: Option<&str>,
        writer: &Writer,
    ) -> Object {
        let (summary, events) = (summary::of(result, file_path), summary::events_in(result));
        let ending = CallEnd { state: State::Done, summary, events, lasting: writer.lasting() };
        let (is_whole, reason) = (ending.lasting.is_whole, ending.lasting.in_words());
        match recorder.and_then(|recorder| recorder.finish(ending)) {
            Ok(Some(id)) => undo_fields(Some(("change_id", id.into())), reason),
            Err(failure) if !is_whole => self.unrecorded(failure, writer),
            _ => undo_fields(None, reason.or_else(|| Some("Nothing was changed.".to_owned()))),
        }
    }

    fn unrecorded(&self, failure: Error, client: &Client) -> Object {
        let is_by_choice = failure.code == Code::Disabled;
        let reason = self.advised(failure).message;
        if !is_by_choice {
            client.warn("The history of changes is out of order, so this cannot be undone.");
        }
        undo_fields(None, Some(reason))
    }
}

/// Ends the record of a call that failed, and offers to undo as much as it did.
pub(super) fn record_failure(recorder: MaybeRecorder, error: Error, writer: &Writer) -> Error {
    let ending =
        CallEnd { state: State::Failed, summary: String::new(), events: Vec::new(), lasting: writer.lasting() };
    match recorder.and_then(|recorder| recorder.finish(ending)) {
        Ok(Some(change_id)) => error.because(Cause::PartlyDone { change_id }),
        _ => error,
    }
}

fn token_of(client: &Client) -> Result<TokenOnSite> {
    client.require_token().map(|token| TokenOnSite::new(client.site(), token))
}

/// `None` for a token whose scopes do not let it ask.
async fn user_of(client: &Client) -> Result<Option<UserId>> {
    Ok(users::who_if_in_scope(&client.clone().declaring(WHO)).await?.map(|user| user.user_id))
}

fn undo_fields(way: Option<(&str, Value)>, reason: Option<String>) -> Object {
    let fields = way.into_iter().chain(reason.map(|reason| ("cannot_undo", reason.into())));
    fields.map(|(key, value)| (key.to_owned(), value)).collect()
}
