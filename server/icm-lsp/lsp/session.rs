//! The server's state, and how the client's notifications and the disk change it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use serde_json::Value;
use tower_lsp::lsp_types::*;

use super::capabilities::Client;
use super::changes::ExpectedMove;
use super::documents::Documents;
use super::ledger::Ledger;
use super::outbox::{Message, Outbox};
use super::saves::Saves;
use super::sent::SentEdits;
use super::settings::Settings;
use super::tracker::Tracker;
use super::uri;
use icm_core::index::{Change, Index, Overrides};
use icm_core::model::{CONTEXT, Document};
use icm_core::path;
use icm_core::workspace::{Source, Workspace, declares_a_stage, shapes_workspaces};

/// The most workspaces that are asked who reads a file.
const NEIGHBOURS: usize = 32;

pub struct Session {
    pub index: Arc<Index>,
    pub client: Client,
    pub settings: Settings,
    /// Those that the client gave at the start.
    pub first_settings: Settings,
    /// How often the client has sent settings or been asked for them.
    pub settings_revision: usize,
    pub documents: Documents,
    pub tracker: Tracker,
    pub ledger: Ledger,
    pub outbox: Outbox,
    pub expected_move: Option<ExpectedMove>,
    pub sent: SentEdits,
    pub saves: Saves,
    /// The files whose rope is ahead of their document, each with that document.
    typed_in: BTreeMap<PathBuf, Arc<Document>>,
    /// The files that were opened or edited since the last check.
    pub edited: BTreeSet<PathBuf>,
    /// Whether anything but typing happened since the last check.
    pub changed_besides_typing: bool,
    /// The changes since the background task began, which it may not have seen.
    pub missed: BTreeSet<Change>,
    /// The workspace that was last asked about. It answers again until anything changes.
    latest: Option<Rc<Workspace>>,
    /// The one before it, if nothing but typing has happened since.
    earlier: Option<Rc<Workspace>>,
    /// How often anything has changed.
    revision: usize,
}

/// What another thread needs to answer a request as the session would have when it came.
pub struct ReaderState {
    pub index: Arc<Index>,
    client: Client,
    settings: Settings,
    documents: Documents,
    tracker: Tracker,
    outbox: Outbox,
    sent: SentEdits,
    revision: usize,
}

impl Session {
    pub fn new(index: Arc<Index>, outbox: Outbox) -> Self {
        let client = Client::new(&InitializeParams::default());
        let settings = Settings::default();
        Self {
            index,
            client,
            settings,
            first_settings: settings,
            settings_revision: 0,
            documents: Documents::default(),
            tracker: Tracker::default(),
            ledger: Ledger::default(),
            outbox,
            edited: BTreeSet::new(),
            changed_besides_typing: false,
            missed: BTreeSet::new(),
            expected_move: None,
            saves: Saves::default(),
            sent: SentEdits::default(),
            typed_in: BTreeMap::new(),
            latest: None,
            earlier: None,
            revision: 0,
        }
    }

    pub fn initialize(&mut self, params: &InitializeParams) {
        self.client = Client::new(params);
        if let Some(options) = &params.initialization_options {
            self.configure(Settings::default(), options);
        }
        self.first_settings = self.settings;
        let folders = params
            .workspace_folders
            .iter()
            .flatten()
            .map(|folder| &folder.uri);
        let spellings = &mut self.documents.spellings;
        let mut roots: Vec<PathBuf> = folders.filter_map(|uri| spellings.learn(uri)).collect();
        // Outside a repository, Helix sends only this.
        #[expect(deprecated)]
        let only_path = params
            .root_path
            .as_ref()
            .map(PathBuf::from)
            .filter(|root| root.is_absolute());
        roots.extend(
            params
                .root_uri
                .as_ref()
                .and_then(|uri| spellings.learn(uri))
                .or(only_path)
                .filter(|_| roots.is_empty()),
        );
        roots.into_iter().for_each(|root| self.add_root(root));
    }

    /// Takes the settings in a value, and those that it lacks from `base`.
    pub fn configure(&mut self, base: Settings, value: &Value) {
        self.settings_revision += 1;
        match base.with(value) {
            Some(Ok(settings)) if settings != self.settings => {
                self.settings = settings;
                self.index.set_overrides(Overrides {
                    pedantic: settings.pedantic,
                    tokenizer: settings.tokenizer,
                });
                self.recheck_all();
            }
            Some(Err(error)) => self.outbox.send(Message::Show(
                MessageType::WARNING,
                format!("The icm settings were left as they were: {error}."),
            )),
            _ => {}
        }
    }

    pub fn recheck_all(&mut self) {
        let roots: Vec<PathBuf> = self.tracker.roots().cloned().collect();
        self.tracker.dirty.extend(roots);
        self.forget_answers();
        self.changed_besides_typing = true;
    }

