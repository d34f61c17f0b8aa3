//! The comparison, and the cases in which classic's result is known.

mod cases;
mod classic;
mod program;
mod script;
mod verdicts;
mod world;
