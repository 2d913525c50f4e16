//! Asking for no more samples than are needed.

use indico_model::time::{SHORTEST_SEASON, Timestamp};

/// Leaves out each item that lies between two others which are at most a season apart, since their samples most likely
/// settle it. `items` are in start order, and `may_skip` has the last word on the time between those two.
pub(super) fn thinned<T: Copy>(
    items: &[T],
    bounds: impl Fn(T) -> (Timestamp, Timestamp),
    may_skip: impl Fn(Timestamp, Timestamp) -> bool,
) -> Vec<T> {
    let mut kept = Vec::new();
    for (position, item) in items.iter().enumerate() {
        let is_enclosed = kept.last().zip(items.get(position + 1)).is_some_and(|(last, next)| {
            let ((before, _), (_, end), (after, _)) = (bounds(*last), bounds(*item), bounds(*next));
            end <= after && after.duration_since(before) <= SHORTEST_SEASON && may_skip(before, after)
        });
        kept.extend((!is_enclosed).then_some(*item));
    }
    kept
}
