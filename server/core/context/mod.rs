//! What a stage loads: the parts, their cost and their text.

mod blanks;
mod bundle;
mod choice;
mod cost;
mod item;
mod links;
mod load;
mod loader;
mod orders;
mod portions;
mod units;

pub use blanks::is_a_form_or_guide;
pub use bundle::Bundle;
pub use choice::files_in_run;
pub use cost::{Cost, Saving, disclaimer, row_tokens, whole_workspace};
pub use item::{Item, OnDemand, Uncounted, is_binary, may_have_text};
pub use load::Load;

#[cfg(test)]
mod extent_tests;
#[cfg(test)]
mod run_tests;
#[cfg(test)]
mod tests;
