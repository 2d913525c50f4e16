//! Registering oneself.

use indico_model::registration::RegistrationState;
use indico_model::{Error, Price, Result};
use scraper::Html;
use serde::Deserialize;

use super::addresses::{AS_REGISTRANT, EmailCheck};
use super::{Submission, SubmissionForm};
use crate::html::{select, text_of};
use crate::http::{Route, Verb, Writer, confirm};
use crate::registration::RegistrationForm;
use crate::registration::layout::FOR_ONESELF;

pub(super) const SUBMIT: Route = Route::new(Verb::Post, FOR_ONESELF.path).also(&[AS_REGISTRANT]);

/// The caller's registration, which takes the form's place on its page.
#[derive(Default)]
pub struct OwnRegistration {
    /// In Indico's words.
    pub status: String,
    /// Known for an active registration.
    pub state: Option<RegistrationState>,
    pub price: Option<Price>,
}

impl OwnRegistration {
    pub(in crate::areas::registration) fn shown_on(page: &str, currency: &str) -> Option<Self> {
        let page = Html::parse_document(page);
        let find = |css| select(page.root_element(), css).pop();
        find("#registration-summary")?;
        let states = [
            (".action-box.accept .icon-quill", RegistrationState::Complete),
            (".action-box.warning .js-highlight-payment", RegistrationState::Unpaid),
            (".action-box.warning .icon-quill", RegistrationState::Pending),
        ];
        Some(Self {
            status: find(".action-box .icon-quill + .text .label").map(text_of).unwrap_or_default(),
            state: states.into_iter().find(|(css, _)| find(css).is_some()).map(|(_, state)| state),
            price: find(".regform-done-table-total").and_then(|total| Price::shown_as(&text_of(total), currency)),
        })
    }
}

/// For an address other than the profile's. Tells whether it is one of the caller's account too.
pub async fn check_own_address(regform: &RegistrationForm, email: &str) -> Result<bool> {
    let check = EmailCheck::ask(regform, AS_REGISTRANT, email).await?;
    check.check(email)?;
    if check.is_registered() {
        return Err(Error::conflict(format!("{email} has already registered.")));
    }
    if check.user.is_some() && !check.is_callers {
        return Err(Error::invalid_input(format!("{email} belongs to another account, which this would register.")));
    }
    Ok(check.is_callers)
}

pub async fn register_oneself(
    writer: &Writer,
    regform: &RegistrationForm,
    form: &SubmissionForm,
    submission: &Submission,
) -> Result<OwnRegistration> {
    #[derive(Deserialize)]
    struct Next {
        redirect: String,
    }

    let request = writer.write(regform.at(SUBMIT), "registering the token's user");
    let sent = request.body(submission.values.clone().into()).field_titles(form.field_titles()).json::<Next>().await;
    // A registration that is not tied to the account opens only with this secret, so no result may have it.
    let secret = sent.as_ref().ok().and_then(|next| Some(next.redirect.split_once("token=")?.1.to_owned()));
    let look = async {
        let target = secret.iter().fold(regform.at(FOR_ONESELF), |target, secret| target.query("token", secret));
        let page = regform.client.read(target).page().await?;
        match (OwnRegistration::shown_on(&page, &form.fee.currency), form.other_address(submission)) {
            (None, Some(email)) => {
                Ok(EmailCheck::ask(regform, AS_REGISTRANT, email).await?.is_registered().then(OwnRegistration::default))
            }
            (own, _) => Ok(own),
        }
    };
    confirm(sent, look).await
}
