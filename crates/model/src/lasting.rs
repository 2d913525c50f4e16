//! What of a write no undo takes back.

/// The reasons are whole sentences, true before the write and after it.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Lasting {
    reasons: Vec<String>,
    /// Whether nothing at all can be taken back.
    pub is_whole: bool,
}

impl Lasting {
    /// Saying it twice says it once.
    pub fn add(&mut self, reason: String) {
        if !self.reasons.contains(&reason) {
            self.reasons.push(reason);
        }
    }

    /// `None` if all can be undone.
    pub fn in_words(&self) -> Option<String> {
        (!self.reasons.is_empty()).then(|| self.reasons.join(" "))
    }
}
