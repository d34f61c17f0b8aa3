//! The global time service, its API and its website.
