//! From what was typed on the command line to workspaces and stages.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use icm_core::config::Config;
use icm_core::error::{Error, Result};
use icm_core::index::{Index, Overrides};
use icm_core::model::{CONTEXT, StageName};
use icm_core::path::Within;
use icm_core::text::Unit;
use icm_core::workspace::{Search, Stage, Workspace, home_of, search};
use icm_core::{path, refuse, rules, words};

/// The current folder, and the index that a command reads through.
pub struct Here {
    pub folder: PathBuf,
    pub index: Arc<Index>,
}

/// A path that was given, and the workspaces at, under and around it.
pub struct Target {
    pub path: PathBuf,
    pub found: Search,
}

impl Here {
    pub fn new(overrides: Overrides) -> Result<Self> {
        let folder = std::env::current_dir().and_then(path::canonical);
        let folder = folder.map_err(|error| {
            Error::new(format!(
                "cannot read the current folder ({error}); change to one that exists"
            ))
        })?;
        Ok(Self {
            folder,
            index: Index::new(overrides),
        })
    }

    /// A path that need not exist, with the links in its folders resolved.
    pub fn absolute(&self, typed: &Path) -> PathBuf {
        let path = path::normalize(&self.folder.join(typed));
        path.parent().zip(path.file_name()).map_or_else(
            || path.clone(),
            |(folder, name)| self.index.real(folder).join(name),
        )
    }

    pub fn existing(&self, typed: &Path) -> Result<PathBuf> {
        path::canonical(self.folder.join(typed)).map_err(|error| {
            let path = self.absolute(typed);
            let listing = self.index.listing(path::parent(&path));
            let nearest = words::nearest(path::name(&path), listing.names())
                .map(|name| typed.with_file_name(name));
            match error.kind() {
                _ if cfg!(windows) && typed.to_string_lossy().contains('"') => Error::new(format!(
                    "there is no file or folder `{}`; Windows reads `\\\"` as a quote, so leave out the `\\` \
                     that ends the path",
                    typed.display()
                )),
                std::io::ErrorKind::NotFound => Error::new(format!(
                    "there is no file or folder `{}`; {}",
                    typed.display(),
                    words::suggest(nearest.as_deref().and_then(Path::to_str), "check the path")
                )),
                _ => Error::new(format!(
                    "cannot open `{}` ({error}); check the path and its permissions",
                    typed.display()
                )),
            }
        })
    }

    pub fn target(&self, typed: &Path) -> Result<Target> {
        let path = self.existing(typed)?;
        let mut found = if path.is_dir() {
            search(&self.index, &path)
        } else {
            Search::default()
        };
        if !found.roots.contains(&path) {
            found.roots.extend(home_of(
                &self.index,
                if path.is_dir() {
                    &path
                } else {
                    path::parent(&path)
                },
            ));
        }
        Ok(Target { path, found })
    }

    /// The workspace whose folder is `root`, unless its settings are wrong.
    pub fn open(&self, root: &Path, given: &Path) -> Result<Option<Workspace>> {
        // With nothing to mark the project, it is the folder that was given, or else the one that we stand in.
        let opened = if root.is_within(given) {
            given
        } else {
            &self.folder
        };
        let workspace = Workspace::at(&self.index, root, Some(opened));
        workspace
            .iter()
            .try_for_each(|workspace| self.accept(&workspace.config))?;
        Ok(workspace)
    }

    pub fn accept(&self, config: &Config) -> Result<()> {
        let (problems, Some(file)) = (rules::settings_problems(config), &config.file) else {
            return Ok(());
        };
        let describe = |problem: &icm_core::config::Problem| {
            let line = self.index.document(file).map_or(0, |document| {
                document.position(problem.span.start, Unit::Char).line
            });
            format!(
                "{}:{}: {}",
                path::relative(&self.folder, file),
                line + 1,
                problem.message
            )
        };
        if problems.is_empty() {
            Ok(())
        } else {
            Err(Error::new(
                problems.iter().map(describe).collect::<Vec<_>>().join("\n"),
            ))
        }
    }

