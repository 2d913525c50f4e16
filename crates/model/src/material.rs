//! What callers say of material and minutes, and the client takes as it is.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

// What a search can find. A doc comment here would become part of a schema.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ContentKind {
    Contribution,
    Minutes,
    Material,
}

/// Names one state of some minutes. Exports have no id for it, only the microsecond at which it was saved, and asking
/// for the id would take a request per meeting; so either number names it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct RevisionId(pub i64);

crate::schema_as!(RevisionId, {"type": "integer"});
