//! The two pages that a user sees. They run no script, load nothing and show in no frame.

use axum::http::header::{CONTENT_SECURITY_POLICY, X_FRAME_OPTIONS};
use axum::response::{Html, IntoResponse, Response};
use base64::prelude::{BASE64_STANDARD, Engine};
use indico::http::Site;
use indico_model::Error;
use indico_model::text::escape_html;
use sha2::{Digest, Sha256};

use super::wire::Refusal;
use super::{READ, WRITE};

const STYLE: &str = ":root{color-scheme:light dark}\
    body{font:1rem/1.5 system-ui,sans-serif;max-width:34rem;margin:10vh auto;padding:0 1rem;overflow-wrap:anywhere}\
    h1{font-size:1.4rem}dt{opacity:.7}dd{margin:0 0 .8rem;font-weight:600;overflow:hidden}\
    button{font:inherit;padding:.5rem 1rem;margin:0 .5rem .5rem 0}";

/// A fault that is shown to the user, as there is no client to which it is safe to send them.
pub struct ErrorPage(Refusal);

impl From<Refusal> for ErrorPage {
    fn from(refusal: Refusal) -> Self {
        Self(refusal)
    }
}

impl From<Error> for ErrorPage {
    fn from(error: Error) -> Self {
        Self(error.into())
    }
}

impl IntoResponse for ErrorPage {
    fn into_response(self) -> Response {
        let status = self.0.status();
        let status = if status.is_server_error() { status } else { axum::http::StatusCode::BAD_REQUEST };
        (status, page("The sign-in cannot go on", &format!("<p>{}</p>", escape_html(&self.0.why)))).into_response()
    }
}

pub fn consent(indico: &Site, client: &str, destination: &str, may_write: bool, asked: &str) -> Response {
    let [site, applications, client, destination] =
        [indico.base().authority(), &indico.applications_page(), client, destination].map(escape_html);
    let client = if client.is_empty() { "(no name)" } else { &client };
    let button = |scope, label| format!(r#"<button name="allow" value="{scope}">{label}</button>"#);
    let (rights, buttons) = match may_write {
        true => (
            "Read all that you can, and change things and send mail in your name",
            button(WRITE, "Allow") + &button(READ, "Allow only reading"),
        ),
        false => ("Read all that you can, and change nothing", button(READ, "Allow")),
    };
    let body = format!(
        r#"<dl>
<dt>The client calls itself</dt><dd id="client">{client}</dd>
<dt>Your access goes to</dt><dd id="destination">{destination}</dd>
<dt>It may</dt><dd id="rights">{rights}</dd>
</dl>
<p>Any client can give itself any name. Allow this only if you have just begun to connect it yourself.</p>
<form method="post" action="authorize"><input type="hidden" name="asked" value="{asked}">
{buttons}<button name="refuse">Refuse</button></form>
<p>Next you sign in to Indico, unless you are signed in. You can take the access back at {applications}.</p>"#
    );
    page(&format!("Let a client use {site} as you?"), &body)
}

fn page(title: &str, body: &str) -> Response {
    // With form-action, browsers would block the way on through Indico and a site's single sign-on.
    let policy = format!(
        "default-src 'none'; style-src 'sha256-{}'; base-uri 'none'; frame-ancestors 'none'",
        BASE64_STANDARD.encode(Sha256::digest(STYLE))
    );
    let html = format!(
        r#"<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>{title}</title><style>{STYLE}</style><h1>{title}</h1>
{body}</html>"#
    );
    ([(CONTENT_SECURITY_POLICY, policy.as_str()), (X_FRAME_OPTIONS, "DENY")], Html(html)).into_response()
}
