//! The files as they are at one moment, seen from where a person stands.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use icm_core::config::Config;
use icm_core::disk::Disk;
use icm_core::error::Result;
use icm_core::index::Index;
use icm_core::path::Within;
use icm_core::text::Unit;
use icm_core::workspace::Workspace;
use icm_core::{path, refuse, rules, words};

/// What every question and every plan reads through.
#[derive(Clone)]
pub struct Snapshot {
    /// Where the person stands. Paths that they type, and paths in answers, start here.
    pub folder: PathBuf,
    /// The folders that are open in an editor.
    pub open_folders: Vec<PathBuf>,
    /// Every workspace that an editor knows of. It stands in for a search, which may have no bound there.
    pub known_workspaces: Option<BTreeSet<PathBuf>>,
    pub index: Arc<Index>,
}

impl Snapshot {
    pub fn disk(&self) -> &dyn Disk {
        self.index.disk()
    }

    /// A path as answers show it.
    pub fn show(&self, path: &Path) -> String {
        path::relative(&self.folder, path)
    }

    /// A path that need not exist, with the links in its folders resolved.
    pub fn absolute(&self, typed: &Path) -> PathBuf {
        let path = path::normalize(&self.folder.join(typed));
        match path.parent().zip(path.file_name()) {
            Some((folder, name)) => self.index.real(folder).join(name),
            None => path,
        }
    }

    /// The real path of a file or folder. A file that only an editor has yet counts too.
    pub fn existing(&self, typed: &Path) -> Result<PathBuf> {
        let error = match self.disk().real(&self.folder.join(typed)) {
            Ok(real) => return Ok(real),
            Err(error) => error,
        };
        let (path, shown) = (self.absolute(typed), typed.display());
        if self.index.buffer(&path).is_some() {
            return Ok(path);
        }
        if cfg!(windows) && typed.to_string_lossy().contains('"') {
            refuse!(
                NotFound,
                "there is no file or folder `{shown}`; Windows reads `\\\"` as a quote, so leave out the `\\` that ends the path"
            );
        }
        if error.kind() != io::ErrorKind::NotFound {
            refuse!("cannot open `{shown}` ({error}); check the path and its permissions");
        }
        let listing = self.index.listing(path::parent(&path));
        let nearest = words::nearest(path::name(&path), listing.names());
        let nearest = nearest.map(|name| typed.with_file_name(name));
        let advice = words::suggest(nearest.as_deref().and_then(Path::to_str), "check the path");
        refuse!(NotFound, "there is no file or folder `{shown}`; {advice}")
    }

    /// The folder that is the project of `inner` if nothing marks one: the editor's, the given one, or the person's.
    pub(crate) fn opened<'a>(&'a self, inner: &Path, given: &'a Path) -> &'a Path {
        let around = self
            .open_folders
            .iter()
            .filter(|open| inner.is_within(open));
        match around.max() {
            Some(innermost) => innermost,
            None if inner.is_within(given) => given,
            None => &self.folder,
        }
    }

    /// The workspace whose folder is `root`, unless its settings are wrong.
    pub(crate) fn open(&self, root: &Path, given: &Path) -> Result<Option<Workspace>> {
        let workspace = Workspace::at(&self.index, root, Some(self.opened(root, given)));
        workspace.map(|one| self.accept(one)).transpose()
    }

    /// The same with any settings, since a view is shown even while those are being typed.
    pub(crate) fn open_for_a_view(&self, root: &Path) -> Option<Workspace> {
        Workspace::at(&self.index, root, Some(self.opened(root, root)))
    }

    /// Refuses a workspace whose `icm.toml` has a fault, since what it excludes is then unknown.
    pub(crate) fn accept(&self, workspace: Workspace) -> Result<Workspace> {
        self.check_settings(&workspace.config).map(|()| workspace)
    }

    pub fn check_settings(&self, config: &Config) -> Result<()> {
        let problems = rules::settings_problems(config);
        let Some(file) = config.file.as_ref().filter(|_| !problems.is_empty()) else {
            return Ok(());
        };
        let (document, mut lines) = (self.index.document(file), Vec::new());
        for problem in &problems {
            let at = document
                .as_ref()
                .map(|text| text.position(problem.span.start, Unit::Char));
            let line = at.map_or(1, |at| at.line + 1);
            lines.push(format!("{}:{line}: {}", self.show(file), problem.message));
        }
        refuse!(BadSettings, "{}", lines.join("\n"))
    }

    /// The folder of the project that holds all of some folders.
    pub(crate) fn project_around<'a>(
        &self,
        folders: impl IntoIterator<Item = &'a PathBuf>,
    ) -> PathBuf {
        let mut folders = folders.into_iter();
        let mut common = folders.next().unwrap_or(&self.folder).clone();
        for folder in folders {
            while !folder.is_within(&common) && common.pop() {}
        }
        self.index.project_above(&common).unwrap_or(common)
    }
}
