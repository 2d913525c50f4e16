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
    Toolset {
        name: "events",
        is_default: true,
        reads: "find and read events",
        writes: "create, edit and copy them",
        tools: events::tools,
    },
    Toolset {
        name: "agenda",
        is_default: true,
        reads: "read timetables and talks",
        writes: "build and change them",
        tools: agenda::tools,
    },
    Toolset {
        name: "material",
        is_default: true,
        reads: "read slides and minutes",
        writes: "add links and minutes",
        tools: material::tools,
    },
    Toolset {
        name: "registration",
        is_default: true,
        reads: "list registrants and speakers",
        writes: "approve, check in",
        tools: registration::tools,
    },
    Toolset {
        name: "history",
        is_default: true,
        reads: "list the changes made",
        writes: "undo them",
        tools: history::tools,
    },
    Toolset {
        name: "access",
        is_default: false,
        reads: "see who has access, and the log",
        writes: "grant rights, protect",
        tools: access::tools,
    },
    Toolset {
        name: "rooms",
        is_default: false,
        reads: "find rooms and bookings",
        writes: "book, cancel, approve",
        tools: rooms::tools,
    },
    Toolset {
        name: "abstracts",
        is_default: false,
        reads: "read abstracts and tracks",
        writes: "run the call, submit, review, judge",
        tools: abstracts::tools,
    },
    Toolset {
        name: "papers",
        is_default: false,
        reads: "read papers and reviews",
        writes: "run the call, submit, review, judge",
        tools: papers::tools,
    },
    Toolset {
        name: "surveys",
        is_default: false,
        reads: "read surveys and results",
        writes: "create, open, answer",
        tools: surveys::tools,
    },
    Toolset {
        name: "participants",
        is_default: false,
        reads: "",
        writes: "set up registration, register, invite, mark as paid, email people",
        tools: participants::tools,
    },
    Toolset {
        name: "site",
        is_default: false,
        reads: "",
        writes: "write a conference's pages, create categories",
        tools: site::tools,
    },
];

/// Lists a toolset's files, each of which has a `tool()`, in the order that clients see them and with the titles
/// that they show. A command that only the command line has needs none.
macro_rules! toolset {
    ($($tool:ident $(: $title:literal)?),* $(,)?) => {
        pub fn tools() -> Vec<crate::runtime::Tool> {
            vec![$($tool::tool()$(.titled($title))?),*]
        }
    };
}
use toolset;

/// What nearly every tool's file needs.
mod prelude {
    pub use indico::{Client, Right, Writer};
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
