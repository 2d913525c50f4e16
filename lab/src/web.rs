//! Plain HTTP to loopback, for requests that must not depend on the program under test.

use ureq::http::Response;
use ureq::{Agent, Body, Error};

/// A client that ignores proxy settings, follows no redirect and returns every status.
pub fn agent() -> Agent {
    Agent::config_builder().proxy(None).max_redirects(0).http_status_as_error(false).build().into()
}

/// A reply's status and its text, however long.
pub fn read(reply: Result<Response<Body>, Error>) -> Result<(u16, String), Error> {
    let reply = reply?;
    Ok((reply.status().as_u16(), reply.into_body().into_with_config().read_to_string()?))
}
