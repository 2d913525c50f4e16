//! Registering oneself.

use indico_model::{Error, Result};
use scraper::Html;
use serde::Deserialize;

use super::addresses::{AS_REGISTRANT, Verdict};
use super::{Blank, Filled};
use crate::html::{select, text_of};
use crate::http::{Route, Verb, confirm};
use crate::registration::layout::FOR_ONESELF;
use crate::registration::{Price, Roll, State};

pub(super) const SUBMIT: Route = Route::new(Verb::Post, FOR_ONESELF.path).also(&[AS_REGISTRANT]);

/// The caller's registration, which takes the form's place on its page.
#[derive(Default)]
pub struct Own {
    /// In Indico's words.
    pub status: String,
    /// Known for an active registration.
    pub state: Option<State>,
    pub price: Option<Price>,
}

impl Own {
    pub(super) fn shown_on(page: &str, currency: &str) -> Option<Self> {
        let page = Html::parse_document(page);
        let find = |css| select(page.root_element(), css).pop();
        find("#registration-summary")?;
        let states = [
            (".action-box.accept .icon-quill", State::Complete),
            (".action-box.warning .js-highlight-payment", State::Unpaid),
            (".action-box.warning .icon-quill", State::Pending),
        ];
        Some(Self {
            status: find(".action-box .icon-quill + .text .label").map(text_of).unwrap_or_default(),
            state: states.into_iter().find(|(css, _)| find(css).is_some()).map(|(_, state)| state),
            price: find(".regform-done-table-total").and_then(|total| Price::shown_as(&text_of(total), currency)),
        })
    }
}

/// For an address other than the profile's. Tells whether it is one of the caller's account too.
pub async fn check_own_address(roll: Roll<'_>, email: &str) -> Result<bool> {
    let verdict = Verdict::ask(roll, AS_REGISTRANT, email).await?;
    verdict.check(email)?;
    if verdict.is_registered() {
        return Err(Error::conflict(format!("{email} has already registered.")));
    }
    if verdict.user.is_some() && !verdict.is_callers {
        return Err(Error::invalid_input(format!("{email} belongs to another account, which this would register.")));
    }
    Ok(verdict.is_callers)
}

pub async fn register_oneself(roll: Roll<'_>, blank: &Blank, filled: &Filled) -> Result<Own> {
    #[derive(Deserialize)]
    struct Next {
        redirect: String,
    }

    let request = roll.client.old_writer().write(SUBMIT.at(&[&roll.event, &roll.form]), "registering the token's user");
    let sent =
        request.body(filled.values.clone().into()).json::<Next>().await.map_err(|error| blank.with_titles(error));
    // A registration that is not tied to the account opens only with this secret, so no result may have it.
    let secret = sent.as_ref().ok().and_then(|next| Some(next.redirect.split_once("token=")?.1.to_owned()));
    let look = async {
        let target = secret
            .iter()
            .fold(FOR_ONESELF.at(&[&roll.event, &roll.form]), |target, secret| target.query("token", secret));
        let page = roll.client.read(target).page().await?;
        match (Own::shown_on(&page, &blank.fee.currency), blank.other_address(filled)) {
            (None, Some(email)) => {
                Ok(Verdict::ask(roll, AS_REGISTRANT, email).await?.is_registered().then(Own::default))
            }
            (own, _) => Ok(own),
        }
    };
    confirm(sent, look).await
}
