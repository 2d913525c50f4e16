//! One call of a tool, and what is known of its outcome.

use std::sync::LazyLock;

use indico_mcp::CATALOGUE;
use indico_mcp::runtime::Effects;
use serde_json::{Value, json};

use super::scene::start_program;

/// In arguments and queries, `$key` stands for that key of the fixture's reply.
#[derive(Default)]
pub struct Case {
    pub name: &'static str,
    pub fixture: &'static str,
    pub fixture_arguments: Value,
    pub caller: &'static str,
    pub arguments: Value,
    /// The queries for each step of a write. Those of one step belong together.
    pub steps: Vec<Vec<&'static str>>,
    pub opens: Vec<&'static str>,
    pub previewed_list: Option<&'static str>,
    pub needed_field: Option<&'static str>,
    pub unverifiable_route: Option<&'static str>,
    pub unsupported_on: Option<&'static str>,
    pub is_final: bool,
    pub undo_reopens: bool,
    pub undo_leaves: &'static [&'static str],
    pub lasting_steps: Vec<usize>,
    pub undo_renews_an_id: bool,
}

impl Case {
    /// The organiser's call, on a fixture of `lab/python/fixtures/cases.py`.
    pub fn on(fixture: &'static str, arguments: Value) -> Self {
        Self { fixture, fixture_arguments: json!({}), caller: "organiser", arguments, ..Self::default() }
    }

    pub(super) fn named(self, name: &'static str) -> Self {
        Self { name, ..self }
    }

    /// Gives the fixture arguments.
    pub fn given(self, fixture_arguments: Value) -> Self {
        Self { fixture_arguments, ..self }
    }

    /// The caller is the `guest`, who may only read the event.
    pub fn by_the_guest(self) -> Self {
        Self { caller: "guest", ..self }
    }

    /// One step of the write, as what follows `select count(*) from`. It counts 0 before the call and 1 after it.
    pub fn stores(mut self, query: &'static str) -> Self {
        self.steps.push(vec![query]);
        self
    }

    /// More of the same step: a cancellation must leave both or neither.
    pub fn together_with(mut self, query: &'static str) -> Self {
        self.steps.last_mut().expect("`stores` comes first").push(query);
        self
    }

    /// The beginning of something that the call is asked to open or arm, in the words of the audience check.
    pub fn opens(mut self, what: &'static str) -> Self {
        self.opens.push(what);
        self
    }

    /// The list in which the preview says what would change, in place of `changed`.
    pub fn previews_in(self, list: &'static str) -> Self {
        Self { previewed_list: Some(list), ..self }
    }

    /// A field of Indico's form, without which the call must fail.
    pub fn needs_field(self, name: &'static str) -> Self {
        Self { needed_field: Some(name), ..self }
    }

    /// The end of a route that changes nothing anyone can see, so that the call cannot go on if its reply is lost.
    pub fn cannot_verify(self, route: &'static str) -> Self {
        Self { unverifiable_route: Some(route), ..self }
    }

    pub fn unsupported_on(self, version: &'static str) -> Self {
        Self { unsupported_on: Some(version), ..self }
    }

    /// This call says `cannot_undo` and no more, though others of its tool can be undone.
    pub fn cannot_be_undone(self) -> Self {
        Self { is_final: true, ..self }
    }

    /// Undoing it lets more people see something or arms something, and so needs `reopen`.
    pub fn undo_reopens(self) -> Self {
        Self { undo_reopens: true, ..self }
    }

    /// The columns and rows, named as for `changes_only`, that stay after an undo because the call says so.
    pub fn undo_leaves(self, undo_leaves: &'static [&'static str]) -> Self {
        Self { undo_leaves, ..self }
    }

    /// After an undo, an id in its arguments is no longer valid: a talk that gets its slot back has a new entry.
    pub fn undo_renews_an_id(self) -> Self {
        Self { undo_renews_an_id: true, ..self }
    }

    /// The step that was named last stays after an undo.
    pub fn for_good(mut self) -> Self {
        self.lasting_steps.push(self.steps.len() - 1);
        self
    }

    pub fn effects(&self) -> Effects {
        CATALOGUE.tools().iter().find(|(_, tool)| tool.name == self.tool()).unwrap().1.effects.unwrap()
    }

    pub fn tool(&self) -> &'static str {
        self.name.split("__").next().unwrap()
    }

    /// The tool's name over MCP.
    pub fn full_name(&self) -> String {
        format!("indico_{}", self.tool())
    }

    /// The same call without `send` or with `dry_run`, whichever the tool has.
    pub fn preview_arguments(&self, arguments: &Value) -> Option<Value> {
        static TOOLS: LazyLock<Vec<Value>> =
            LazyLock::new(|| start_program("http://127.0.0.1:9", "", &[]).list_tools());
        let parameters = &TOOLS.iter().find(|tool| tool["name"] == self.full_name())?["inputSchema"]["properties"];
        let mut arguments = arguments.as_object()?.clone();
        match (parameters.get("send"), parameters.get("dry_run")) {
            (Some(_), _) => arguments.shift_remove("send"),
            (_, Some(_)) => arguments.insert("dry_run".to_owned(), true.into()),
            _ => return None,
        };
        Some(arguments.into())
    }

    /// The call must succeed, or be refused by a release that lacks the feature. Says whether it succeeded.
    #[track_caller]
    pub fn require_expected(&self, result: &lab::ToolResult, version: &str) -> bool {
        let is_supported = self.unsupported_on != Some(version);
        let is_expected = if is_supported { !result.is_error } else { result.text.starts_with("[unsupported] ") };
        assert!(is_expected, "{} on Indico {version} gave {}", self.name, result.text);
        is_supported
    }
}
