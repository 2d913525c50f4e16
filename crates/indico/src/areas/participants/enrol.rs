//! Registering someone else, as a manager.

use indico_model::{Code, Email, Result};
use serde::de::IgnoredAny;

use super::{Blank, Filled, addresses, blank, own};
use crate::http::{Route, Verb, confirm};
use crate::registration::layout::FOR_OTHERS;
use crate::registration::{self, Roll};

const SUBMIT: Route = Route::new(Verb::Post, FOR_OTHERS.path);
pub const REGISTER: Route =
    Route::group(&[blank::ROUTES, own::SUBMIT, SUBMIT, addresses::ROUTES, registration::OCCUPANCY]);

/// This passes over moderation and the form's dates and capacity. Only a lost reply is looked into; after a batch, the
/// caller reads the list once. `false` if their account has got a registration meanwhile, as it does when a batch has
/// two of its addresses.
pub async fn register_other(
    roll: Roll<'_>,
    blank: &Blank,
    email: &Email,
    filled: &Filled,
    notify: bool,
) -> Result<bool> {
    let mut values = filled.values.clone();
    values.insert("notify_user".to_owned(), notify.into());
    values.insert("override_required".to_owned(), (!filled.left_empty.is_empty()).into());
    let request = roll.client.old_writer().write(SUBMIT.at(&[&roll.event, &roll.form]), format!("registering {email}"));
    match request.body(values.into()).json::<IgnoredAny>().await.map_err(|error| blank.with_titles(error).about(email))
    {
        Ok(_) => Ok(true),
        Err(error) if error.code == Code::Rejected && addresses::is_registered(roll, email).await == Ok(true) => {
            Ok(false)
        }
        failed => confirm(failed, async { Ok(addresses::is_registered(roll, email).await?.then_some(true)) }).await,
    }
}
