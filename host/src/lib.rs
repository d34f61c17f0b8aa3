//! Runs a real engine and plays on it without a window.
