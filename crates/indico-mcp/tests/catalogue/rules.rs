use std::collections::HashSet;

use indico::Route;
use indico::http::Verb;
use indico_mcp::CATALOGUE;
use serde_json::{Value, json};

use crate::{OPEN_GATES, definitions, short_name, start};

fn names(definitions: &[Value]) -> HashSet<&str> {
    definitions.iter().map(short_name).collect()
}

#[test]
fn the_default_tools_fit_an_agents_context() {
    let tools = start(&[]).list_tools();
    let size = |tool: &Value| {
        let parts =
            [&tool["name"], &tool["title"], &tool["annotations"]["title"], &tool["description"], &tool["inputSchema"]];
        parts.map(|part| part.to_string().len()).iter().sum::<usize>()
    };
    let bytes: usize = tools.iter().map(size).sum();
    assert!(tools.len() <= 45 && bytes <= 48_000, "{} tools take {bytes} bytes", tools.len());
}

#[test]
fn every_tool_has_a_name_description_and_hints_that_all_clients_take() {
    let tools = definitions("all");
    assert_eq!(names(&tools).len(), tools.len(), "a name is used twice");
    for tool in &tools {
        let (name, description) = (tool["name"].as_str().unwrap(), tool["description"].as_str().unwrap());
        assert!(name.len() <= 40 && name.chars().all(|c| c.is_ascii_lowercase() || c == '_'), "{name}");
        assert!((20..=1000).contains(&description.len()) && description.ends_with('.'), "{name}: {description}");
        for hint in ["readOnlyHint", "destructiveHint", "idempotentHint", "openWorldHint"] {
            assert!(tool["annotations"][hint].is_boolean(), "{name} lacks {hint}");
        }
        assert_eq!(tool["inputSchema"]["properties"]["instance"]["type"], "string", "{name}");
    }
}

#[test]
fn every_tool_has_a_short_title_of_its_own_where_old_and_new_clients_look() {
    let mut titles = HashSet::new();
    for tool in definitions("all") {
        let (name, title) = (short_name(&tool), tool["title"].as_str().unwrap());
        let is_words = title.starts_with(char::is_uppercase) && title.contains(' ') && !title.contains(['_', '.']);
        assert!(is_words && title.len() <= 35, "{name} has the title {title:?}; give one in its toolset's mod.rs");
        assert!(titles.insert(title.to_owned()), "{title} is used twice");
        assert_eq!(tool["annotations"]["title"], title);
    }
}

#[test]
fn a_toolset_says_that_it_reads_or_writes_only_if_it_does() {
    for set in CATALOGUE.toolsets {
        let has = |writes: bool| (set.tools)().iter().any(|tool| tool.writes() == writes);
        assert_eq!([has(false), has(true)], [!set.reads.is_empty(), !set.writes.is_empty()], "{}", set.name);
    }
}

/// Anything else is refused, or misread, by some client or model.
const KEYWORDS: &[&str] = &[
    "type",
    "description",
    "default",
    "enum",
    "items",
    "properties",
    "required",
    "additionalProperties",
    "minimum",
    "maximum",
    "minItems",
    "maxItems",
];

fn assert_plain(schema: &Value, path: &str) {
    let node = schema.as_object().unwrap_or_else(|| panic!("{path} is not an object"));
    assert!(node.keys().all(|key| KEYWORDS.contains(&key.as_str())), "{path} has an unusual keyword: {schema}");
    assert!(schema["type"].is_string(), "{path}: {schema}");
    assert_eq!(schema["type"] == "array", node.contains_key("items"), "{path}");
    node.get("items").into_iter().for_each(|items| assert_plain(items, &format!("{path}[]")));
    for (name, property) in schema["properties"].as_object().into_iter().flatten() {
        assert_plain(property, &format!("{path}.{name}"));
    }
}

#[test]
fn every_schema_is_in_the_plain_dialect() {
    definitions("all").iter().for_each(|tool| assert_plain(&tool["inputSchema"], short_name(tool)));
}

#[test]
fn every_list_is_paged() {
    for (_, tool) in CATALOGUE.tools() {
        let is_list = ["list_", "search", "find_"].iter().any(|start| tool.name.starts_with(start));
        let properties = &tool.input_schema()["properties"];
        assert!(
            !is_list || (properties["limit"]["maximum"] == 500 && properties["cursor"].is_object()),
            "{}",
            tool.name
        );
        assert!(tool.lists.is_empty() || !tool.writes(), "{} cannot be repeated for a second page", tool.name);
    }
}

#[test]
fn reading_tools_use_no_route_that_only_writes() {
    for (_, tool) in CATALOGUE.tools().iter().filter(|(_, tool)| !tool.writes()) {
        let writes = |route: &&Route| !matches!(route.verb, Verb::Get | Verb::ReadByPost | Verb::Form);
        assert_eq!(Route::flatten(tool.routes).iter().find(writes).map(|route| route.path), None, "{}", tool.name);
    }
}

#[test]
fn read_only_mode_outranks_every_other_setting() {
    let mut server = start(&[OPEN_GATES, &[("INDICO_TOOLSETS", "all"), ("INDICO_READ_ONLY", "On")]].concat());
    let mut reading = definitions("all");
    reading.retain(|tool| tool["annotations"]["readOnlyHint"] == true);
    assert_eq!(server.list_tools(), reading);
    let refusal = server.call("indico_delete_event", json!({"event_id": 1, "confirm_title": "x"})).error();
    assert!(refusal.starts_with("[disabled] ") && refusal.contains("set INDICO_READ_ONLY=false,"), "{refusal}");
}

#[test]
fn deleting_uploading_and_saving_exist_only_when_allowed() {
    let (open, usual) = (definitions("default"), start(&[]).list_tools());
    let mut gated: Vec<_> = names(&open).difference(&names(&usual)).copied().collect();
    gated.sort_unstable();
    let deleting = ["delete_contribution", "delete_event", "delete_material", "delete_session"];
    assert_eq!(gated, [&deleting[..], &["download_material", "export_file", "upload_file"]].concat());
}

#[test]
fn toolsets_are_chosen_at_the_start() {
    let chosen = definitions("Rooms, registration");
    assert!(
        names(&chosen).contains("find_rooms")
            && names(&chosen).contains("set_checkin")
            && !names(&chosen).contains("whoami")
    );
}

#[test]
fn an_unknown_tool_is_a_protocol_error() {
    let mut server = start(&[]);
    let id = server.send("tools/call", json!({"name": "indico_make_coffee", "arguments": {}}));
    assert_eq!(server.response(id)["error"]["code"], -32602);
}
