//! All that the runtime knows of the tools.

use indico_model::Cause;

use super::{Settings, Tool};

pub struct Catalogue {
    pub toolsets: &'static [Toolset],
    /// What a caller can do about the cause of an error or a warning.
    pub advice: fn(&Cause, &Settings) -> String,
}

#[derive(Debug, Clone, Copy)]
pub struct Toolset {
    pub name: &'static str,
    pub is_default: bool,
    /// What its reading tools allow, in a few words for the server's instructions and the manual. Empty if it has none.
    pub reads: &'static str,
    /// The same for its writing tools.
    pub writes: &'static str,
    pub tools: fn() -> Vec<Tool>,
}

impl Toolset {
    /// `None` if read-only mode leaves nothing of it.
    pub fn allows(&self, read_only: bool) -> Option<String> {
        let parts = [self.reads, if read_only { "" } else { self.writes }];
        let parts: Vec<_> = parts.into_iter().filter(|part| !part.is_empty()).collect();
        (!parts.is_empty()).then(|| parts.join("; "))
    }
}

impl PartialEq for Toolset {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Catalogue {
    /// Every tool, in a stable order.
    pub fn tools(&self) -> Vec<(Toolset, Tool)> {
        self.toolsets.iter().flat_map(|set| (set.tools)().into_iter().map(|tool| (*set, tool))).collect()
    }
}
