//! What the tests of undoing abstracts and papers share.

use crate::support::*;

/// A scene of the lab, with its organiser as the caller.
pub(super) struct Scene {
    pub facts: Value,
    pub event: Value,
    pub organiser: Agent,
}

impl Scene {
    pub fn of(fixture: &str) -> Self {
        let facts = lab().fixture(fixture, json!({}));
        let organiser = Agent::with(&[("INDICO_TOKEN", facts["organiser_token"].as_str().unwrap())]);
        Self { event: facts["event"].clone(), facts, organiser }
    }

    pub fn guest(&self) -> Agent {
        Agent::with(&[("INDICO_TOKEN", self.facts["guest_token"].as_str().unwrap())])
    }

    pub fn in_event(&self, arguments: Value) -> Value {
        with(&json!({"event_id": self.event}), arguments)
    }

    #[track_caller]
    pub fn ok(&mut self, tool: &str, arguments: Value) -> Value {
        self.organiser.ok(tool, self.in_event(arguments))
    }

    #[track_caller]
    pub fn undo(&mut self, result: &Value) -> Value {
        self.organiser.ok("undo", json!({"change_id": result["change_id"]}))
    }

    #[track_caller]
    pub fn is_undone_exactly(&mut self, tool: &str, arguments: Value) -> [Value; 2] {
        self.organiser.is_undone_exactly(tool, self.in_event(arguments), false)
    }

    /// The undo is refused with these words, and is exact with `reopen`.
    #[track_caller]
    pub fn is_undone_by_reopening(&mut self, tool: &str, arguments: Value, named: &str) {
        let before = lab().essence(self.event.clone());
        let result = self.ok(tool, arguments);
        self.cannot_undo(&result, &[named, "reopen: true"]);
        self.organiser.ok("undo", json!({"change_id": result["change_id"], "reopen": true}));
        self.is_as(&before);
    }

    #[track_caller]
    pub fn cannot_undo(&mut self, result: &Value, named: &[&str]) {
        self.organiser.cannot_undo(result, &self.event, named);
    }

    /// The undo is a conflict after the statement `work`, which `revert` then takes back.
    #[track_caller]
    pub fn is_stopped_by(&mut self, result: &Value, [work, revert]: [String; 2], named: &[&str]) {
        lab().sql(&work);
        self.cannot_undo(result, named);
        lab().sql(&revert);
    }

    #[track_caller]
    pub fn is_as(&self, before: &lab::Snapshot) {
        assert_eq!(before.diff(&lab().essence(self.event.clone())), []);
    }
}

/// The statements that give a column of some rows a value, and the old one again.
pub(super) fn setting(table: &str, column: &str, [new, old]: [&str; 2], rows: &str) -> [String; 2] {
    [new, old].map(|value| format!("update {table} set {column} = {value} where {rows}"))
}
