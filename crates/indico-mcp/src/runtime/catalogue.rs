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
    pub tools: fn() -> Vec<Tool>,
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
