//! Processor time, in user and kernel mode together. Linux only; elsewhere it reads as zero.

#[cfg(target_os = "linux")]
pub use linux::*;
#[cfg(not(target_os = "linux"))]
pub use other::*;

#[cfg(target_os = "linux")]
mod linux {
    use std::time::Duration;

    use nix::sys::resource::{UsageWho, getrusage};
    use nix::sys::time::TimeValLike;
    use nix::time::ClockId;
    use nix::unistd::Pid;

    const TICK: Duration = Duration::from_millis(10);

    /// What a running process has used so far, with its children that have ended.
    pub fn of_server(pid: u32) -> Duration {
        let own = ClockId::pid_cpu_clock_id(Pid::from_raw(pid.cast_signed())).and_then(ClockId::now);
        let status = std::fs::read_to_string(format!("/proc/{pid}/stat")).unwrap_or_default();
        // `cutime` and `cstime` are the 14th and 15th fields after the name.
        let fields = status.rsplit(") ").next().unwrap_or_default().split(' ');
        let ticks: u32 = fields.skip(13).take(2).flat_map(str::parse::<u32>).sum();
        own.map(Duration::from).unwrap_or_default() + TICK * ticks
    }

    /// What all the commands that this process has waited for have used.
    pub fn of_ended_commands() -> Duration {
        let used = getrusage(UsageWho::RUSAGE_CHILDREN).map(|usage| usage.user_time() + usage.system_time());
        Duration::from_micros(used.map_or(0, |used| used.num_microseconds().unsigned_abs()))
    }
}

#[cfg(not(target_os = "linux"))]
mod other {
    use std::time::Duration;

    pub fn of_server(_: u32) -> Duration {
        Duration::ZERO
    }

    pub fn of_ended_commands() -> Duration {
        Duration::ZERO
    }
}
