//! What a stage loads: the parts, their cost, their text, and whether the stage's output is up to date.

mod blanks;
mod bundle;
mod cost;
mod item;
mod links;
mod load;
mod status;
mod units;

pub use bundle::Bundle;
pub use cost::{Cost, Saving, disclaimer, row_tokens, whole_workspace};
pub use item::{Item, OnDemand, Uncounted};
pub use load::Load;
pub use status::{Run, StageState, Standing, Status};

#[cfg(test)]
mod tests;
