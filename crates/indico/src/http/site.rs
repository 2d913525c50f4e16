use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use indico_model::ids::{CategoryId, EventId};
use indico_model::{Error, Result};
use reqwest::header::HeaderValue;
use sha2::{Digest, Sha256};
use tokio::sync::{Mutex, OwnedMutexGuard, Semaphore};
use url::{Host, Url};

use super::OffsetMemory;
use super::keyed::Keyed;

/// How many requests one token has under way at most.
pub const REQUESTS_PER_TOKEN: usize = 4;

/// One Indico server: its address, its connections, and what its callers share.
pub struct Site {
    /// Tells two sites on one address apart. By default its host.
    pub name: String,
    /// Always ends with a slash.
    base: Url,
    pub(super) timeout: Duration,
    pub(crate) clocks: OffsetMemory,
    plain: OnceLock<Result<reqwest::Client>>,
    secure: OnceLock<Result<reqwest::Client>>,
    quotas: Keyed<Option<[u8; 32]>, Semaphore>,
    event_locks: Keyed<EventId, Mutex<()>>,
    category_locks: Keyed<CategoryId, Mutex<()>>,
    session_type_locks: Keyed<EventId, Mutex<()>>,
}

impl Site {
    /// `address` may have a path prefix. Nothing is requested or set up until the first call.
    pub fn new(address: &str, timeout: Duration) -> Result<Self> {
        let is_site = |url: &Url| {
            let has_extras =
                !url.username().is_empty() || url.password().is_some() || url.query().or(url.fragment()).is_some();
            matches!(url.scheme(), "http" | "https") && !has_extras
        };
        // The address is not echoed, as it may hold a password.
        let base = Url::parse(&format!("{}/", address.trim().trim_end_matches('/'))).ok().filter(is_site).ok_or_else(
            || {
                Error::invalid_input(
                    "it must be an address like https://indico.example.org, with no user name or query.",
                )
            },
        )?;
        let (clocks, plain, secure, quotas, event_locks, category_locks, session_type_locks) = Default::default();
        Ok(Self {
            name: base.host_str().unwrap_or_default().to_owned(),
            base,
            timeout,
            clocks,
            plain,
            secure,
            quotas,
            event_locks,
            category_locks,
            session_type_locks,
        })
    }

    pub fn base(&self) -> &Url {
        &self.base
    }

    /// The path of a link below this site's prefix, if the link is on this origin.
    pub fn path_of<'a>(&self, link: &'a Url) -> Option<&'a str> {
        let rest = link.path().strip_prefix(self.base.path().trim_end_matches('/'))?;
        let path = if rest.is_empty() { rest } else { rest.strip_prefix('/')? };
        (link.origin() == self.base.origin()).then_some(path)
    }

    /// Where a user makes and revokes personal tokens.
    pub fn token_page(&self) -> String {
        format!("{}user/tokens/", self.base)
    }

    /// Where a user revokes what an application was given.
    pub fn applications_page(&self) -> String {
        format!("{}user/applications/", self.base)
    }

    pub fn is_loopback(&self) -> bool {
        Self::is_on_this_machine(&self.base)
    }

    pub fn is_on_this_machine(link: &Url) -> bool {
        match link.host() {
            Some(Host::Domain(name)) => name == "localhost",
            Some(Host::Ipv4(address)) => address.is_loopback(),
            Some(Host::Ipv6(address)) => address.is_loopback(),
            None => false,
        }
    }

    /// Waits until no other call of this process is changing the event. Indico's forms have no version check, and
    /// concurrent writes to one timetable fail.
    pub async fn lock_event(&self, event: EventId) -> OwnedMutexGuard<()> {
        self.event_locks.get(event, Mutex::default).lock_owned().await
    }

    /// The same for several. They are taken in the order of their ids, so that no two calls wait for each other; the
    /// caller must therefore hold none yet.
    pub async fn lock_events(&self, events: impl IntoIterator<Item = EventId>) -> Vec<OwnedMutexGuard<()>> {
        let (events, mut locks) = (BTreeSet::from_iter(events), Vec::new());
        for event in events {
            locks.push(self.lock_event(event).await);
        }
        locks
    }

    /// The same for a category's own settings.
    pub async fn lock_category(&self, category: CategoryId) -> OwnedMutexGuard<()> {
        self.category_locks.get(category, Mutex::default).lock_owned().await
    }

    /// The same among the steps of one call, for an event's session types.
    pub(crate) async fn lock_session_types(&self, event: EventId) -> OwnedMutexGuard<()> {
        self.session_type_locks.get(event, Mutex::default).lock_owned().await
    }

    pub(super) fn quota(&self, token: Option<&Token>) -> Arc<Semaphore> {
        self.quotas.get(token.map(Token::digest), || Semaphore::new(REQUESTS_PER_TOKEN))
    }

    /// The connections for `url`. Reading the system's trust store takes longer than many calls, so only HTTPS does.
    pub(super) fn pool(&self, url: &Url) -> Result<&reqwest::Client> {
        let is_secure = url.scheme() == "https";
        let pool = if is_secure { &self.secure } else { &self.plain }.get_or_init(|| {
            let mut builder = reqwest::Client::builder()
                .user_agent(concat!("indico-mcp/", env!("CARGO_PKG_VERSION")))
                .redirect(reqwest::redirect::Policy::none());
            if !is_secure {
                builder = builder.tls_certs_only([]);
            }
            if self.is_loopback() && !is_secure {
                builder = builder.no_proxy();
            }
            builder.build().map_err(|error| Error::unavailable(format!("HTTP could not be set up: {error}.")))
        });
        pool.as_ref().map_err(Clone::clone)
    }
}

/// A personal token. It has no `Debug` or `Display`, so it cannot end up in a message.
#[derive(Clone)]
pub struct Token(HeaderValue);

impl Token {
    pub fn new(secret: &str) -> Result<Self> {
        let secret = secret.trim();
        let is_word = !secret.is_empty() && secret.bytes().all(|byte| byte.is_ascii_graphic());
        let header = HeaderValue::from_str(&format!("Bearer {secret}")).ok().filter(|_| is_word);
        let mut header =
            header.ok_or_else(|| Error::auth("the token is empty or has characters that no token has."))?;
        header.set_sensitive(true);
        Ok(Self(header))
    }

    /// Tells callers apart without keeping their tokens.
    pub fn digest(&self) -> [u8; 32] {
        Sha256::digest(self.0.as_bytes()).into()
    }

    /// Such a token has the scopes of its sign-in, and no page on which to add one.
    pub(super) fn is_from_sign_in(&self) -> bool {
        self.0.as_bytes().starts_with(b"Bearer indo_")
    }

    pub(super) fn header(&self) -> HeaderValue {
        self.0.clone()
    }

    pub(super) fn redact(&self, text: &str) -> String {
        let secret = self.0.to_str().unwrap_or_default().trim_start_matches("Bearer ");
        // A typing slip such as "x" would otherwise blank out parts of ordinary words.
        if secret.len() < 8 { text.to_owned() } else { text.replace(secret, "[token]") }
    }
}
