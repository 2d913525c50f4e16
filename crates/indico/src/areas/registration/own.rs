//! Whether the caller has registered for an event.

use indico_model::ids::{EventId, RegistrationFormId};
use indico_model::{Code, Result, if_allowed};
use scraper::Html;

use super::layout::FOR_ONESELF;
use super::registering::OwnRegistration;
use crate::html::{numbers_after, select};
use crate::http::{Client, Route};

pub const IS_REGISTERED: Route = Route::get("event/{event}/registrations/").also(&[FOR_ONESELF]);

/// A registration that was rejected or withdrawn does not count.
pub async fn is_registered(client: &Client, event: EventId) -> Result<bool> {
    // With one form to show, Indico redirects to it.
    let request = client.read(IS_REGISTERED.at(&[&event])).expect_redirect();
    let links = request.parse(|reply| match &reply.redirect {
        Some(only) => Ok(vec![only.clone()]),
        None => reply.page().map(|page| links_to_registrations(&page)),
    });
    let links = match links.await {
        Err(error) if error.is_denial() || error.code == Code::Disabled => return Ok(false),
        links => links?,
    };
    let forms: Vec<RegistrationFormId> = links.iter().flat_map(|link| numbers_after(link, "/registrations/")).collect();
    for form in forms {
        let page = if_allowed(client.read(FOR_ONESELF.at(&[&event, &form])).page().await)?.unwrap_or_default();
        if OwnRegistration::shown_on(&page, "").is_some_and(|own| own.state.is_some()) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Of the buttons that lead to a form, only these have a tooltip.
fn links_to_registrations(page: &str) -> Vec<String> {
    let page = Html::parse_document(page);
    let buttons = select(page.root_element(), ".regform-actions a[href][title]");
    buttons.iter().filter_map(|button| button.attr("href")).map(str::to_owned).collect()
}
