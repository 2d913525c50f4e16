//! Indico's export API, which answers "nothing" alike for what is missing, forbidden or empty.

mod time;

use indico_model::ids::EventId;
use indico_model::time::{SignedDuration, Timestamp, Zone};
use indico_model::{Cause, Code, Error, IdKind, Result};
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use crate::Owner;
use crate::http::{Client, Route, Target};

pub(crate) use time::ExportTime;

/// The one export that tells missing from forbidden, for any token and anonymously.
pub(crate) const ATTACHMENTS: Route = Route::get("export/attachments/{owner}.json");

/// The `results` of an export, fresh and with times in UTC. Indico's cache keeps an answer for ten minutes, and no
/// write clears it.
pub(crate) async fn fetch<T: DeserializeOwned>(client: &Client, target: Target) -> Result<T> {
    fetch_in(client, target, &Zone::UTC).await
}

/// The same, with times as the site shows them in a zone.
pub(crate) async fn fetch_in<T: DeserializeOwned>(client: &Client, target: Target, zone: &Zone) -> Result<T> {
    #[derive(Deserialize)]
    struct Envelope<T> {
        results: T,
    }

    Ok(client.read(target.query("nc", "yes").query("tz", zone)).json::<Envelope<T>>().await?.results)
}

/// Narrows an export of events to those that overlap a span, widened to the whole minutes that Indico takes.
pub(crate) fn between(target: Target, from: Option<Timestamp>, to: Option<Timestamp>) -> Target {
    // Given one bound alone, Indico leaves out the events that straddle it.
    let minute = |bound: Option<Timestamp>, open: &str| {
        bound.map_or(open.to_owned(), |bound| Zone::UTC.local(bound).to_string())
    };
    let to = to.and_then(|to| to.checked_add(SignedDuration::from_mins(1)).ok());
    target.query("from", minute(from, "1000-01-01T00:00")).query("to", minute(to, "9000-01-01T00:00"))
}

/// Why an export left an event out.
pub(crate) async fn explain_absence(client: &Client, event: EventId) -> Error {
    match fetch::<IgnoredAny>(client, ATTACHMENTS.at(&[&Owner::Event(event).in_exports()])).await {
        Err(error) if error.code == Code::NotFound => {
            Error::not_found(format!("There is no event {event}, or it was deleted."))
                .because(Cause::Unknown(IdKind::Event))
        }
        Err(error) => error.about(format_args!("Event {event}")),
        Ok(_) => Error::conflict(format!("Event {event} changed while it was being read. Try again.")),
    }
}
