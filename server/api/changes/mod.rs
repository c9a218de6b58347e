//! Every change that a person can ask for. Each is a value, so it can be planned from an editor's text, and planned
//! again from the disk when it is made.

mod connect;
mod editor;
mod init;
mod moves;
mod records;
mod restore;
mod runs;
mod stages;
mod whole;

use std::path::PathBuf;

pub use connect::{Connect, Connection};
pub use editor::{Action, FollowMoves, Rename};
pub use init::Init;
pub use moves::{Move, MoveSection};
pub use records::{Approve, Done};
pub use restore::Restore;
pub use runs::{CloseRun, NewRun, ReopenRun};
pub use stages::{AddRoom, AddStage, MoveStage, RemoveStage, RenameStage, Renumber, Rewire};
pub(crate) use whole::has_questionnaire;
pub use whole::{Adopt, Fix, SetUp, SyncAdapters};

use crate::snapshot::Snapshot;
use icm_core::edit::Plan;
use icm_core::error::{ErrorKind, Result};

/// A plan, and the folder of the project whose journal it goes into.
type InProject = (Plan, PathBuf);

/// Declares the enum, with a variant for each struct of parameters. Each struct has a method `plan`.
macro_rules! changes {
    ($($name:ident),*) => {
#[derive(Clone, derive_more::From)]
pub enum Change {
$($name($name),)*
}

        impl Change {
            pub(crate) fn plan(&self, snapshot: &Snapshot) -> Result<InProject> {
                match self {
                    $(Self::$name(change) => change.plan(snapshot),)*
                }
            }
        }
    };
}

changes! {
    Init, Connect, Adopt, SetUp, SyncAdapters, Fix,
    AddStage, RenameStage, MoveStage, RemoveStage, Renumber, Rewire, AddRoom,
    NewRun, CloseRun, ReopenRun,
    Move, MoveSection, FollowMoves, Rename, Action,
    Done, Approve, Restore
}

impl Change {
    /// Keeps a version of the outputs that it is about. Only a restore stops if that fails, since it would lose a text.
    pub(crate) fn keep_versions(&self, snapshot: &Snapshot, plan: &mut Plan) -> Result<()> {
        let kept = match self {
            Self::Restore(restore) => return restore.keep_replaced_text(snapshot),
            Self::Done(done) => done.keep_outputs(snapshot),
            Self::Approve(approve) => approve.keep_outputs(snapshot),
            _ => Ok(()),
        };
        plan.notes.extend(kept.err().map(|error| error.message));
        Ok(())
    }

    /// Whether it names its subject by a place in a text, where something else may stand once that is saved.
    pub(crate) fn is_at_a_position(&self) -> bool {
        matches!(
            self,
            Self::MoveSection(_) | Self::Rename(_) | Self::Action(_)
        )
    }
}

/// Plans a change that can be forced. A refusal says so by its kind, only where force would help.
fn forcible(force: bool, planner: impl Fn(bool) -> Result<Plan>) -> Result<Plan> {
    match planner(force) {
        Err(error) if !force && planner(true).is_ok() => Err(error.of_kind(ErrorKind::NeedsForce)),
        planned => planned,
    }
}
