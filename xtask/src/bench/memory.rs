//! Peak resident memory, read from Linux's `/proc`. Elsewhere there is no figure.

use std::fs;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

/// Runs `work`, and gives the most memory that the process and its children held meanwhile, in bytes.
pub fn watch<T>(pid: u32, work: impl FnOnce() -> T) -> (T, Option<u64>) {
    struct Finish<'a>(&'a AtomicBool);
    impl Drop for Finish<'_> {
        fn drop(&mut self) {
            self.0.store(true, Ordering::Relaxed);
        }
    }

    let finished = AtomicBool::new(false);
    std::thread::scope(|scope| {
        // Children come and go, and a process's figures end with it, so one look at the end is not enough.
        let watcher = scope.spawn(|| {
            let mut most = None;
            while !finished.load(Ordering::Relaxed) {
                most = most.max(peak(pid));
                std::thread::sleep(Duration::from_millis(1));
            }
            most.max(peak(pid))
        });
        let finish = Finish(&finished);
        let outcome = work();
        drop(finish);
        (outcome, watcher.join().ok().flatten())
    })
}

fn peak(pid: u32) -> Option<u64> {
    let status = fs::read_to_string(format!("/proc/{pid}/status")).ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    let own: u64 = line.trim_end_matches("kB").trim().parse().ok()?;
    let threads = fs::read_dir(format!("/proc/{pid}/task")).ok()?.flatten();
    let children: String = threads.flat_map(|thread| fs::read_to_string(thread.path().join("children"))).collect();
    Some(own * 1024 + children.split_whitespace().filter_map(|child| peak(child.parse().ok()?)).sum::<u64>())
}
