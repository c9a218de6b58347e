//! The guards on a disk that fails. What they hold and tell is tested through the hook.

use std::cell::LazyCell;
use std::io::ErrorKind;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::shell::Command;
use super::*;
use crate::disk::faulty::Faulty;
use crate::disk::{Disk, System};
use crate::edit::Journal;
use crate::history::{Cause, History, Shelf, Version};
use crate::index::Index;
use crate::receipts::Conversation;
use crate::testing::Fixture;
use crate::workspace::Workspace;

const DRAFT: &str = "stages/01-draft/output/draft.md";
const AGENTS: &str = "First.\n";
const PERSONS: &str = "First.\nMine.\n";
const NEW: &str = "Second.\nMine.\n";

/// A draft of the agent's, to which a person has added a line that is not yet kept.
struct Desk {
    fixture: Fixture,
    draft: PathBuf,
    disk: Arc<dyn Disk>,
}

impl Desk {
    fn on(disk: Arc<dyn Disk>) -> Self {
        let fixture = Fixture::new(&format!(
            "//- stages/01-draft/CONTEXT.md\n## Outputs\n- `output/draft.md`\n//- {DRAFT}"
        ));
        let draft = crate::path::join(&fixture.root, DRAFT);
        std::fs::write(&draft, AGENTS).unwrap();
        History::of(&fixture.workspace())
            .keep(&draft, Cause::AgentWrote)
            .unwrap();
        std::fs::write(&draft, PERSONS).unwrap();
        Self {
            fixture,
            draft,
            disk,
        }
    }

    fn hook(&self, conversation: Conversation, work: impl FnOnce(&mut Watch)) -> Verdict {
        let call = Call {
            conversation_id: String::new(),
            turn_id: String::new(),
            id: None,
            can_ask: true,
            conversation: LazyCell::new(Box::new(|| conversation)),
        };
        let (root, index) = (&self.fixture.root, Index::on(self.disk.clone()));
        let journal = match Journal::lock(&index, root) {
            Ok(journal) => journal,
            Err(error) => return Verdict::failed(error),
        };
        let workspace = Workspace::at(&index, root, None).unwrap();
        let mut watch = Watch::new(workspace, journal, &call);
        work(&mut watch);
        watch.finish()
    }

    /// The agent writes between two hooks. Nothing is held, and each text is kept unless a failure is told of.
    fn assert_call_goes_through(&self, before: impl Fn(&mut Watch), after: impl Fn(&mut Watch)) {
        let before = self.hook(Conversation::default(), before);
        std::fs::write(&self.draft, NEW).unwrap();
        let after = self.hook(Conversation::default(), after);
        assert_eq!(before.decision, Decision::NoObjection);
        assert!(after.concerns.is_empty());

        let shelf = Shelf::of(&System, &self.draft).unwrap();
        let texts = Vec::from_iter(shelf.versions().iter().filter_map(Version::text));
        let is_kept = |text: &str| texts.iter().any(|kept| kept == text);
        assert!(is_kept(AGENTS) && shelf.damaged().is_empty());
        assert!(is_kept(PERSONS) || !before.failures.is_empty());
        assert!(is_kept(NEW) || before.failures.len() + after.failures.len() > 0);
    }
}

/// Runs a test with each write failing in turn: once alone, and once with all that follow it.
fn with_each_write_failing(test: impl Fn(&Desk)) {
    for length in [1, 1000] {
        for first in 0.. {
            let writes = Arc::new(AtomicUsize::new(0));
            let counted = writes.clone();
            test(&Desk::on(Faulty::asking(move |call, _| {
                let failing = first..first + length;
                match call.is_a_write() && failing.contains(&counted.fetch_add(1, Relaxed)) {
                    true => Err(ErrorKind::StorageFull.into()),
                    false => Ok(()),
                }
            })));
            if writes.load(Relaxed) <= first {
                assert!(first > 10, "only {first} writes went through the disk");
                break;
            }
        }
    }
}

#[test]
fn no_failure_holds_a_write_or_loses_a_version_unsaid() {
    let new = NewText::Whole(NEW.to_owned());
    with_each_write_failing(|desk| {
        desk.assert_call_goes_through(
            |watch| watch.before_write(&desk.draft, &new),
            |watch| watch.after_write(&desk.draft, &new),
        );
    });
}

#[test]
fn no_failure_holds_a_command_or_loses_a_version_unsaid() {
    let command = Command::parse("sed -i s/First/Second/ draft.md");
    with_each_write_failing(|desk| {
        desk.assert_call_goes_through(
            |watch| watch.before_command(&command),
            |watch| watch.after_command(&command),
        );
    });
}

#[test]
fn no_failure_has_a_write_refused_twice() {
    let new = NewText::Whole(NEW.to_owned());
    let try_unread = |desk: &Desk| {
        let nothing_read = Conversation::watched(Vec::new());
        let verdict = desk.hook(nothing_read, |watch| watch.before_write(&desk.draft, &new));
        verdict.decision
    };
    assert_eq!(try_unread(&Desk::on(Arc::new(System))), Decision::Refuse);
    with_each_write_failing(|desk| {
        assert_ne!([try_unread(desk), try_unread(desk)], [Decision::Refuse; 2]);
    });
}