    /// The editor asks again for the file being typed in, but not for others whose counts have changed with it.
    pub fn ask_for_refresh(&self) {
        let Self { client, outbox, .. } = self;
        if client.refreshes_hints {
            outbox.hints.notify_one();
        }
        if client.refreshes_lenses {
            outbox.lenses.notify_one();
        }
        if client.refreshes_colours {
            outbox.colours.notify_one();
        }
    }

    fn add_root(&mut self, spelled: PathBuf) {
        let root = self.index.real(&spelled);
        // An editor started from nowhere has these as its root. Workspaces there are found from the open files.
        if root.parent().is_none()
            || std::env::home_dir().is_some_and(|home| self.index.real(&home) == root)
        {
            return;
        }
        self.index
            .watcher()
            .inspect(|watcher| watcher.expect_tree(&root));
        self.documents.roots.insert(root.clone(), spelled);
        self.tracker.unsearched.insert(root);
    }

    pub fn change_roots(&mut self, event: &WorkspaceFoldersChangeEvent) {
        for removed in event
            .removed
            .iter()
            .filter_map(|folder| uri::to_path(&folder.uri))
        {
            self.documents
                .roots
                .retain(|_, spelled| *spelled != removed);
        }
        for folder in &event.added {
            if let Some(root) = self.documents.spellings.learn(&folder.uri) {
                self.add_root(root);
            }
        }
        self.recheck_all();
    }

    fn take_in(&mut self, changes: Vec<Change>, reshapes: bool) {
        self.forget_answers();
        for change in changes {
            self.tracker.apply(&change, reshapes);
            self.missed.insert(change);
        }
    }

    pub fn disk_changed(&mut self, paths: impl IntoIterator<Item = PathBuf>) {
        let paths = Vec::from_iter(paths);
        for buffer in paths.iter().filter_map(|path| self.index.buffer(path)) {
            self.saves
                .note_disk_change(self.index.disk(), &buffer.path, &buffer.text);
        }
        let changes = self.index.refresh(paths);
        self.changed_besides_typing = true;
        self.take_in(changes, true);
    }

    /// A Word, PDF or Excel file that was left out now has its text.
    pub fn converted(&mut self, file: PathBuf) {
        self.changed_besides_typing = true;
        self.take_in(vec![Change::Text(file)], false);
    }

    /// Takes in paths that something other than the watcher says have changed, and that nothing may have looked at.
    pub fn refresh_if_outdated(&mut self, paths: impl IntoIterator<Item = PathBuf>) {
        let outdated: Vec<PathBuf> = paths
            .into_iter()
            .flat_map(|path| self.index.outdated_by(&path))
            .collect();
        if !outdated.is_empty() {
            self.disk_changed(outdated);
        }
    }

    pub fn open(&mut self, item: TextDocumentItem) {
        let before = self
            .path(&item.uri)
            .and_then(|file| self.documents.uri(&file));
        let Some((file, changes)) =
            self.documents
                .open(&self.index, item.uri.clone(), item.version, &item.text)
        else {
            return;
        };
        self.withdraw(&file, before);
        self.saves.start(self.index.disk(), &file);
        self.take_in(changes, true);
        self.edited.insert(file);
    }

    /// A keystroke only changes the rope. [`Self::take_in_typing`] does the rest, once for all that came together.
    pub fn edit(&mut self, params: DidChangeTextDocumentParams) {
        let VersionedTextDocumentIdentifier { uri, version } = params.text_document;
        let (index, unit) = (&self.index, self.client.unit);
        let before = self.path(&uri).and_then(|file| index.buffer(&file));
        let file = self
            .documents
            .edit(index, uri, version, &params.content_changes, unit);
        if let Some((file, before)) = file.zip(before) {
            let mut changes = params.content_changes.iter();
            let is_in_place = changes.all(|change| change.range.is_some());
            self.saves.note_change(&file, is_in_place);
            self.typed_in.entry(file).or_insert(before);
        }
    }

    pub fn take_in_typing(&mut self) {
        let mut newly_typed_in = Vec::new();
        for (file, before) in std::mem::take(&mut self.typed_in) {
            let change = self.index.reparse(&file);
            if let Some(now) = self.index.buffer(&file)
                && self.saves.note_text(self.index.disk(), &file, &now.text)
                && !shapes_workspaces(&file)
            {
                newly_typed_in.push(file.clone());
            }
            let has_new_shape =
                |now: Arc<Document>| shape(&self.index, &before) != shape(&self.index, &now);
            let reshapes =
                shapes_workspaces(&file) && self.index.buffer(&file).is_none_or(has_new_shape);
            let earlier = self.latest.take().or(self.earlier.take());
            let is_only_text = matches!(change, Change::Text(_)) && !reshapes;
            self.take_in(vec![change], reshapes);
            self.earlier = earlier.filter(|_| is_only_text);
            self.edited.insert(file);
        }
        for file in newly_typed_in {
            if let Some(workspace) = self.workspace_of(&file) {
                self.saves.keep_what_was_found(&file, &workspace);
            }
        }
    }

    pub fn focus(&mut self, uri: &Url) {
        let file = self.path(uri);
        if file.is_some_and(|file| self.documents.focus(file)) {
            self.ask_for_refresh();
        }
    }

