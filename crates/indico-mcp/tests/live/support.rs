//! What every live test uses.

pub use serde_json::{Value, json};

use std::collections::BTreeSet;

use lab::{Change, Lab, Mcp};

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_indico-mcp");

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

/// One field of each item in a list.
pub fn each(list: &Value, key: &str) -> Value {
    list.as_array().unwrap_or_else(|| panic!("not a list: {list}")).iter().map(|item| item[key].clone()).collect()
}

#[track_caller]
pub fn assert_mentions(text: impl ToString, words: &str) {
    let text = text.to_string();
    assert!(text.contains(words), "{words:?} is not in {text}");
}

/// The program over stdio, with every toolset on.
pub struct Agent {
    pub mcp: Mcp,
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

    pub fn anonymous() -> Self {
        Self::with(&[])
    }

    /// `settings` override the lab's address and the toolsets.
    pub fn with(settings: &[(&str, &str)]) -> Self {
        let usual = [("INDICO_URL", lab().url()), ("INDICO_TOOLSETS", "all")];
        Self { mcp: Mcp::start(PROGRAM, &[&usual, settings].concat()) }
    }

    /// A call that must succeed. Every result is also held to the rules for results.
    #[track_caller]
    pub fn ok(&mut self, tool: &str, arguments: Value) -> Value {
        let result = self.mcp.call(&format!("indico_{tool}"), arguments);
        assert!(!result.is_error, "{tool} failed: {}", result.text);
        assert!(result.text.chars().count() <= 25_000, "{tool} gave {} bytes", result.text.len());
        assert_eq!(serde_json::from_str::<Value>(&result.text).unwrap(), result.structured);
        assert!(!result.text.contains("indp_"), "{tool} shows a token");
        result.structured
    }

    /// A call that must fail with `code`. Gives the message.
    #[track_caller]
    pub fn fails(&mut self, tool: &str, arguments: Value, code: &str) -> String {
        let result = self.mcp.call(&format!("indico_{tool}"), arguments);
        assert!(result.is_error && result.text.starts_with(&format!("[{code}] ")), "{tool} gave {}", result.text);
        assert!(result.structured.is_null() && !result.text.contains("indp_"));
        result.text
    }

    /// A call that must fail with `code`, say `words`, and leave every row of its event as it was.
    #[track_caller]
    pub fn refuses(&mut self, tool: &str, arguments: Value, code: &str, words: &str) {
        let before = lab().snapshot(arguments["event_id"].clone());
        assert_mentions(self.fails(tool, arguments.clone(), code), words);
        assert_eq!(before.diff(&lab().snapshot(arguments["event_id"].clone())), []);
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

    /// Starts a call without waiting for it, and gives its id.
    pub fn begin(&mut self, tool: &str, arguments: &Value) -> u64 {
        self.mcp.send("tools/call", json!({"name": format!("indico_{tool}"), "arguments": arguments}))
    }

    /// Returns once the program has seen the cancellation.
    pub fn cancel(&mut self, call: u64) {
        self.mcp.notify("notifications/cancelled", json!({"requestId": call}));
        // Messages are taken in order.
        self.ok("list_instances", json!({}));
    }

    /// Every page of a call.
    #[track_caller]
    pub fn pages(&mut self, tool: &str, mut arguments: Value) -> Vec<Value> {
        let mut pages = vec![self.ok(tool, arguments.clone())];
        while let Some(cursor) = pages.last().unwrap().get("next_cursor") {
            arguments["cursor"] = cursor.clone();
            pages.push(self.ok(tool, arguments.clone()));
        }
        pages
    }

    /// The items of every page of a list.
    #[track_caller]
    pub fn all(&mut self, tool: &str, arguments: Value, list: &str) -> Value {
        self.pages(tool, arguments).iter().filter_map(|page| page[list].as_array()).flatten().cloned().collect()
    }
}

/// `base` with more keys.
pub fn with(base: &Value, more: Value) -> Value {
    let mut merged = base.clone();
    merged.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    merged
}

/// Whether this is the older of the two releases that the suite runs on.
pub fn is_old_indico() -> bool {
    lab().version() == "3.3.6"
}
