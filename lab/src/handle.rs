//! A test's handle on the running Indico.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::{Audience, Mail, Request, Snapshot, journal, web};

/// Every method panics, with the cause, when it cannot do its job.
#[derive(Deserialize)]
pub struct Lab {
    url: String,
    version: String,
    profile: String,
    control_url: String,
    folder: PathBuf,
    tokens: BTreeMap<String, String>,
    seed: Value,
}

impl Lab {
    /// The Indico that `INDICO_LAB` describes.
    pub fn get() -> &'static Self {
        static LAB: OnceLock<Lab> = OnceLock::new();
        LAB.get_or_init(|| {
            let Some(description) = std::env::var_os("INDICO_LAB") else {
                panic!(
                    "this test needs Indico: run `cargo xtask test`, \
                     or set INDICO_LAB as `cargo xtask serve` prints it"
                );
            };
            Self::open(description.as_ref())
        })
    }

    pub(crate) fn open(description: &Path) -> Self {
        let text = std::fs::read_to_string(description).unwrap_or_else(|error| {
            let path = description.display();
            panic!("cannot read {path}: {error}. Is `cargo xtask serve` still running?")
        });
        serde_json::from_str(&text).expect("the lab's description is valid")
    }

    /// Indico's address, with its prefix if it has one and no trailing slash.
    pub fn url(&self) -> &str {
        &self.url
    }

    /// Indico's version, such as `3.3.14`.
    pub fn version(&self) -> &str {
        &self.version
    }

    /// Whether this is the profile that speaks only French, restricts keywords and affiliations, and has old timezone tables.
    pub fn is_real_site(&self) -> bool {
        self.profile == "real-site"
    }

    /// The token of a seeded user, such as `manager`.
    pub fn token(&self, name: &str) -> &str {
        self.tokens.get(name).unwrap_or_else(|| panic!("no token {name:?}; there are {:?}", self.tokens.keys()))
    }

    /// The ids of the seeded data, which tests must not change.
    pub fn seed(&self) -> &Value {
        &self.seed
    }

    /// Runs a function of `lab/python/fixtures` with these keyword arguments.
    pub fn fixture(&self, name: &str, arguments: Value) -> Value {
        self.control(name, &arguments)
    }

    /// Runs one SQL statement and commits. Rows come as objects; times as text, in UTC.
    pub fn sql(&self, query: &str) -> Vec<Value> {
        self.control("sql", &json!({ "query": query }))
    }

    /// Every database row that belongs to the event, logs aside.
    pub fn snapshot(&self, event_id: impl Into<Value>) -> Snapshot {
        self.control("snapshot", &json!({ "event_id": event_id.into() }))
    }

    /// The same without what an undo may leave behind, such as rows that are marked as deleted.
    pub fn essence(&self, event_id: impl Into<Value>) -> Snapshot {
        self.control("essence", &json!({ "event_id": event_id.into() }))
    }

    /// What an anonymous visitor and this user can see of the event and its copies.
    pub fn audience(&self, event_id: &Value, outsider_id: &Value) -> Audience {
        self.control("audience", &json!({ "event_id": event_id, "outsider_id": outsider_id }))
    }

    /// The mails delivered to this address so far, copies included.
    pub fn mails_to(&self, address: &str) -> Vec<Mail> {
        let mut mails: Vec<Mail> = journal::read(&self.folder.join("mails.jsonl"));
        mails.retain(|mail| mail.recipients.iter().any(|to| to == address));
        mails
    }

    /// Every request that Indico has answered, for any test. The control API's are not among them.
    pub fn requests(&self) -> Vec<Request> {
        journal::read(&self.folder.join("requests.jsonl"))
    }

    /// The requests made with this token. With a fresh user's, they are exactly one test's.
    pub fn requests_by(&self, token: &str) -> Vec<Request> {
        let mut requests = self.requests();
        requests.retain(|request| request.carried(token));
        requests
    }

    fn control<T: DeserializeOwned>(&self, name: &str, arguments: &Value) -> T {
        let reply = web::agent().post(format!("{}/{name}", self.control_url)).send(arguments.to_string());
        let (status, text) = web::read(reply).unwrap_or_else(|error| panic!("{} does not answer: {error}", self.url));
        assert!(status == 200, "the fixture {name} failed:\n{text}");
        serde_json::from_str(&text).expect("the control API answers in JSON")
    }
}
