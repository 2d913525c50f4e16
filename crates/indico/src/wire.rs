//! What Indico's JSON has in many areas.

/// An object of which only the id is needed.
#[derive(Debug, Clone, serde::Deserialize)]
pub(crate) struct WithId<Id> {
    pub id: Id,
}
