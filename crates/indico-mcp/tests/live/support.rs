//! What every live test uses.

use std::collections::BTreeSet;

use lab::{Change, HttpServer, Lab, Mail};
use tempfile::TempDir;

pub use crate::common::*;

pub fn lab() -> &'static Lab {
    Lab::get()
}

/// One value from Indico's database.
pub fn stored(query: &str) -> Value {
    let rows = lab().sql(query);
    assert_eq!(rows.len(), 1, "{query} gave {rows:?}");
    rows[0].as_object().unwrap().values().next().unwrap().clone()
}

/// A new account with its own token and mailbox.
pub fn account(name: &str) -> Value {
    lab().fixture("user", json!({"name": name}))
}

/// What an account or a registrant has been sent so far.
pub fn mails(person: &Value) -> Vec<Mail> {
    lab().mails_to(person["email"].as_str().unwrap())
}

/// `deploy/nginx.conf` for these replicas, less its certificate.
pub fn nginx_example(address: &str, replicas: &[HttpServer; 2]) -> String {
    std::fs::read_to_string(lab::repository().join("deploy/nginx.conf"))
        .unwrap()
        .replace("443 ssl", address)
        .replace("ssl_certificate", "# ssl_certificate")
        .replace("127.0.0.1:8001", replicas[0].address())
        .replace("127.0.0.1:8002", replicas[1].address())
}

impl Agent {
    /// One of the seeded tokens: `manager`, `reader`, `manager_classic_only`…
    pub fn seeded(token: &str) -> Self {
        Self::with(&[("INDICO_TOKEN", lab().token(token))])
    }

    pub fn manager() -> Self {
        Self::seeded("manager")
    }

    /// The manager, with `INDICO_ALLOW_DELETE`.
    pub fn deleter() -> Self {
        Self::with(&[("INDICO_TOKEN", lab().token("manager")), ("INDICO_ALLOW_DELETE", "1")])
    }

    /// A user from the `user` fixture.
    pub fn of(user: &Value) -> Self {
        Self::with(&[("INDICO_TOKEN", user["token"].as_str().unwrap())])
    }

    /// With an upload folder that holds these files, by name and content, for as long as it is kept.
    pub fn uploading(token: &str, files: &[(&str, &str)]) -> (Self, TempDir) {
        let folder = TempDir::new().unwrap();
        files.iter().for_each(|(name, content)| std::fs::write(folder.path().join(name), content).unwrap());
        (Self::with(&[("INDICO_TOKEN", token), ("INDICO_UPLOAD_DIR", folder.path().to_str().unwrap())]), folder)
    }

    pub fn anonymous() -> Self {
        Self::with(&[])
    }

    /// `settings` override the lab's address and the toolsets.
    pub fn with(settings: &[(&str, &str)]) -> Self {
        Self::at(lab().url(), settings)
    }

    /// A call that must fail with `code` and leave every row of its event as it was. Gives the message.
    #[track_caller]
    pub fn refusal(&mut self, tool: &str, arguments: Value, code: &str) -> String {
        let before = lab().snapshot(arguments["event_id"].clone());
        let message = self.fails(tool, arguments.clone(), code);
        assert_eq!(before.diff(&lab().snapshot(arguments["event_id"].clone())), []);
        message
    }

    /// A [refusal](Self::refusal) whose message must name a value, an id, a parameter or a setting.
    #[track_caller]
    pub fn refuses(&mut self, tool: &str, arguments: Value, code: &str, named: &str) {
        assert_mentions(self.refusal(tool, arguments, code), named);
    }

    /// A call after which exactly these columns (`contributions.title`) and rows (`+persons`, `-persons`) of its
    /// event differ in Indico's database.
    #[track_caller]
    pub fn changes_only(&mut self, tool: &str, arguments: Value, expected: &[&str]) -> Value {
        let before = lab().snapshot(arguments["event_id"].clone());
        let result = self.ok(tool, arguments.clone());
        let mut changes = before.diff(&lab().snapshot(arguments["event_id"].clone()));
        // At a form's first save, Indico stores a row that says "nothing" for each unset setting and custom field.
        let says_nothing = |row: &Value| {
            ["value", "data"].iter().any(|key| row.get(key).is_some_and(|held| held.is_null() || held == ""))
        };
        changes.retain(|change| !(change.name().starts_with('+') && says_nothing(&change.to)));
        let changed: BTreeSet<_> = changes.iter().map(Change::name).collect();
        assert_eq!(
            changed,
            expected.iter().map(ToString::to_string).collect(),
            "{tool} {arguments} changed {changes:#?}"
        );
        result
    }

    /// A call and its undo, after which nothing of its event differs in Indico's database. Gives both results.
    #[track_caller]
    pub fn is_undone_exactly(&mut self, tool: &str, arguments: Value, reopen: bool) -> [Value; 2] {
        let before = lab().essence(arguments["event_id"].clone());
        let result = self.ok(tool, arguments.clone());
        assert_ne!(before.diff(&lab().essence(arguments["event_id"].clone())), [], "{tool} changed nothing");
        let undone = self.ok("undo", json!({"change_id": result["change_id"], "reopen": reopen}));
        let left = before.diff(&lab().essence(arguments["event_id"].clone()));
        assert!(left.is_empty(), "undoing {tool} {arguments} left {left:#?}");
        [result, undone]
    }

    /// An undo of the call with this `result` that must be a conflict, name these things and change no row of `event`.
    #[track_caller]
    pub fn cannot_undo(&mut self, result: &Value, event: &Value, named: &[&str]) {
        let before = lab().snapshot(event.clone());
        assert_mentions_all(self.fails("undo", json!({"change_id": result["change_id"]}), "conflict"), named);
        assert_eq!(before.diff(&lab().snapshot(event.clone())), []);
    }

    /// A call after which neither a visitor nor a user without rights sees anything of its event, or of a copy, that
    /// was closed to them, and no mail, call, form or survey is newly set to go out or open.
    #[track_caller]
    pub fn opens_nothing(&mut self, tool: &str, arguments: Value) -> Value {
        self.opens_nothing_to(&account("")["user_id"], tool, arguments)
    }

    #[track_caller]
    pub fn opens_nothing_to(&mut self, outsider_id: &Value, tool: &str, arguments: Value) -> Value {
        let before = lab().audience(&arguments["event_id"], outsider_id);
        let result = self.ok(tool, arguments.clone());
        let opened = before.opened(&lab().audience(&arguments["event_id"], outsider_id));
        assert!(opened.is_empty(), "after {tool} {arguments}: {opened:#?}");
        result
    }
}

/// Whether this is the older of the two releases that the suite runs on.
pub fn is_old_indico() -> bool {
    lab().version() == "3.3.6"
}

impl Person {
    pub fn manager() -> Self {
        Self::without_settings().with("INDICO_URL", lab().url()).with("INDICO_TOKEN", lab().token("manager"))
    }
}
