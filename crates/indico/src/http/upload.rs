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

/// What is left of a file's name however Indico tidies its spaces and separators.
pub(crate) fn alphanumerics(name: &str) -> String {
    name.replace(|sign: char| !sign.is_alphanumeric(), "")
}

pub(crate) fn temporary_file_error(error: std::io::Error) -> Error {
    Error::unavailable(format!("A temporary file cannot be written: {error}."))
}
