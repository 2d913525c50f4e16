//! What was measured, and how it is written in a table.

use std::time::Duration;

use lab::Request;

#[derive(Clone, Default)]
pub struct Figures {
    pub calls: usize,
    /// In the order in which they began.
    pub requests: Vec<Request>,
    pub result_bytes: usize,
    pub time: Duration,
    /// The program's processor time.
    pub cpu: Duration,
    pub memory: Option<u64>,
}

impl Figures {
    pub fn median(mut all: Vec<Self>) -> Option<Self> {
        all.sort_by_key(|figures| figures.time);
        all.get(all.len() / 2).cloned()
    }

    pub fn bytes_from_indico(&self) -> u64 {
        self.requests.iter().map(|request| request.bytes).sum()
    }

    /// The time in which Indico was working on at least one request.
    pub fn indico_time(&self) -> Duration {
        let (mut busy, mut until) = (0.0, 0.0_f64);
        for request in &self.requests {
            let end = until.max(request.started + request.seconds);
            busy += end - until.max(request.started);
            until = end;
        }
        Duration::from_secs_f64(busy)
    }

    pub fn cpu_percent(&self) -> f64 {
        100.0 * self.cpu.div_duration_f64(self.time)
    }
}

pub fn size(bytes: u64) -> String {
    match bytes {
        0..1_000 => format!("{bytes} B"),
        1_000..1_000_000 => format!("{:.1} KB", bytes as f64 / 1e3),
        _ => format!("{:.1} MB", bytes as f64 / 1e6),
    }
}

pub fn time(duration: Duration) -> String {
    match duration.as_millis() {
        0..10 => format!("{:.2} ms", duration.as_secs_f64() * 1e3),
        milliseconds @ 10..1_000 => format!("{milliseconds} ms"),
        _ => format!("{:.2} s", duration.as_secs_f64()),
    }
}
