//! Over-long input, in every parameter of every tool.

use std::net::TcpListener;

use serde_json::{Value, json};

use crate::{OPEN_GATES, definitions, start};

/// Arguments that have `text` in one place, for each place that takes text, with that place's name.
fn with_text(schema: &Value, name: &str, text: &str) -> Vec<(String, Value)> {
    let inside = |(name, property): (&String, &Value)| {
        let found = with_text(property, name, text).into_iter();
        found.map(|(place, value)| (place, json!({name: value}))).collect::<Vec<_>>()
    };
    match schema["type"].as_str().unwrap() {
        "string" => vec![(name.to_owned(), text.into())],
        "array" => with_text(&schema["items"], name, text).into_iter().map(|(at, item)| (at, json!([item]))).collect(),
        "object" => schema["properties"].as_object().unwrap().iter().flat_map(inside).collect(),
        _ => Vec::new(),
    }
}

#[test]
fn only_prose_may_be_long_and_nothing_else_reaches_indico_or_comes_back_in_the_error() {
    let indico = TcpListener::bind("127.0.0.1:0").unwrap();
    indico.set_nonblocking(true).unwrap();
    let url = format!("http://{}", indico.local_addr().unwrap());
    let mut server = start(&[OPEN_GATES, &[("INDICO_TOOLSETS", "all"), ("INDICO_URL", &url)]].concat());
    let mut unlimited = std::collections::BTreeSet::new();
    for tool in definitions("all") {
        for (place, arguments) in with_text(&tool["inputSchema"], "", &"x".repeat(8001)) {
            let said = server.call(tool["name"].as_str().unwrap(), arguments).error();
            assert!(said.len() < 500, "{}: {said}", tool["name"]);
            if !(said.starts_with("[too_large] ") && said.contains(&place)) {
                assert_eq!(tool["annotations"]["readOnlyHint"], false, "{}: {said}", tool["name"]);
                unlimited.insert(place);
            }
        }
    }
    let prose = ["answer", "comment", "description", "find", "introduction", "reason", "text", "value"];
    assert!(unlimited.contains("description") && unlimited.iter().all(|it| prose.contains(&&**it)), "{unlimited:?}");
    assert!(indico.accept().is_err());
}

#[test]
fn a_long_list_or_search_is_too_large_and_a_long_name_is_not_echoed() {
    let (mut server, long) = (start(&[]), "x".repeat(1 << 20));
    let said = server.call("indico_search", json!({"query": "é".repeat(1001)})).error();
    assert_eq!(said, "[too_large] query has 1001 characters; the limit is 1000.");
    let said = server.call("indico_update_contribution", json!({"keywords": vec!["a"; 10_001]})).error();
    assert_eq!(said, "[too_large] keywords has 10001 items; the limit is 10000.");
    for (method, parameters) in [
        ("tools/call", json!({"name": "indico_get_event", "arguments": {"event_id": long}})),
        ("tools/call", json!({"name": "indico_get_event", "arguments": {&long: 1}})),
        ("tools/call", json!({"name": "indico_search", "arguments": {"from_date": "x".repeat(8000)}})),
        ("tools/call", json!({"name": long})),
        ("prompts/get", json!({"name": long})),
        ("resources/read", json!({"uri": long})),
    ] {
        let reply = server.request(method, parameters);
        assert!(reply["error"].is_object() || reply["result"]["isError"] == true, "{method}");
        assert!(reply.to_string().len() < 1000, "{method} gave {} bytes", reply.to_string().len());
    }
}
