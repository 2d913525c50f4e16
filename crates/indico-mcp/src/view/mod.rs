//! The timetable as one self-contained page: an MCP App, or a file.

use serde_json::Value;

/// How every page begins, which tells it from a file that must not be replaced.
pub const OPENING: &str = "<!doctype html>\n<!-- indico-mcp timetable -->\n";

/// With a drawing, the page stands alone. Without one, it waits for an MCP host to send it.
pub fn page(drawing: Option<&Value>) -> String {
    let start = match drawing {
        // No text in it can end the script.
        Some(drawing) => format!("draw({});", drawing.to_string().replace('<', "\\u003c")),
        None => include_str!("host.js").to_owned(),
    };
    let (frame, style, script) = (include_str!("frame.html"), include_str!("page.css"), include_str!("page.js"));
    format!("{OPENING}{frame}<style>\n{style}</style>\n<script type=\"module\">\n{script}\n{start}\n</script>\n")
}
