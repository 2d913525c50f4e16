//! Project tasks: test, demo, bench and docs.

fn main() {}
