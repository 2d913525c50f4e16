//! The settings with which a server over HTTP signs its callers in.

use std::collections::BTreeSet;

use base64::prelude::{BASE64_STANDARD, Engine};
use indico::http::Token;
use indico_model::text::comma_list;
use indico_model::{Error, Result};

use super::{Settings, Variables};
use crate::runtime::Caller;

const CLIENT_ID: &str = "INDICO_OAUTH_CLIENT_ID";
const CLIENT_SECRET: &str = "INDICO_OAUTH_CLIENT_SECRET";
const KEY: &str = "INDICO_OAUTH_KEY";
pub const REDIRECT_HOSTS: &str = "INDICO_OAUTH_REDIRECT_HOSTS";
pub const PUBLIC_URL: &str = "INDICO_PUBLIC_URL";

/// It has no `Debug`, so that it cannot end up in a message.
pub struct OAuthSettings {
    pub client_id: String,
    pub client_secret: String,
    pub key: [u8; 32],
    pub redirect_hosts: Option<String>,
    pub public_url: Option<String>,
    /// The server cannot reach other hosts than Indico.
    pub is_walled_in: bool,
}

impl OAuthSettings {
    pub(super) fn read(mut env: Variables, others: &Settings) -> Result<Option<Self>> {
        if ![CLIENT_ID, CLIENT_SECRET, KEY, REDIRECT_HOSTS].iter().any(|name| env.has(name)) {
            return Ok(None);
        }
        let missing: Vec<_> = [CLIENT_ID, CLIENT_SECRET, KEY].into_iter().filter(|name| !env.has(name)).collect();
        let text = |value: &str| Ok(value.to_owned());
        let (Some(client_id), Some(client_secret), Some(key)) =
            (env.take(CLIENT_ID, text)?, env.take(CLIENT_SECRET, text)?, env.take(KEY, key)?)
        else {
            return Err(Error::invalid_input(format!(
                "OAuth is half set up: it also needs {}.",
                comma_list(missing, 3)
            )));
        };
        refuse_clashes(others, Token::new(&client_secret).map_err(|error| error.about(CLIENT_SECRET))?)?;
        let (redirect_hosts, public_url) = (env.take(REDIRECT_HOSTS, text)?, env.take(PUBLIC_URL, text)?);
        let is_walled_in = env.switch("INDICO_OAUTH_NO_FETCH")?;
        Ok(Some(Self { client_id, client_secret, key, redirect_hosts, public_url, is_walled_in }))
    }
}

fn refuse_clashes(settings: &Settings, secret: Token) -> Result<()> {
    let [instance] = settings.instances.all.as_slice() else {
        return Err(Error::invalid_input(
            "OAuth signs in to one Indico, and INDICO_INSTANCES names several. Run a server for each.",
        ));
    };
    let token = instance.credential.variable().filter(|_| instance.credential.has_token());
    if let Some(name) = token.or(settings.access_key.as_ref().map(|_| "INDICO_ACCESS_KEY")) {
        return Err(Error::invalid_input(format!("With OAuth every caller signs in as themselves. Unset {name}.")));
    }
    // Refuses an address to which secrets would travel in the clear.
    let tokens = [(instance.site.name.clone(), secret)].into();
    instance.connect(&Caller { tokens, ..Caller::default() }).map(drop)
}

/// Random bytes are nearly all different, and never all text.
fn key(value: &str) -> Result<[u8; 32]> {
    let looks_random = |key: &[u8; 32]| BTreeSet::from_iter(key).len() >= 16 && str::from_utf8(key).is_err();
    let key = BASE64_STANDARD.decode(value).ok().and_then(|bytes| <[u8; 32]>::try_from(bytes).ok());
    key.filter(looks_random).ok_or_else(|| {
        Error::invalid_input("it must be 32 random bytes in Base64. Make one with `openssl rand -base64 32`.")
    })
}
