//! Turning a feature on brings back whatever was open when it was turned off, which Indico does not show until then.

use indico_model::Result;
use indico_model::ids::EventId;

use crate::events::features::{self, Feature};
use crate::http::{Client, Route, Verb};

const DISABLE: Route = Route::new(Verb::Delete, "event/{event}/manage/features/{feature}");
pub(crate) const ENABLE: Route = Route::group(&[features::ENABLE, DISABLE]);

/// Turns a feature on. If it was off, `inspect` runs at once, and its error turns the feature off again.
///
/// `client`, and the one that `inspect` uses, must be uncancellable.
pub(crate) async fn enable<T>(
    client: &Client,
    event: EventId,
    (feature, name): (Feature, &str),
    inspect: impl Future<Output = Result<T>>,
) -> Result<Option<T>> {
    if !feature.enable(client, event).await? {
        return Ok(None);
    }
    let refusal = match inspect.await {
        Ok(found) => return Ok(Some(found)),
        Err(refusal) => refusal,
    };
    let undoing =
        client.old_writer().write(DISABLE.at(&[&event, &name]), format!("turning the {name} feature off again"));
    Err(match undoing.done().await {
        Ok(()) => refusal,
        Err(error) => refusal.and(format_args!("The feature may still be on: {}", error.message)),
    })
}
