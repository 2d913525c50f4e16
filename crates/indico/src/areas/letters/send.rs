//! Sending letters. Only the event's log tells whether a request whose reply was lost has gone out.

use futures::future::join_all;
use indico_model::events::LogRealm;
use indico_model::ids::EventId;
use indico_model::text::comma_list;
use indico_model::{Code, Result, if_allowed};
use serde::Deserialize;

use super::batches::{BY_ABSTRACT, BY_PERSON, BY_TALK, Batch, Batches, MOST_NAMED};
use super::sample::PREVIEW;
use super::template::OFFER;
use crate::events::log::{self, Log};
use crate::http::{Client, REQUESTS_PER_TOKEN, Route, Writer, confirm};
use crate::people::EVENT_PERSONS;

pub const SEND: Route =
    Route::group(&[OFFER, PREVIEW, BY_TALK.send, BY_ABSTRACT.send, BY_PERSON.send, EVENT_PERSONS, log::READ]);

/// The newest mail in an event's log, after which ours will stand.
pub struct LogMark(Option<u64>);

impl LogMark {
    pub async fn read(client: &Client, event: EventId) -> Result<Self> {
        let page = if_allowed(mail_log(client, event).page(1).await)?;
        Ok(Self(page.and_then(|page| page.entries.iter().map(|entry| entry.id).max())))
    }
}

fn mail_log(client: &Client, event: EventId) -> Log<'_> {
    Log::of_event(client, event, Some(LogRealm::Emails), None)
}

impl Batches {
    /// Stops at the first failure, and then names those whose mail did not go out.
    pub async fn send(&self, writer: &Writer, LogMark(newest): LogMark) -> Result<()> {
        let log = mail_log(writer, self.event);
        let (mut rounds, mut tried) = (self.batches.chunks(REQUESTS_PER_TOKEN), Vec::new());
        while let Some(round) = rounds.next() {
            let replies = join_all(round.iter().map(|batch| self.post(writer, batch)).collect::<Vec<_>>()).await;
            tried.extend(round.iter().flat_map(|batch| &batch.addresses));
            let (mut failure, mut unsent, mut doubtful) = (None, Vec::new(), Vec::new());
            for (batch, reply) in round.iter().zip(replies) {
                if reply.is_ok() {
                    continue;
                }
                let Err(error) = confirm(reply, is_logged(&log, newest, batch, &tried)).await else { continue };
                let is_doubt = error.code == Code::UnknownOutcome;
                if is_doubt { &mut doubtful } else { &mut unsent }.extend(&batch.addresses);
                failure = failure.filter(|_| !is_doubt).or(Some(error));
            }
            let Some(mut error) = failure else { continue };
            unsent.extend(rounds.flatten().flat_map(|batch| &batch.addresses));
            for (label, addresses) in [("Perhaps not sent", doubtful), ("Not sent", unsent)] {
                if !addresses.is_empty() {
                    error = error.and(format_args!("{label}: {}.", comma_list(addresses, MOST_NAMED)));
                }
            }
            return Err(error);
        }
        Ok(())
    }

    async fn post(&self, writer: &Writer, Batch { route, body, addresses }: &Batch) -> Result<()> {
        #[derive(Deserialize)]
        struct Sent {
            count: usize,
        }

        let action = format!("emailing {}", comma_list(addresses, 3));
        let Sent { count } = writer.write(route.at(&[&self.event]), action).body(body.clone()).json().await?;
        if count != addresses.len() {
            let expected = addresses.len();
            writer.warn(format!("Indico sent {count} mails for {expected}: a list of people changed at that moment."));
        }
        Ok(())
    }
}

/// Someone with several talks may be in other batches too, so every mail that was `tried` for them must be there.
async fn is_logged(log: &Log<'_>, newest: Option<u64>, batch: &Batch, tried: &[&String]) -> Result<Option<()>> {
    let entries = log.after(newest.unwrap_or_default()).await?;
    let has_all = |address: &String| {
        let logged = entries.iter().filter(|entry| entry.is_mail_to(address)).count();
        logged >= tried.iter().filter(|other| **other == address).count()
    };
    Ok(batch.addresses.iter().all(has_all).then_some(()))
}
