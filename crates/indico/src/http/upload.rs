//! Local files on their way to Indico.

use indico_model::Error;

/// An open local file, to be streamed to Indico.
pub struct Upload {
    pub name: String,
    /// `None` for the one that the name suggests.
    pub content_type: Option<String>,
    pub file: std::fs::File,
    pub size: u64,
}

/// A text that is sent as if it were a file that someone picked, which is how Indico's imports take theirs.
pub(crate) struct TextFile {
    pub field: &'static str,
    pub name: &'static str,
    pub text: String,
}

impl TextFile {
    pub fn json(json: &serde_json::Value) -> Self {
        Self { field: "json_file", name: "import.json", text: json.to_string() }
    }

    /// Of lines with commas, which the form's `delimiter` must say too.
    pub fn csv(lines: impl IntoIterator<Item = String>) -> Self {
        Self { field: "source_file", name: "import.csv", text: Vec::from_iter(lines).join("\n") }
    }
}

/// What is left of a file's name however Indico tidies its spaces and separators.
pub(crate) fn alphanumerics(name: &str) -> String {
    name.replace(|sign: char| !sign.is_alphanumeric(), "")
}

pub(crate) fn temporary_file_error(error: std::io::Error) -> Error {
    Error::unavailable(format!("A temporary file cannot be written: {error}."))
}
