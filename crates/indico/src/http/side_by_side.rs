//! Writes that do not depend on each other.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use futures::StreamExt;
use indico_model::Result;

use super::{REQUESTS_PER_TOKEN, Writer};

impl Writer {
    /// After a failure no further one starts, but those under way finish, so that the error can tell what was done.
    pub async fn side_by_side(&self, activity: &str, writes: Vec<impl Future<Output = Result<()>>>) -> Result<()> {
        let (failed, done, total) = (&AtomicBool::new(false), &AtomicU64::new(0), writes.len() as u64);
        let mut running = Vec::new();
        for write in writes {
            running.push(async move {
                if failed.load(Ordering::Relaxed) {
                    return Ok(());
                }
                write.await.inspect_err(|_| failed.store(true, Ordering::Relaxed))?;
                self.progress(done.fetch_add(1, Ordering::Relaxed) + 1, total, activity);
                Ok(())
            });
        }
        let outcomes: Vec<Result<()>> =
            futures::stream::iter(running).buffer_unordered(REQUESTS_PER_TOKEN).collect().await;
        outcomes.into_iter().collect()
    }
}
