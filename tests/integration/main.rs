//! Tests of the real binary, in one program so that linking stays quick.

mod bad_input;
mod capabilities;
mod check;
mod client;
mod clients;
mod commands;
mod diagnostics;
mod editor_changes;
mod features;
mod git;
mod manual;
mod parity;
mod privacy;
mod project;
mod released;
mod repository;
mod restructure;
mod rooms;
mod runs;
mod soak;
mod sync;
mod trace;
mod undo;
mod unwatched;
mod why;
mod windows;
