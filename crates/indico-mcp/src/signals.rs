//! Signals from outside.

/// Ctrl-C, or a service manager's request to stop.
pub async fn stop_requested() {
    #[cfg(unix)]
    if let Ok(mut terminate) = tokio::signal::unix::signal(tokio::signal::unix::SignalKind::terminate()) {
        return tokio::select! {
            _ = terminate.recv() => {}
            _ = tokio::signal::ctrl_c() => {}
        };
    }
    _ = tokio::signal::ctrl_c().await;
}

/// A file that reaches the system's limit on size then gives an error, like a full disk, and does not end a write.
pub fn survive_file_size_limit() {
    #[cfg(unix)]
    drop(tokio::signal::unix::signal(libc::SIGXFSZ.into()));
}
