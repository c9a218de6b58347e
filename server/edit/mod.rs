//! Changes as values. Each function returns a [`Plan`], which the server sends to the editor and the command line
//! shows or applies, so the two cannot differ.

mod dialect;
mod disk;
mod init;
mod mentions;
mod names;
mod plan;
mod relocate;
mod rename;
mod respell;
mod room;
mod roster;
mod scaffold;
mod stages;
mod sync;

pub use dialect::{add_input, add_output, add_part, title_of};
pub use disk::{Entry, Journal, Route, Side, Step, Transaction};
pub use init::{Blueprint, EXAMPLES, init};
pub use plan::{FileEdit, Plan};
pub use relocate::{follow_moves, move_path};
pub use rename::{rename_heading, rename_placeholder};
pub use room::add_room;
pub use roster::list_stage;
pub use scaffold::{Place, add_stage, create_stage, repoint};
pub use stages::{UNNAMED, move_stage, numbered_folders, rename_stage, renumber};
pub use sync::{adapters, regenerate_adapters, sync};

#[cfg(test)]
mod properties;
#[cfg(test)]
mod tests;
