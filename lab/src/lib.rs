//! A real Indico on loopback, for tests, the demo and the benchmark.
