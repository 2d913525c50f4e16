//! Input past a limit is refused quickly.
