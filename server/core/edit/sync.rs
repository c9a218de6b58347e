//! Keeping the adapters in step with `IDENTITY.md`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use same_file::Handle;

use super::{Plan, exposure};
use crate::config::AgentFile;
use crate::error::Result;
use crate::index::Unreadable;
use crate::model::Document;
use crate::model::adapter::{self, SOURCE, State};
use crate::path::Within;
use crate::text::Encoding;
use crate::workspace::Workspace;
use crate::{path, refuse, words};

/// The place of one agent's copy of the source, with what is there now.
pub struct Adapter {
    pub file: PathBuf,
    kind: AgentFile,
    /// Its text and how that stands to the source, once it exists.
    pub existing: Option<(Arc<Document>, State)>,
    /// Whether `sync` writes it. It does not write a copy that the settings have since left out.
    pub is_wanted: bool,
    /// Whether something that cannot be read is in its place.
    is_blocked: bool,
}

impl Adapter {
    pub fn state(&self) -> Option<State> {
        self.existing.as_ref().map(|(_, state)| *state)
    }

    /// Whether it is generated, and holds nothing of a person's own.
    pub fn is_replaceable(&self) -> bool {
        matches!(self.state(), Some(State::Fresh | State::OutOfDate))
    }

    /// Adds to a plan what writes it from the source, whatever it holds now. A copy is as private as its source.
    pub fn write(&self, workspace: &Workspace, source: &Document, plan: &mut Plan) -> Result<()> {
        if exposure::is_private(workspace, &source.path) {
            if exposure::is_tracked(workspace, &self.file) {
                let name = workspace.show(&self.file);
                refuse!(
                    "git ignores `{SOURCE}` and tracks `{name}`, so that copy was not written; run `git rm --cached {name}`, \
                    then `icm-lsp sync`"
                );
            }
            exposure::hide(workspace, plan, &plan.moved(&self.file));
        }
        let text = adapter::generate(&adapter::adapt(source, self.kind));
        match &self.existing {
            Some((document, _))
                if adapter::state(&document.text, source, self.kind) == State::Fresh => {}
            Some((document, _)) => plan.replace_all(document, text),
            None => plan.creates.push((self.file.clone(), text)),
        }
        Ok(())
    }
}

/// The adapters that the settings ask for, written or not, and any other that was generated.
pub fn adapters(workspace: &Workspace) -> Vec<Adapter> {
    let source = workspace.root().join(SOURCE);
    if !workspace.files.exists(&source) {
        return Vec::new();
    }
    let Some(source) = workspace.files.document(&source) else {
        return Vec::new();
    };
    let settings = &workspace.config.settings.sync;
    let listed = settings.files.as_deref().unwrap_or(&AgentFile::USUAL);
    let mut adapters: Vec<Adapter> = Vec::new();
    for kind in AgentFile::USUAL.into_iter().chain(AgentFile::OTHERS) {
        let file = path::join(workspace.root(), kind.name());
        let loaded = workspace.files.load(&file);
        let is_generated = loaded
            .as_ref()
            .is_ok_and(|found| adapter::is_generated(&found.text));
        let is_wanted = listed.contains(&kind)
            || (kind == AgentFile::Agents && settings.agents_md)
            || (is_generated && settings.files.is_none());
        if !is_wanted && !is_generated {
            continue;
        }
        let (existing, is_blocked) = match loaded {
            Ok(document) => {
                let is_link = document.path != file;
                // Writing a second name would write the first too, and that may be the source.
                let is_second_name = (is_link && document.folder().is_within(workspace.root()))
                    || is_same_file(workspace, &file, &source.path)
                    || adapters
                        .iter()
                        .any(|other| is_same_file(workspace, &file, &other.file));
                if is_second_name {
                    continue;
                }
                let state = adapter::state(&document.text, &source, kind);
                (Some((document, state)), is_link)
            }
            Err(unreadable) => (None, unreadable != Unreadable::Missing),
        };
        adapters.push(Adapter {
            file,
            kind,
            existing,
            is_wanted,
            is_blocked,
        });
    }
    adapters
}

/// Whether two paths name one file, through a symbolic link or a hard one.
fn is_same_file(workspace: &Workspace, one: &Path, other: &Path) -> bool {
    let handle = |file| Handle::from_file(workspace.index.disk().open(file).ok()?.0).ok();
    one == other || handle(one).is_some_and(|one| Some(one) == handle(other))
}

pub fn sync(workspace: &Workspace, force: bool) -> Result<Plan> {
    let root = workspace.root();
    let source = match workspace.files.load(&root.join(SOURCE)) {
        Ok(source) => source,
        Err(Unreadable::Missing) => refuse!(
            "there is no `{SOURCE}` in `{}` to copy from; give your map that name first",
            root.display()
        ),
        Err(unreadable) => refuse!("`{SOURCE}` {unreadable}"),
    };
    let mut adapters = adapters(workspace);
    adapters.retain(|adapter| adapter.is_wanted);
    if let Some(blocked) = adapters.iter().find(|adapter| adapter.is_blocked) {
        refuse!(
            "`{}` is not a text file of this workspace; move it away first",
            workspace.show(&blocked.file)
        );
    }
    let by_hand: Vec<String> = adapters
        .iter()
        .filter(|adapter| adapter.existing.is_some() && !adapter.is_replaceable())
        .map(|adapter| workspace.show(&adapter.file))
        .collect();
    if !by_hand.is_empty() && !force {
        refuse!(
            "{} would lose text that was written by hand, so nothing was written; move it into `{SOURCE}`, then run \
            `icm-lsp sync --force`",
            words::list(by_hand)
        );
    }
    let mut plan = Plan::default();
    for adapter in &adapters {
        adapter.write(workspace, &source, &mut plan)?;
    }
    Ok(plan)
}

/// If a plan edits the source, makes it rewrite the generated adapters too.
pub fn regenerate_adapters(workspace: &Workspace, plan: &mut Plan) {
    let mut sources: Vec<(PathBuf, Document)> = Vec::new();
    for edit in &plan.edits {
        let file = &edit.document.path;
        // The source may be a link to the file that is edited.
        let mut roots = vec![edit.document.folder(), workspace.root()];
        roots.dedup();
        for root in roots {
            let has_source = workspace.index.listing(root).has_file(SOURCE);
            if has_source && workspace.index.real(&root.join(SOURCE)) == *file {
                let source = Document::new(file, edit.new_text(), Encoding::PLAIN);
                sources.push((root.to_owned(), source));
            }
        }
    }
    for (root, source) in sources {
        let home = Workspace::without_stages(&workspace.index, &root, None);
        for adapter in adapters(&home) {
            if adapter.is_wanted
                && adapter.is_replaceable()
                && let Err(why) = adapter.write(workspace, &source, plan)
            {
                plan.notes.push(why.to_string());
            }
        }
    }
}
