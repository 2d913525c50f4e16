//! The timetable as one self-contained page: an MCP App, or a file.

use serde_json::Value;

/// How every page begins, which tells it from a file that must not be replaced.
pub const OPENING: &str = "<!doctype html>\n<!-- indico-mcp timetable -->\n";

const FRAME: &str = include_str!("frame.html");
const STYLE: &str = concat!(include_str!("page.css"), include_str!("grid.css"), include_str!("print.css"));
/// One module, so the files share their names.
const SCRIPT: &str = concat!(
    include_str!("dom.js"),
    include_str!("time.js"),
    include_str!("model.js"),
    include_str!("search.js"),
    include_str!("changes.js"),
    include_str!("problems.js"),
    include_str!("card.js"),
    include_str!("layout.js"),
    include_str!("grid.js"),
    include_str!("list.js"),
    include_str!("heading.js"),
    include_str!("print.js"),
    include_str!("page.js"),
);

/// With a drawing, the page stands alone. Without one, it waits for an MCP host to send it.
pub fn page(drawing: Option<&Value>) -> String {
    let start = match drawing {
        // No text in it can end the script.
        Some(drawing) => format!("draw({});", drawing.to_string().replace('<', "\\u003c")),
        None => include_str!("host.js").to_owned(),
    };
    format!("{OPENING}{FRAME}<style>\n{STYLE}</style>\n<script type=\"module\">\n{SCRIPT}\n{start}\n</script>\n")
}
