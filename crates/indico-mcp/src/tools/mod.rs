//! The catalogue. A tool is one file: its declaration, parameters, result and handler.

mod abstracts;
mod access;
mod advice;
mod agenda;
pub mod commands;
pub mod common;
mod events;
mod history;
mod material;
mod papers;
mod participants;
mod registration;
mod rooms;
mod site;
mod surveys;

use crate::runtime::{Catalogue, Toolset};

pub static CATALOGUE: Catalogue = Catalogue { toolsets: TOOLSETS, advice: advice::advice };

const TOOLSETS: &[Toolset] = &[
    Toolset { name: "events", is_default: true, tools: events::tools },
    Toolset { name: "agenda", is_default: true, tools: agenda::tools },
    Toolset { name: "material", is_default: true, tools: material::tools },
    Toolset { name: "registration", is_default: true, tools: registration::tools },
    Toolset { name: "history", is_default: true, tools: history::tools },
    Toolset { name: "access", is_default: false, tools: access::tools },
    Toolset { name: "rooms", is_default: false, tools: rooms::tools },
    Toolset { name: "abstracts", is_default: false, tools: abstracts::tools },
    Toolset { name: "papers", is_default: false, tools: papers::tools },
    Toolset { name: "surveys", is_default: false, tools: surveys::tools },
    Toolset { name: "participants", is_default: false, tools: participants::tools },
    Toolset { name: "site", is_default: false, tools: site::tools },
];

/// Lists a toolset's files, each of which has a `tool()`, in the order that clients see them.
macro_rules! toolset {
    ($($tool:ident),* $(,)?) => {
        pub fn tools() -> Vec<crate::runtime::Tool> {
            vec![$($tool::tool()),*]
        }
    };
}
use toolset;

/// What nearly every tool's file needs.
mod prelude {
    pub use indico::{Client, Writer};
    pub use indico_model::ids::*;
    pub use indico_model::{Changes, Error, Result};
    pub use schemars::JsonSchema;
    pub use serde::{Deserialize, Serialize};
    pub use serde_json::json;

    pub use crate::runtime::{Call, Change, Deletes, Effects, Losses, Mails, Preview, Receipt, Tool, Undo};

    /// For `#[serde(default = "yes")]`.
    pub fn yes() -> bool {
        true
    }
}
