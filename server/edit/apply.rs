//! Writing a plan to the disk: all of it, or none.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::{FileEdit, Plan};
use crate::error::{Error, Result};
use crate::index::{self, Index};
use crate::{path, refuse};

/// Checks the whole plan, then makes it. If a step fails, the steps before it are undone.
pub fn apply(plan: &Plan, base: &Path) -> Result<()> {
    apply_with(plan, base, &mut || Ok(()))
}

/// [`apply`], calling `before_write` ahead of each change to the disk. Its error counts as that change's.
pub fn apply_with(
    plan: &Plan,
    base: &Path,
    before_write: &mut dyn FnMut() -> io::Result<()>,
) -> Result<()> {
    let rewrites = prepare(plan, base)?;
    let mut journal = Journal {
        done: Vec::new(),
        before_write,
        at: base.to_owned(),
    };
    let Err(error) = journal.run(plan, rewrites) else {
        return Ok(());
    };
    let failed = path::relative(base, &journal.at);
    let stuck: Vec<String> = journal
        .done
        .iter()
        .rev()
        .filter_map(|step| step.undo().err().map(|_| path::relative(base, step.path())))
        .collect();
    Err(Error(match stuck.is_empty() {
        true => format!(
            "could not write `{failed}` ({error}), so nothing was changed; check its permissions and the free space"
        ),
        false => format!(
            "could not write `{failed}` ({error}), nor put back {}; check these by hand",
            crate::words::list(stuck)
        ),
    }))
}

/// Runs every check of [`apply`], and writes nothing.
pub fn rehearse(plan: &Plan, base: &Path) -> Result<()> {
    prepare(plan, base).map(drop)
}

fn prepare(plan: &Plan, base: &Path) -> Result<Vec<Rewrite>> {
    plan.check_collisions(base)?;
    plan.edits
        .iter()
        .map(|edit| Rewrite::prepare(edit, base))
        .collect()
}

struct Rewrite {
    file: PathBuf,
    old: Vec<u8>,
    new: Vec<u8>,
    modified: Option<SystemTime>,
}

impl Rewrite {
    fn prepare(edit: &FileEdit, base: &Path) -> Result<Self> {
        let file = edit.document.path.clone();
        let name = path::relative(base, &file);
        let now = Index::read_afresh(&file)
            .map_err(|unreadable| Error(format!("`{name}` {unreadable}")))?;
        if now.text != edit.document.text {
            refuse!(
                "`{name}` has changed since it was read, so nothing was changed; run the command again"
            );
        }
        match now
            .encoding
            .encode(&now.text)
            .zip(now.encoding.encode(&edit.new_text()))
        {
            Some((old, new)) => Ok(Self {
                modified: index::modified(&file),
                file,
                old,
                new,
            }),
            None => {
                refuse!(
                    "`{name}` is saved in an older encoding, which cannot hold the new text; save it as UTF-8 first"
                )
            }
        }
    }
}

enum Step {
    Rewrote(Rewrite),
    Moved { from: PathBuf, to: PathBuf },
    MadeFolder(PathBuf),
    MadeFile(PathBuf),
}

impl Step {
    fn path(&self) -> &Path {
        match self {
            Self::Rewrote(Rewrite { file: path, .. })
            | Self::Moved { from: path, .. }
            | Self::MadeFolder(path)
            | Self::MadeFile(path) => path,
        }
    }

    fn undo(&self) -> io::Result<()> {
        match self {
            // With its old time, or the stages that read it would turn stale.
            Self::Rewrote(rewrite) => replace(&rewrite.file, &rewrite.old, rewrite.modified),
            Self::Moved { from, to } => fs::rename(to, from),
            Self::MadeFolder(folder) => fs::remove_dir(folder),
            Self::MadeFile(file) => fs::remove_file(file),
        }
    }
}

struct Journal<'a> {
    done: Vec<Step>,
    before_write: &'a mut dyn FnMut() -> io::Result<()>,
    /// The path being written.
    at: PathBuf,
}

impl Journal<'_> {
    fn run(&mut self, plan: &Plan, rewrites: Vec<Rewrite>) -> io::Result<()> {
        for rewrite in rewrites {
            self.begin(&rewrite.file)?;
            replace(&rewrite.file, &rewrite.new, None)?;
            self.done.push(Step::Rewrote(rewrite));
        }
        for (from, to) in plan.move_steps() {
            self.make_folders_above(&to)?;
            self.begin(&to)?;
            fs::rename(&from, &to)?;
            self.done.push(Step::Moved { from, to });
        }
        for (file, text) in &plan.creates {
            self.make_folders_above(file)?;
            self.begin(file)?;
            stage_beside(file, text.as_bytes())?.persist_noclobber(file)?;
            self.done.push(Step::MadeFile(file.clone()));
        }
        Ok(())
    }

    fn begin(&mut self, path: &Path) -> io::Result<()> {
        path.clone_into(&mut self.at);
        (self.before_write)()
    }

    fn make_folders_above(&mut self, path: &Path) -> io::Result<()> {
        let missing: Vec<&Path> = path
            .ancestors()
            .skip(1)
            .take_while(|folder| !folder.exists())
            .collect();
        for folder in missing.into_iter().rev() {
            self.begin(folder)?;
            fs::create_dir(folder)?;
            self.done.push(Step::MadeFolder(folder.to_owned()));
        }
        Ok(())
    }
}

/// Writes the bytes to a new file in the same folder, from where one rename puts them in place whole.
fn stage_beside(file: &Path, bytes: &[u8]) -> io::Result<tempfile::NamedTempFile> {
    let create = |path: &Path| fs::File::create_new(path);
    let mut staged = tempfile::Builder::new()
        .prefix(".icm-")
        .suffix(".tmp")
        .make_in(path::parent(file), create)?;
    staged.write_all(bytes)?;
    staged.as_file().sync_data()?;
    Ok(staged)
}

fn replace(file: &Path, bytes: &[u8], modified: Option<SystemTime>) -> io::Result<()> {
    let (metadata, staged) = (fs::metadata(file)?, stage_beside(file, bytes)?);
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        // Only root may give a file away, and for anyone else the owner is usually right already.
        let _ =
            std::os::unix::fs::fchown(staged.as_file(), Some(metadata.uid()), Some(metadata.gid()));
    }
    modified.map_or(Ok(()), |time| staged.as_file().set_modified(time))?;
    staged.as_file().set_permissions(metadata.permissions())?;
    staged.persist(file)?;
    Ok(())
}
