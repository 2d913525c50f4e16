//! The call for abstracts, from opening it to accepting talks.

mod comment_abstract;
mod create_track;
mod get_abstract;
mod judge_abstracts;
mod list_abstracts;
mod list_tracks;
mod review_abstract;
mod set_call_for_abstracts;
mod submit_abstract;

use indico_model::time::Zone;

use crate::tools::prelude::*;

super::toolset![
    set_call_for_abstracts,
    list_tracks,
    create_track,
    list_abstracts,
    get_abstract,
    submit_abstract,
    review_abstract,
    comment_abstract,
    judge_abstracts,
];

/// A result about one abstract.
#[derive(Serialize)]
struct About<T> {
    event_id: EventId,
    abstract_id: AbstractId,
    #[serde(flatten)]
    details: T,
    timezone: Zone,
    url: String,
}

impl<T> About<T> {
    fn new(call: &Call, event_id: EventId, abstract_id: AbstractId, (details, timezone): (T, Zone)) -> Self {
        let url = indico::abstracts::url(call.client(), event_id, abstract_id);
        Self { event_id, abstract_id, details, timezone, url }
    }
}