    /// The folder of the project that holds all of some folders.
    pub fn project_around<'a>(&self, folders: impl IntoIterator<Item = &'a PathBuf>) -> PathBuf {
        let mut folders = folders.into_iter();
        let mut common = folders.next().unwrap_or(&self.folder).clone();
        for folder in folders {
            while !folder.is_within(&common) && common.pop() {}
        }
        self.index.project_above(&common).unwrap_or(common)
    }

    /// At least one workspace.
    pub fn workspaces(&self, typed: &Path) -> Result<Vec<Workspace>> {
        let target = self.target(typed)?;
        let opened = target
            .found
            .roots
            .iter()
            .filter_map(|root| self.open(root, &target.path).transpose());
        let mut all = opened.collect::<Result<Vec<_>>>()?;
        // A folder of workspaces means those, not also the one that it lies in.
        if all
            .iter()
            .any(|workspace| workspace.root().is_within(&target.path))
        {
            all.retain(|workspace| workspace.root().is_within(&target.path));
        }
        if all.is_empty() {
            Err(no_workspace(typed))
        } else {
            Ok(all)
        }
    }

    /// The one workspace that a command should change.
    pub fn workspace(&self, typed: &Path) -> Result<Workspace> {
        let (mut all, path) = (self.workspaces(typed)?, self.existing(typed)?);
        let own = all.iter().position(|workspace| {
            path.is_within(workspace.root()) && !workspace.stages().is_empty()
        });
        all.retain(|workspace| {
            own.is_some() || !workspace.stages().is_empty() || workspace.layout.router.is_some()
        });
        match own.or((all.len() == 1).then_some(0)) {
            Some(at) => Ok(all.swap_remove(at)),
            None => refuse!(
                "there are several workspaces here ({}); run the command inside one of them",
                words::list(
                    all.iter()
                        .map(|one| path::relative(&self.folder, one.root()))
                )
            ),
        }
    }

    /// The stage that a path, a name or a number means.
    pub fn stage(&self, typed: &str) -> Result<(Workspace, Stage)> {
        if let Ok(path) = self.existing(typed.as_ref())
            && let Some(workspace) = home_of(&self.index, path::parent(&path))
                .map(|root| self.open(&root, &path))
                .transpose()?
                .flatten()
            && let Some(stage) = workspace.layout.stage_of(&path).cloned()
        {
            return Ok((workspace, stage));
        }
        let mut all = self.workspaces(".".as_ref())?;
        if let Some(own) = all.iter().position(|workspace| {
            self.folder.is_within(workspace.root())
                && workspace
                    .stages()
                    .iter()
                    .any(|stage| answers_to(stage, typed))
        }) {
            all = vec![all.swap_remove(own)];
        }
        let stage = self
            .choose(all.iter().flat_map(Workspace::stages), typed)?
            .clone();
        let at = all
            .iter()
            .position(|workspace| workspace.stages().contains(&stage))
            .unwrap_or(0);
        Ok((all.swap_remove(at), stage))
    }

    /// The one of these stages that was meant.
    pub fn choose<'a>(
        &self,
        stages: impl Iterator<Item = &'a Stage> + Clone,
        typed: &str,
    ) -> Result<&'a Stage> {
        let path = self.existing(typed.as_ref()).ok();
        let by_path = stages.clone().find(|stage| {
            path.as_ref()
                .is_some_and(|path| *path == stage.folder || *path == stage.contract)
        });
        let found: Vec<&Stage> = by_path.map_or_else(
            || {
                stages
                    .clone()
                    .filter(|stage| answers_to(stage, typed))
                    .collect()
            },
            |stage| vec![stage],
        );
        match found[..] {
            [only] => Ok(only),
            [] => {
                let names = || stages.clone().map(Stage::name);
                let known = if names().next().is_some() {
                    format!("the stages are {}", words::list(names()))
                } else {
                    "this workspace has none".to_owned()
                };
                let by_slug = || {
                    names().find(|name| {
                        StageName::parse(name)
                            .is_some_and(|name| words::nearest(typed, [name.slug]).is_some())
                    })
                };
                refuse!(
                    "there is no stage `{typed}`; {}",
                    words::suggest(words::nearest(typed, names()).or_else(by_slug), &known)
                )
            }
            _ => refuse!(
                "`{typed}` could be {}; give the stage's path",
                words::list(
                    found
                        .iter()
                        .map(|stage| path::relative(&self.folder, &stage.folder))
                )
            ),
        }
    }
}

fn answers_to(stage: &Stage, typed: &str) -> bool {
    let typed = typed.trim_end_matches(path::SLASHES);
    let by_part = |name: StageName| {
        name.slug.eq_ignore_ascii_case(typed)
            || (!typed.is_empty()
                && name.label().trim_start_matches('0') == typed.trim_start_matches('0'))
    };
    stage.name().eq_ignore_ascii_case(typed) || stage.numbered().is_some_and(by_part)
}

pub fn no_workspace(typed: &Path) -> Error {
    Error::new(format!(
        "found no ICM workspace at, under or above `{}`. One is a folder with a map (CLAUDE.md, AGENTS.md or \
         IDENTITY.md) and a {CONTEXT}, \
         or with stages such as `01-draft/{CONTEXT}`. `icm-lsp init` creates one, and \
         `icm-lsp adopt` makes one of a large CLAUDE.md",
        typed.display()
    ))
}
