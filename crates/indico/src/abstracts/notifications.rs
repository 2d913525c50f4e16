//! The rules by which Indico mails authors. A new event has none, and so mails nobody.

use crate::Result;
use crate::http::{Client, Route, Verb, confirm};
use crate::ids::EventId;

pub(super) const RULES: Route = Route::get("event/{event}/manage/abstracts/email-templates/");
pub const SET_UP_MAIL: Route =
    Route::new(Verb::Post, "event/{event}/manage/abstracts/email-templates/quick-setup").also(&[RULES]);

/// Adds Indico's standard mail for each state that has no rule, and says whether there were none at all.
pub async fn set_up_mail(client: &Client, event: EventId) -> Result<bool> {
    let had_rules = has_rules(client, event).await?;
    let sent = client.write(SET_UP_MAIL.at(&[&event]), "setting up the mails to authors").done().await;
    confirm(sent, async { Ok(has_rules(client, event).await?.then_some(!had_rules)) }).await
}

pub(super) async fn has_rules(client: &Client, event: EventId) -> Result<bool> {
    Ok(client.read(RULES.at(&[&event])).page().await?.contains("/edit-text"))
}
