//! Writing to a store under `.icm/`, which git must never see, and which several hooks may write to at once.
//!
//! Nothing here waits for the disk to store a file, which for a thousand would take many seconds. So whoever reads one
//! must expect that a power cut has left it short.

use std::io;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};

use super::Disk;

/// Makes `top/.icm/NAME`, or a folder below that. Git ignores it before anything is in it.
pub fn make_folder(disk: &dyn Disk, top: &Path, folder: &Path) -> io::Result<()> {
    let below = folder.strip_prefix(top).map_err(io::Error::other)?;
    let store = top.join(std::path::PathBuf::from_iter(below.iter().take(2)));
    let gitignore = store.join(".gitignore");
    if has_link(disk, top, folder) || disk.is_link(&gitignore) {
        return Err(io::Error::other("it is or holds a link"));
    }
    if let Some(rules) = rules_to_write(disk, &gitignore) {
        disk.make_folders(&store)?;
        // On Windows this fails while another hook, which has just written the same, reads it.
        replace(disk, &gitignore, &rules, None)
            .or_else(|error| rules_to_write(disk, &gitignore).map_or(Ok(()), |_| Err(error)))?;
    }
    disk.make_folders(folder)
}

/// Whether the way from `top` down to a path passes through a link, which may lead anywhere.
pub fn has_link(disk: &dyn Disk, top: &Path, path: &Path) -> bool {
    let mut way = path.ancestors().take_while(|above| *above != top);
    way.any(|above| disk.is_link(above))
}

/// What the `.gitignore` of `.icm/NAME` must become, unless it ignores everything already.
fn rules_to_write(disk: &dyn Disk, gitignore: &Path) -> Option<Vec<u8>> {
    match disk.read(gitignore) {
        // The last rule wins.
        Ok(rules) if rules == b"*\n" || rules.ends_with(b"\n*\n") => None,
        Ok(rules) => Some([&rules, b"\n*\n".as_slice()].concat()),
        Err(_) => Some(b"*\n".to_vec()),
    }
}

/// Writes a file whole, in place of any that is there. Only those who may read `like` may read it.
pub fn replace(disk: &dyn Disk, file: &Path, bytes: &[u8], like: Option<&Path>) -> io::Result<()> {
    via_staged(disk, file, bytes, like, |staged| disk.rename(staged, file))
}

/// The same, but it fails with `AlreadyExists` if the name is taken.
pub fn create(disk: &dyn Disk, file: &Path, bytes: &[u8], like: Option<&Path>) -> io::Result<()> {
    via_staged(disk, file, bytes, like, |staged| {
        disk.rename_to_new(staged, file)
    })
}

fn via_staged(
    disk: &dyn Disk,
    file: &Path,
    bytes: &[u8],
    like: Option<&Path>,
    put: impl FnOnce(&Path) -> io::Result<()>,
) -> io::Result<()> {
    static WRITES: AtomicU64 = AtomicU64::new(0);
    let (process, write) = (std::process::id(), WRITES.fetch_add(1, Ordering::Relaxed));
    let staged = file.with_file_name(format!(".writing-{process}-{write}"));
    let outcome = disk
        .write_new_quickly(&staged, bytes, like)
        .and_then(|()| put(&staged));
    if outcome.is_err() {
        // The first error is the one to tell of.
        let _ = disk.remove_file(&staged);
    }
    outcome
}
