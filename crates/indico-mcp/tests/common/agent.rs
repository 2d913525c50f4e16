//! Running the program as an agent would.

use lab::Mcp;

use super::{PROGRAM, Value, json, with};

/// The program over stdio, with every toolset on.
pub struct Agent {
    pub mcp: Mcp,
}

impl Agent {
    /// `settings` override the toolsets.
    pub fn at(url: &str, settings: &[(&str, &str)]) -> Self {
        let usual = [("INDICO_URL", url), ("INDICO_TOOLSETS", "all")];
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

    /// The result of `read_material` with `as_image`, after which the images that it lists must follow.
    #[track_caller]
    pub fn sees(&mut self, arguments: Value) -> Value {
        let result = self.mcp.call("indico_read_material", with(&json!({"as_image": true}), arguments));
        assert!(!result.is_error, "{}", result.text);
        let seen: Value = serde_json::from_str(&result.text).unwrap();
        let images = result.raw["content"].as_array().unwrap().iter().filter(|part| part["type"] == "image");
        assert_eq!(images.count(), seen["images"].as_array().map_or(0, Vec::len));
        seen
    }

    /// A call that must fail with `code`. Gives the message.
    #[track_caller]
    pub fn fails(&mut self, tool: &str, arguments: Value, code: &str) -> String {
        let result = self.mcp.call(&format!("indico_{tool}"), arguments);
        assert!(result.is_error && result.text.starts_with(&format!("[{code}] ")), "{tool} gave {}", result.text);
        assert!(result.structured.is_null() && !result.text.contains("indp_"));
        result.text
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
