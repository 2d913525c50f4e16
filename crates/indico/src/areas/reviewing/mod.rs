//! What the reviewing of abstracts and of papers have in common.

mod call;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

pub use call::{CallEdit, CallFor, CallState, Prepared};

use crate::events::Event;
use crate::{Client, markdown};
use indico_model::ids::{AbstractId, EventId};
use indico_model::text::comma_list;
use indico_model::time::LocalTime;
use indico_model::{Error, Result};

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Review {
    #[serde(skip)]
    pub(crate) id: u32,
    pub reviewer: String,
    pub time: LocalTime,
    /// An abstract's track, or a paper's `content` or `layout`.
    pub reviewed_for: String,
    /// What the reviewer proposes.
    pub action: String,
    #[serde(flatten)]
    pub details: Proposed,
    /// The mean of its ratings.
    pub score: Option<f64>,
    /// By question title.
    pub answers: Map<String, Value>,
    pub comment: String,
}

/// What goes with the action that an abstract's reviewer proposes.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Proposed {
    pub proposed_type: String,
    pub proposed_tracks: Vec<String>,
    /// To merge it into, or of which it is a duplicate.
    pub other_abstract_id: Option<AbstractId>,
}

#[derive(Debug, Clone, Serialize)]
pub struct Comment {
    #[serde(skip)]
    pub(crate) id: u32,
    #[serde(skip)]
    pub(crate) is_editable: bool,
    pub author: String,
    pub time: LocalTime,
    pub visibility: Visibility,
    pub text: String,
}

// The widest circle that may read a comment; each includes those before it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Visibility {
    Judges,
    Conveners,
    Reviewers,
    Contributors,
    Users,
}

impl Visibility {
    /// What the caller asked for, or else the narrowest on offer.
    pub(crate) fn among(offered: &[Self], wanted: Option<Self>) -> Result<Self> {
        let fitting = offered.iter().copied().find(|offer| wanted.is_none_or(|wanted| wanted == *offer));
        let choices = || comma_list(offered.iter().map(name_of), 5);
        fitting.ok_or_else(|| Error::invalid_input(format!("visibility: here you may choose {}.", choices())))
    }
}

impl Comment {
    /// The text as it is sent.
    pub(crate) fn checked(text: &str) -> Result<String> {
        let text = Some(markdown::to_store("text", text)?).filter(|text| !text.is_empty());
        text.ok_or_else(|| Error::invalid_input("text must not be empty."))
    }

    /// The look that confirms a comment. Its writer may edit it, which sets it apart from most that others add.
    pub(crate) fn added(before: &[Self], after: Vec<Self>) -> Option<Self> {
        after.into_iter().rfind(|comment| comment.is_editable && before.iter().all(|old| old.id != comment.id))
    }
}

/// A review as Indico now has it. `changed` is for one that existed before.
#[derive(Debug, Serialize)]
pub struct SavedReview {
    #[serde(flatten)]
    review: Review,
    #[serde(skip_serializing_if = "Option::is_none")]
    changed: Option<indico_model::Changes>,
}

impl SavedReview {
    pub(crate) fn new(before: Option<&Review>, review: Review) -> Self {
        let changed =
            before.map(|before| indico_model::Changes::between(&serde_json::json!(before), &serde_json::json!(review)));
        Self { review, changed }
    }
}

/// The name that an enumeration's value has in JSON, which is Indico's name for it too.
pub(crate) fn name_of(variant: impl Serialize) -> String {
    serde_json::json!(variant).as_str().unwrap_or_default().to_owned()
}

/// Any role in an event lets its holder read it. Says so of those who join a team, unless the event is public.
pub async fn access_gained(client: &Client, event: EventId, joining: &[impl std::fmt::Display]) -> Option<String> {
    if joining.is_empty() || Event::read(client, event).await.is_ok_and(|header| !header.is_protected) {
        return None;
    }
    Some(format!("Being on a reviewing team lets {} read this protected event.", comma_list(joining, 20)))
}

/// Highest score first, and those without one last.
pub fn rank<T>(items: &mut [T], score: impl Fn(&T) -> Option<f64>) {
    let score = |item: &T| score(item).unwrap_or(f64::NEG_INFINITY);
    items.sort_by(|a, b| score(b).total_cmp(&score(a)));
}
