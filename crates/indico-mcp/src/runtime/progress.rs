//! The progress of a call as one rising number, though each of its files and stages counts from nought.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use indico::http::{Progress, ProgressListener};

/// A listener that passes on the sum of all stages so far, whenever that has risen.
pub(super) fn rising(listener: ProgressListener) -> ProgressListener {
    let stages = Mutex::new(Stages::default());
    Arc::new(move |Progress { done, total, message }| {
        // The lock is held while reporting, so that two threads' reports arrive in order.
        let mut stages = stages.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((done, total)) = stages.advance(done, total) {
            listener(Progress { done, total, message });
        }
    })
}

#[derive(Default)]
struct Stages {
    /// How far each has come, by its size, which is all that tells them apart.
    by_size: HashMap<u64, u64>,
    /// The sizes of those that another of the same size has followed.
    ended: u64,
    reported: Option<u64>,
}

impl Stages {
    fn advance(&mut self, done: u64, size: u64) -> Option<(u64, u64)> {
        if self.by_size.insert(size, done).is_some_and(|before| done < before) {
            self.ended += size;
        }
        let done = self.ended + self.by_size.values().sum::<u64>();
        (Some(done) > self.reported).then(|| {
            self.reported = Some(done);
            (done, self.ended + self.by_size.keys().sum::<u64>())
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn reported(steps: &[(u64, u64)]) -> Vec<(u64, u64)> {
        let mut stages = Stages::default();
        steps.iter().filter_map(|(done, size)| stages.advance(*done, *size)).collect()
    }

    #[test]
    fn stages_add_up_whether_they_follow_each_other_or_overlap() {
        assert_eq!(reported(&[(0, 2), (1, 2), (1, 2), (2, 2)]), [(0, 2), (1, 2), (2, 2)]);
        assert_eq!(reported(&[(1, 2), (2, 2), (1, 2), (2, 2)]), [(1, 2), (2, 2), (3, 4), (4, 4)]);
        assert_eq!(reported(&[(1, 2), (1, 3), (2, 2), (3, 3)]), [(1, 2), (2, 5), (3, 5), (5, 5)]);
    }
}
