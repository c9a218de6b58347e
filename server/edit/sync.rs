//! Keeping the adapters in step with `IDENTITY.md`.

use std::path::PathBuf;
use std::sync::Arc;

use super::Plan;
use crate::error::{Error, Result};
use crate::index::Unreadable;
use crate::model::Document;
use crate::model::adapter::{self, SOURCE, State};
use crate::path::Within;
use crate::text::Span;
use crate::workspace::Workspace;
use crate::{path, refuse, words};

pub struct Adapter {
    pub file: PathBuf,
    /// Its text and how that stands to the source, once it exists.
    pub existing: Option<(Arc<Document>, State)>,
    /// Whether something that cannot be read is in its place.
    is_blocked: bool,
}

impl Adapter {
    /// Whether it is generated, and holds nothing of a person's own.
    pub fn is_replaceable(&self) -> bool {
        matches!(self.existing, Some((_, State::Fresh | State::OutOfDate)))
    }

    /// Writes it from the source, whatever it holds now.
    pub fn write(&self, source: &str) -> Plan {
        match &self.existing {
            Some((document, _)) => Plan::replacing(
                document,
                Span::new(0, document.text.len()),
                adapter::generate(source),
            ),
            None => Plan::creating(&self.file, adapter::generate(source)),
        }
    }
}

/// The workspace's adapters, written or not. A link to the source needs no copy, and is left out.
pub fn adapters(workspace: &Workspace) -> Vec<Adapter> {
    let source = workspace.root().join(SOURCE);
    let Some(source) = workspace
        .files
        .is_folder(&source)
        .and_then(|_| workspace.files.document(&source))
    else {
        return Vec::new();
    };
    let has_generated_agents = workspace
        .files
        .document(&workspace.root().join("AGENTS.md"))
        .is_some_and(|found| adapter::is_generated(&found.text));
    let read = |name: &str| {
        let file = path::join(workspace.root(), name);
        match workspace.files.load(&file) {
            Ok(document)
                if document.path != file && document.folder().is_within(workspace.root()) =>
            {
                None
            }
            Ok(document) => {
                let state = adapter::state(&document.text, &source.text);
                Some(Adapter {
                    is_blocked: document.path != file,
                    file,
                    existing: Some((document, state)),
                })
            }
            Err(unreadable) => Some(Adapter {
                file,
                existing: None,
                is_blocked: unreadable != Unreadable::Missing,
            }),
        }
    };
    adapter::names(workspace.config.settings.sync.agents_md || has_generated_agents)
        .filter_map(read)
        .collect()
}

pub fn sync(workspace: &Workspace, force: bool) -> Result<Plan> {
    let source = workspace.files.load(&workspace.root().join(SOURCE)).map_err(|unreadable| match unreadable {
        Unreadable::Missing => Error(format!(
            "there is no `{SOURCE}` in `{}` to write the adapters from; rename your map to that first",
            workspace.root().display()
        )),
        other => Error(format!("`{SOURCE}` {other}")),
    })?;
    let adapters = adapters(workspace);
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
    for adapter in adapters
        .iter()
        .filter(|adapter| !matches!(adapter.existing, Some((_, State::Fresh))))
    {
        plan.merge(adapter.write(&source.text));
    }
    Ok(plan)
}

/// If a plan edits the source, makes it rewrite the generated adapters too.
pub fn regenerate_adapters(workspace: &Workspace, plan: &mut Plan) {
    let sources = plan
        .edits
        .iter()
        .filter(|edit| path::name(&edit.document.path) == SOURCE);
    let sources: Vec<(PathBuf, String)> = sources
        .map(|edit| (edit.document.folder().to_owned(), edit.new_text()))
        .collect();
    for (root, text) in sources {
        let home = Workspace::new(
            &workspace.index,
            Arc::new(crate::workspace::Layout::bare(&root)),
            None,
        );
        adapters(&home)
            .iter()
            .filter(|adapter| adapter.is_replaceable())
            .for_each(|adapter| plan.merge(adapter.write(&text)));
    }
}
