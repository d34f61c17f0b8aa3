//! The per-port database, its workers and the outbox.
