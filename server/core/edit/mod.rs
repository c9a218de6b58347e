//! Changes as values. Each function returns a [`Plan`], which the server sends to the editor and the command line
//! shows or applies, so the two cannot differ.

mod adopt;
mod amended;
mod backlinks;
mod carry;
mod checks;
mod citers;
mod collections;
mod connect;
mod cutting;
mod dialect;
mod diff;
mod disk;
mod exposure;
mod extract;
mod init;
mod loads;
mod mentions;
mod migrate;
mod moves;
mod names;
mod namesakes;
mod plan;
mod promised;
mod recorder;
mod records;
mod relocate;
mod remove;
mod rename;
mod respell;
mod restore;
mod rewire;
mod room;
mod rows;
mod run_close;
mod run_files;
mod run_new;
mod run_places;
mod run_renames;
mod run_reopen;
mod scaffold;
mod setup;
mod stage_lists;
mod stages;
mod sync;

pub use adopt::{Proposal, adopt, map_to_adopt, propose};
pub use amended::Replacement;
pub use collections::{Edits, Moves};
pub use connect::{Agent, Plugin, connect};
pub use dialect::{add_input, add_output, add_part, title_of};
pub use diff::unified_diff;
pub use disk::{Entries, Entry, Journal, Route, Side, Step, Transaction};
pub use exposure::hide_copy;
pub use extract::{check_movable, find_section, move_section, place_for_section};
pub use init::{Blueprint, EXAMPLES, Occupant, init};
pub use moves::{follow_moves, move_path};
pub use names::first_free;
pub use plan::{FileEdit, Plan};
pub use promised::{is_promised, rename_output};
pub use records::{Written, approve, mark_done, record_writes};
pub use remove::remove_stage;
pub use rename::{rename_heading, rename_placeholder};
pub use restore::restore;
pub use rewire::{can_rewire, repoint, rewire};
pub use room::add_room;
pub use rows::point_at;
pub use run_close::close_run;
pub use run_new::{PlaceChoice, PlaceQuestion, Start};
pub use run_reopen::reopen_run;
pub use scaffold::{Place, add_stage, create_stage};
pub use setup::set_up;
pub use stage_lists::list_stage;
pub use stages::{UNNAMED, move_stage, numbered_folders, rename_stage, renumber};
pub use sync::{adapters, regenerate_adapters, sync};

#[cfg(test)]
mod link_tests;
#[cfg(test)]
mod properties;
#[cfg(test)]
mod tests;