    pub fn keep_save(&mut self, file: &Path) {
        if let Some(workspace) = self.workspace_of(file) {
            self.saves.keep(file, &workspace);
        }
    }

    /// An editor's word that a change may go on can overtake its news of the saves that it made for that change.
    pub fn keep_saves_not_yet_told(&mut self) {
        for file in self.saves.not_yet_told(&self.index) {
            self.keep_save(&file);
        }
    }

    pub fn close(&mut self, uri: &Url) {
        let Some((file, changes)) = self.documents.close(&self.index, uri) else {
            return;
        };
        self.withdraw(&file, Some(uri.clone()));
        self.saves.forget(&file);
        self.take_in(changes, true);
        self.changed_besides_typing = true;
    }

    /// Moves a file's diagnostics when the client's name for it changes, as it does for a file opened through a link.
    fn withdraw(&mut self, file: &Path, old: Option<Url>) {
        let new = self.documents.uri(file);
        if let Some(old) = old.filter(|old| self.ledger.has(file) && Some(old) != new.as_ref()) {
            self.outbox
                .send(Message::Diagnostics(old, Vec::new(), None));
            self.ledger.repeat(file);
        }
    }

    pub fn workspace_at(&mut self, root: &Path) -> Option<Rc<Workspace>> {
        if self
            .latest
            .as_ref()
            .is_none_or(|latest| latest.root() != root)
        {
            let layout = self.tracker.layout(&self.index, root)?;
            let workspace = Workspace::new(&self.index, layout, self.documents.root_of(root));
            // Only a large one is worth it, and that is checked afresh once typing pauses.
            if let Some(earlier) = self.earlier.take()
                && workspace.layout.is_large()
            {
                workspace.inherit(&earlier);
            }
            self.latest = Some(Rc::new(workspace));
        }
        self.latest.clone()
    }

    pub fn reader_state(&self) -> ReaderState {
        ReaderState {
            index: self.index.snapshot(),
            client: self.client,
            settings: self.settings,
            documents: self.documents.clone(),
            tracker: self.tracker.without_work(),
            outbox: self.outbox.clone(),
            sent: self.sent.clone(),
            revision: self.revision,
        }
    }

    /// A session that only answers questions. If nothing has changed since `last`, it reuses what that worked out.
    pub fn for_reading(state: ReaderState, last: Option<Self>) -> Self {
        let unchanged = last.filter(|last| last.revision == state.revision);
        Self {
            client: state.client,
            settings: state.settings,
            documents: state.documents,
            tracker: state.tracker,
            sent: state.sent,
            revision: state.revision,
            latest: unchanged.and_then(|last| last.latest),
            ..Self::new(state.index, state.outbox)
        }
    }

    fn forget_answers(&mut self) {
        (self.latest, self.earlier) = (None, None);
        self.revision += 1;
    }

    /// The workspace that holds a path. A path that workspaces read from outside gets a bare one.
    pub fn workspace_of(&mut self, path: &Path) -> Option<Rc<Workspace>> {
        match self.tracker.home(&self.index, path) {
            Some(root) => self.workspace_at(&root),
            None => self.tracker.dependents(path).next().map(|_| {
                Rc::new(Workspace::bare(
                    &self.index,
                    path::parent(path),
                    self.documents.root_of(path),
                ))
            }),
        }
    }

    /// A markdown file of a workspace.
    pub fn source(&mut self, uri: &Url) -> Option<(Rc<Workspace>, Rc<Source>)> {
        let file = self
            .path(uri)
            .filter(|file| path::is_markdown(path::name(file)))?;
        let workspace = self.workspace_of(&file)?;
        let source = workspace.source(&file)?;
        Some((workspace, source))
    }

    /// The other workspaces that look at a path.
    pub fn neighbours(&self, workspace: &Workspace, path: &Path) -> Vec<Workspace> {
        let roots: BTreeSet<PathBuf> = self
            .tracker
            .concerned(&Change::Name(path.to_owned()))
            .into_iter()
            .filter(|root| root != workspace.root())
            .collect();
        roots
            .iter()
            .take(NEIGHBOURS)
            .filter_map(|root| self.read_workspace(root))
            .collect()
    }

    /// A workspace that is not kept for the next request.
    pub fn read_workspace(&self, root: &Path) -> Option<Workspace> {
        Workspace::at(&self.index, root, self.documents.root_of(root))
    }

    pub fn path(&self, uri: &Url) -> Option<PathBuf> {
        self.documents.path(&self.index, uri)
    }
}

/// What of a file's text decides where workspaces and stages are.
fn shape(index: &Index, document: &Arc<Document>) -> (bool, Vec<String>) {
    let meaning = index.meaning_by_words(document);
    let mut routes = Vec::new();
    if path::name(&document.path) != CONTEXT {
        routes.extend(meaning.references().map(|route| route.path.clone()));
    }
    (declares_a_stage(document, &meaning), routes)
}
