//! Signing in through the browser, which brings a code back to a port on this machine.

use std::collections::HashMap;
use std::net::Ipv4Addr;
use std::time::Duration;

use axum::Router;
use axum::extract::RawQuery;
use axum::http::StatusCode;
use axum::routing::get;
use indico::Client;
use indico::oauth::Application;
use indico_model::text::shorten;
use indico_model::{Error, Result};
use oauth2::{CsrfToken, PkceCodeChallenge};
use tokio::net::TcpListener;
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

use crate::cli::terminal;

/// Indico takes only the very port that the application was registered with.
pub const USUAL_PORT: &str = "8976";
const PATIENCE: Duration = Duration::from_mins(10);

/// A text browser would hold on to its thread, and a machine may have no browser at all.
pub fn open(page: String) {
    let is_chosen = std::env::var_os("BROWSER").is_some();
    let has_desktop = !cfg!(target_os = "linux")
        || ["DISPLAY", "WAYLAND_DISPLAY", "WSL_DISTRO_NAME"].iter().any(|name| std::env::var_os(name).is_some());
    if is_chosen || has_desktop {
        std::thread::spawn(move || webbrowser::open(&page));
    }
}

pub async fn token(visitor: &Client, client_id: &str, port: u16, may_write: bool) -> Result<String> {
    let busy = |error| Error::unavailable(format!("Cannot wait for the browser on port {port}: {error}."));
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await.map_err(busy)?;
    // Older releases of Indico take plain HTTP only under this name.
    let redirect = format!("http://localhost:{port}/callback");
    let application = Application { client_id: client_id.trim().to_owned(), secret: None, redirect };
    let ((challenge, verifier), state) = (PkceCodeChallenge::new_random_sha256(), CsrfToken::new_random());
    let page = application.sign_in_page(visitor.site(), may_write, state.secret(), challenge.as_str());
    terminal::tell(format_args!(
        "\nSign in at this address, with a browser on this machine:\n{page}\nIf Indico shows an error, its application \
         must allow PKCE, the scopes in that address, and the callback {}.",
        application.redirect
    ));
    open(page.into());
    let code = tokio::time::timeout(PATIENCE, code_for(listener, state.into_secret())).await;
    let code = code.map_err(|_| Error::auth("Nobody signed in within ten minutes, so nothing was stored."))??;
    application.redeem(visitor, &code, verifier.secret()).await.map_err(|error| {
        match Application::is_refused_in(&error) {
            true => error.and("An administrator must switch on \"Allow PKCE flow\" for this application."),
            false => error,
        }
    })
}

/// Any page that the user has open can call this port, so a visit with another state changes nothing.
async fn code_for(listener: TcpListener, state: String) -> Result<String> {
    let (bring, mut brought) = mpsc::unbounded_channel();
    let receive = async move |RawQuery(query): RawQuery| {
        let query = query.unwrap_or_default();
        let mut fields: HashMap<_, _> = url::form_urlencoded::parse(query.as_bytes()).into_owned().collect();
        if fields.get("state") != Some(&state) {
            return (StatusCode::BAD_REQUEST, "This is not the sign-in that indico-mcp is waiting for.");
        }
        let refusal = fields.get("error").map(|why| shorten(why, 100)).unwrap_or_default();
        _ = bring
            .send(fields.remove("code").ok_or_else(|| Error::auth(format!("The sign-in was refused: {refusal}."))));
        (StatusCode::OK, "You can close this page and go back to the terminal.")
    };
    let (serving, done) =
        (axum::serve(listener, Router::new().route("/callback", get(receive))), CancellationToken::new());
    let serving = tokio::spawn(serving.with_graceful_shutdown(done.clone().cancelled_owned()).into_future());
    let code = brought.recv().await;
    // The browser must get its page before the program ends. It may also hold a connection that it never uses.
    done.cancel();
    _ = tokio::time::timeout(Duration::from_secs(1), serving).await;
    code.unwrap_or_else(|| Err(Error::unavailable("The browser's answer was lost.")))
}
