//! Scenario helpers, the course builder and benchmarks.
