//! What the lab's servers have recorded: requests and mails.

use std::fmt;
use std::path::Path;

use serde::Deserialize;
use serde::de::DeserializeOwned;

/// A request that Indico answered.
#[derive(Debug, Clone, Deserialize)]
pub struct Request {
    pub method: String,
    /// As sent, with the prefix and the query.
    pub path: String,
    pub status: u16,
    /// The size of the reply's body.
    pub bytes: u64,
    /// When Indico began, in seconds since 1970.
    pub started: f64,
    /// Indico's own time.
    pub seconds: f64,
    pub user_agent: String,
    /// What Indico logged as an error, with its traceback.
    pub error: String,
    token_tail: String,
}

impl Request {
    pub fn carried(&self, token: &str) -> bool {
        !self.token_tail.is_empty() && token.ends_with(&self.token_tail)
    }
}

impl fmt::Display for Request {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let milliseconds = self.seconds * 1000.0;
        write!(f, "{} {} -> {}", self.method, self.path, self.status)?;
        write!(f, ", {} bytes, {milliseconds:.0} ms", self.bytes)
    }
}

/// A mail that Indico sent.
#[derive(Debug, Clone, Deserialize)]
pub struct Mail {
    /// Everyone it was delivered to, blind copies included.
    pub recipients: Vec<String>,
    pub to: Vec<String>,
    pub cc: Vec<String>,
    pub subject: String,
    /// The plain-text body, or the HTML one if there is no other.
    pub text: String,
}

pub(crate) fn read<T: DeserializeOwned>(path: &Path) -> Vec<T> {
    let text = std::fs::read_to_string(path).expect("the lab is still running");
    text.split_inclusive('\n')
        // The last line may be one that a server is still writing.
        .filter(|line| line.ends_with('\n'))
        .map(|line| serde_json::from_str(line).expect("the lab's records are valid"))
        .collect()
}
