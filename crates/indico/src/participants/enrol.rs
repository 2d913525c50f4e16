//! Sending a filled registration form.

use super::blank::{FOR_ONESELF, FOR_OTHERS, own_status, page};
use super::{Blank, Filled};
use crate::http::{Route, Verb, confirm};
use crate::registration::{self, Roll};
use crate::{Email, Result};

const SUBMIT_OWN: Route = Route::new(Verb::Post, FOR_ONESELF.path);
const SUBMIT_OTHER: Route = Route::new(Verb::Post, FOR_OTHERS.path);
pub const REGISTER: Route = Route::group(&[FOR_ONESELF, SUBMIT_OWN, FOR_OTHERS, SUBMIT_OTHER, registration::LIST]);

/// Gives Indico's sentence on the new registration's state. Its answer is not read: that link opens the registration.
pub async fn register_oneself(roll: Roll<'_>, blank: &Blank, Filled(values): Filled) -> Result<String> {
    let request = roll.client.write(SUBMIT_OWN.at(&[&roll.event, &roll.form]), "registering the token's user");
    let sent = request.body(values.into()).done().await.map_err(|error| blank.with_titles(error));
    confirm(sent, async { Ok(own_status(&page(roll, FOR_ONESELF).await?)) }).await
}

/// As a manager, which passes over moderation and the form's dates and capacity. Only a lost reply is looked into;
/// after a batch, the caller reads the list once.
pub async fn register_other(roll: Roll<'_>, blank: &Blank, email: &Email, filled: Filled, notify: bool) -> Result<()> {
    let Filled(mut values) = filled;
    values.insert("notify_user".to_owned(), notify.into());
    let request = roll.client.write(SUBMIT_OTHER.at(&[&roll.event, &roll.form]), format!("registering {email}"));
    let sent = request.body(values.into()).done().await.map_err(|error| blank.with_titles(error).about(email));
    if sent.is_ok() {
        return sent;
    }
    confirm(sent, async { Ok(roll.list().await?.iter().any(|person| person.email == **email).then_some(())) }).await
}
