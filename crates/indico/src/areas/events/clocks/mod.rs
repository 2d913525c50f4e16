//! Makes a [`Zone`](indico_model::time::Zone) agree with a site. No API gives Indico's timezone tables, so we let it show
//! instants that we know, and note the offsets.
//!
//! - `exports`: at the times of events that exist
//! - `form`: at any instant
//! - `thinning`: which samples can be spared

mod exports;
mod form;
mod thinning;

pub(crate) use exports::users_at_edges;
pub use exports::{Span, align_bounds, align_contents, at_events};
pub use form::{ASK, align_throughout, around, at_instants};
