//! Registering someone else, as a manager.

use indico_model::time::Timestamp;
use indico_model::{Code, Email, Result};
use serde::de::IgnoredAny;

use super::import::IMPORT;
use super::{Submission, SubmissionForm, addresses, form, oneself};
use crate::http::{Route, Verb, Writer, confirm};
use crate::registration::layout::FOR_OTHERS;
use crate::registration::{RegistrationForm, RegistrationSent, forms, listing};

const SUBMIT: Route = Route::new(Verb::Post, FOR_OTHERS.path);
pub const REGISTER: Route = Route::group(&[
    form::ROUTES,
    oneself::SUBMIT,
    SUBMIT,
    IMPORT,
    addresses::ROUTES,
    forms::OCCUPANCY,
    listing::NEWCOMERS,
]);

/// This passes over moderation and the form's dates and capacity. Only a lost reply is looked into; after a batch, the
/// caller reads all back at once. `false` if their account has got a registration meanwhile, as it does when a batch has
/// two of its addresses.
pub async fn register_other(
    writer: &Writer,
    regform: &RegistrationForm,
    form: &SubmissionForm,
    email: &Email,
    submission: &Submission,
    notify: bool,
) -> Result<bool> {
    let mut values = submission.values.clone();
    values.insert("notify_user".to_owned(), notify.into());
    values.insert("override_required".to_owned(), (!submission.left_empty.is_empty()).into());
    let writer = &writer.recording(&RegistrationSent { email: email.to_string(), at: Timestamp::now() });
    let request = writer.write(regform.at(SUBMIT), format!("registering {email}"));
    match request
        .body(values.into())
        .field_titles(form.field_titles())
        .json::<IgnoredAny>()
        .await
        .map_err(|error| error.about(email))
    {
        Ok(_) => Ok(true),
        Err(error) if error.code == Code::Rejected && addresses::is_registered(regform, email).await == Ok(true) => {
            Ok(false)
        }
        failed => confirm(failed, async { Ok(addresses::is_registered(regform, email).await?.then_some(true)) }).await,
    }
}
