//! What is held, asked, told and noted when an agent writes a file or runs a command. It knows of no host.
//!
//! A [`Watch`] is one workspace during one half of one [`Call`]. Before the call it only keeps versions and holds.
//! After it, it records and tells, in one way for every tool and for the shell.

mod after;
mod before;
mod call;
mod commands;
mod flags;
mod memory;
pub mod shell;
mod typed;
mod verdict;
mod watch;

pub use call::{Call, NewText};
pub use memory::project_watched;
pub use verdict::{Concern, Decision, Verdict};
pub use watch::{Watch, may_be_an_output};

#[cfg(test)]
mod tests;
