//! Jupyter notebooks: a page for each cell, with what it printed.

use serde_json::Value;

use crate::html;
use crate::pages::RawPage;

const PICTURE: &str = "[picture]";

/// `None` if the text is no notebook.
pub(crate) fn pages(text: &str) -> Option<Vec<RawPage>> {
    if !text.trim_start().starts_with('{') || !text.contains("\"nbformat\"") {
        return None;
    }
    let notebook: Value = serde_json::from_str(text).ok()?;
    notebook.get("nbformat")?;
    // Until 2015, the cells were in a worksheet.
    let cells = notebook.get("cells").or(notebook.pointer("/worksheets/0/cells"))?.as_array()?;
    Some(cells.iter().map(cell_text).filter(|text| !text.trim().is_empty()).map(RawPage::from).collect())
}

fn cell_text(cell: &Value) -> String {
    let source = joined(cell, "source").or_else(|| joined(cell, "input")).unwrap_or_default();
    let outputs = cell.get("outputs").and_then(Value::as_array).into_iter().flatten();
    let printed: Vec<_> = outputs.filter_map(output_text).map(|text| as_on_a_terminal(&text)).collect();
    let text = if printed.is_empty() { source } else { format!("{source}\n\nOutput:\n{}", printed.join("\n")) };
    without_base64(&text)
}

fn output_text(output: &Value) -> Option<String> {
    if let Some(name) = joined(output, "ename") {
        return Some(format!("{name}: {}", joined(output, "evalue").unwrap_or_default()));
    }
    let Some(data) = output.get("data") else { return joined(output, "text") };
    // For a thing that shows itself otherwise, the plain text is only its type: <Figure size 640x480>.
    let plain = joined(data, "text/plain");
    if plain.as_ref().is_some_and(|plain| !plain.starts_with('<')) {
        return plain;
    }
    let has_picture = data.as_object()?.keys().any(|kind| kind.starts_with("image/"));
    joined(data, "text/markdown")
        .or_else(|| joined(data, "text/latex"))
        .or_else(|| has_picture.then(|| PICTURE.to_owned()))
        .or_else(|| joined(data, "text/html").map(|source| html::text(&source)))
        .or(plain)
}

/// A text is stored whole, or as a list of its lines.
fn joined(parent: &Value, key: &str) -> Option<String> {
    match parent.get(key)? {
        Value::Array(lines) => Some(lines.iter().filter_map(Value::as_str).collect()),
        text => text.as_str().map(str::to_owned),
    }
}

/// Without the codes for colours, and with only the last state of a progress bar.
fn as_on_a_terminal(printed: &str) -> String {
    let mut parts = printed.split("\u{1b}[");
    let first = parts.next().unwrap_or_default();
    let rest = parts.map(|part| part.split_once(|c: char| c.is_ascii_alphabetic()).map_or(part, |(_, rest)| rest));
    let plain: String = [first].into_iter().chain(rest).collect();
    let lines = plain.lines().map(|line| line.rsplit('\r').find(|state| !state.trim().is_empty()).unwrap_or_default());
    lines.collect::<Vec<_>>().join("\n")
}

fn without_base64(text: &str) -> String {
    let is_base64 = |letter: char| letter.is_ascii_alphanumeric() || "+/=".contains(letter);
    let mut parts = text.split(";base64,");
    let first = parts.next().unwrap_or_default();
    [first].into_iter().chain(parts.flat_map(|part| [";base64,…", part.trim_start_matches(is_base64)])).collect()
}
