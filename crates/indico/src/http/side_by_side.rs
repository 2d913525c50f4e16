//! Writes that do not depend on each other.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use futures::StreamExt;
use indico_model::Result;

use super::{REQUESTS_PER_TOKEN, Writer};

/// Gives their outcomes in order. After a failure no further one starts, but those under way finish, so that the error
/// can tell what was done.
pub async fn until_failure<T>(writes: Vec<impl Future<Output = Result<T>>>) -> Result<Vec<T>> {
    let (failed, mut running) = (&AtomicBool::new(false), Vec::new());
    for (place, write) in writes.into_iter().enumerate() {
        running.push(async move {
            if failed.load(Ordering::Relaxed) {
                return (place, None);
            }
            (place, Some(write.await.inspect_err(|_| failed.store(true, Ordering::Relaxed))))
        });
    }
    let mut outcomes: Vec<_> = futures::stream::iter(running).buffer_unordered(REQUESTS_PER_TOKEN).collect().await;
    outcomes.sort_by_key(|(place, _)| *place);
    outcomes.into_iter().filter_map(|(_, outcome)| outcome).collect()
}

impl Writer {
    /// As [`until_failure`], and tells the caller how far it is.
    pub async fn side_by_side(&self, activity: &str, writes: Vec<impl Future<Output = Result<()>>>) -> Result<()> {
        let (done, total, mut counted) = (&AtomicU64::new(0), writes.len() as u64, Vec::new());
        for write in writes {
            counted.push(async move {
                write.await.map(|()| self.progress(done.fetch_add(1, Ordering::Relaxed) + 1, total, activity))
            });
        }
        until_failure(counted).await.map(drop)
    }
}
