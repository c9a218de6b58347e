//! What git ignored before a change, it ignores afterwards. Where no rule covers the new place, the change adds one.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::{Moves, Plan};
use crate::disk::Disk;
use crate::index::{Privacy, tracked_among};
use crate::workspace::Workspace;
use crate::{limits, path};

pub(super) const GITIGNORE: &str = ".gitignore";

/// Keeps ignored all that a plan moves.
pub(super) fn hide_moved(workspace: &Workspace, plan: &mut Plan) {
    let mut search = Search {
        workspace,
        moves: &plan.moves,
        before: Privacy::new(&workspace.index, &workspace.project),
        after: after(workspace, &plan.moves),
        rules: BTreeMap::new(),
    };
    for (from, _) in &plan.moves {
        search.visit(from, workspace.files.is_folder(from) == Some(true), 0);
    }
    // The outputs of later runs count too, and git drops their folder while it is empty.
    for stage in workspace.stages() {
        let output = workspace.outputs.output_folder(stage);
        let moves_with_stage = plan.moves.taking(&stage.folder).is_some();
        if moves_with_stage
            && !search.keep_ignored(&stage.folder, true)
            && !search.keep_ignored(&output, true)
        {
            search.add_pattern(&output.join("*.md"));
        }
    }
    for (folder, rules) in search.into_rules() {
        // An exception, which starts with `!`, has to come last.
        add_rules(workspace, plan, &folder, rules.into_iter().rev().collect());
        tell_of_rule(workspace, plan, &folder);
    }
}

/// Whether a file's text is kept out of git.
pub(super) fn is_private(workspace: &Workspace, file: &Path) -> bool {
    workspace.index.is_private(&workspace.project, file, false) && !is_tracked(workspace, file)
}

/// No rule hides a file that git tracks.
pub(super) fn is_tracked(workspace: &Workspace, file: &Path) -> bool {
    !tracked_among(workspace.index.disk(), &[file.to_owned()]).is_empty()
}

/// Has git ignore a file that gets private text. `file` is its name once the plan's moves are made.
pub(super) fn hide(workspace: &Workspace, plan: &mut Plan, file: &Path) {
    if hide_quietly(workspace, plan, file) {
        tell_of_rule(workspace, plan, path::parent(file));
    }
}

/// The same, if the file that the text comes from is private.
pub fn hide_copy(workspace: &Workspace, plan: &mut Plan, original: &Path, copy: &Path) {
    if is_private(workspace, original) {
        hide(workspace, plan, copy);
    }
}

/// As [`hide`] with no note, for a file that is not the person's. It says whether that took a new rule.
pub(super) fn hide_quietly(workspace: &Workspace, plan: &mut Plan, file: &Path) -> bool {
    let is_seen = !after(workspace, &plan.moves).is_ignored(file, false);
    if is_seen {
        let rule = rule_for(path::name(file));
        add_rules(workspace, plan, path::parent(file), rule);
    }
    is_seen
}

/// What git ignores once some moves are made.
pub(super) fn after<'a>(workspace: &'a Workspace, moves: &'a Moves) -> Privacy<'a> {
    Privacy::after_moves(&workspace.index, &workspace.project, |path| {
        moves.origin(path)
    })
}

/// The line that ignores exactly this name.
pub(super) fn rule_for(name: &str) -> String {
    let mut rule = String::from("/");
    for character in name.chars() {
        if "[*?\\ ".contains(character) {
            rule.push('\\');
        }
        rule.push(character);
    }
    rule + "\n"
}

/// The rules go into the folder's own `.gitignore`, since the nearest one wins.
fn add_rules(workspace: &Workspace, plan: &mut Plan, folder: &Path, mut rules: String) {
    let file = folder.join(GITIGNORE);
    let existing = plan.origin(&file).and_then(|now| {
        let document = workspace.files.document(&now);
        document.filter(|found| found.path == now)
    });
    if let Some(document) = existing {
        plan.add_lines(&document, &rules);
    } else if let Some((_, planned)) = plan.creates.iter_mut().find(|(new, _)| *new == file) {
        planned.push_str(&rules);
    } else {
        // A name may be a client's, so the file hides itself. That of the project is one that people expect to share.
        if folder != workspace.project {
            rules.insert_str(0, &rule_for(GITIGNORE));
        }
        plan.creates.insert(0, (file, rules));
    }
}

fn tell_of_rule(workspace: &Workspace, plan: &mut Plan, folder: &Path) {
    let note = format!(
        "git ignored this text before, so a rule in `{}` keeps it ignored; delete that rule if you want to commit it",
        workspace.show(&folder.join(GITIGNORE))
    );
    if !plan.notes.contains(&note) {
        plan.notes.push(note);
    }
}

/// What git sees of some files and folders, and what it does not.
#[derive(Default)]
pub(super) struct Sight {
    pub seen: Vec<PathBuf>,
    /// A folder that is hidden stands for all that it holds.
    pub hidden: Vec<PathBuf>,
}

impl Sight {
    /// `is_hidden` is told whether a path is a folder.
    pub fn of<'p>(
        disk: &dyn Disk,
        paths: impl Iterator<Item = &'p PathBuf>,
        is_hidden: impl Fn(&Path, bool) -> bool,
    ) -> Self {
        let (mut sight, mut waiting) = (Self::default(), Vec::from_iter(paths.cloned()));
        while let Some(path) = waiting.pop() {
            let is_folder = disk.metadata(&path).is_ok_and(|found| found.is_dir());
            if is_hidden(&path, is_folder) {
                sight.hidden.push(path);
            } else if is_folder && !disk.is_taken(&path.join(".git")) {
                waiting.extend(disk.paths_in(&path));
            } else {
                sight.seen.push(path);
            }
        }
        sight.hidden.sort();
        sight
    }
}

/// Finds what some moves would show to git.
struct Search<'a> {
    workspace: &'a Workspace,
    moves: &'a Moves,
    before: Privacy<'a>,
    after: Privacy<'a>,
    /// The lines to add, by the new name of their folder.
    rules: BTreeMap<PathBuf, BTreeSet<String>>,
}

impl Search<'_> {
    fn into_rules(self) -> BTreeMap<PathBuf, BTreeSet<String>> {
        self.rules
    }

    fn add(&mut self, new: &Path, rule: String) -> bool {
        self.rules
            .entry(path::parent(new).to_owned())
            .or_default()
            .insert(rule)
    }

    /// Says whether a file, or a folder as a whole, is ignored afterwards, by a rule that is there or by one that this adds.
    fn keep_ignored(&mut self, path: &Path, is_folder: bool) -> bool {
        let new = self.moves.moved(path);
        if self.after.is_ignored(&new, is_folder) {
            return true;
        }
        let was_ignored = self.before.is_ignored(path, is_folder);
        if was_ignored {
            self.add(&new, rule_for(path::name(&new)));
        }
        was_ignored
    }

    fn visit(&mut self, path: &Path, is_folder: bool, depth: usize) {
        if depth > 0 && !is_folder && self.add_pattern(path) {
            return;
        }
        if self.keep_ignored(path, is_folder) || !is_folder || depth >= limits::DEPTH {
            return;
        }
        let listing = self.workspace.index.listing(path);
        if listing.is_repository() || listing.folder != path {
            return;
        }
        for entry in &listing.entries {
            let is_folder = entry.is_folder && entry.link.is_none();
            self.visit(&path.join(&*entry.name), is_folder, depth + 1);
        }
    }

    /// For a file that moves with its folder, and was ignored with all of its kind there: one rule for the kind.
    fn add_pattern(&mut self, file: &Path) -> bool {
        let new = self.moves.moved(file);
        if self.after.is_ignored(&new, false) || !self.before.is_ignored(file, false) {
            return false;
        }
        let ending = path::extension(path::name(file)).map(|extension| format!(".{extension}"));
        let mut endings = [String::new()].into_iter().chain(ending);
        let Some(ending) = endings.find(|ending| {
            self.before
                .is_ignored(&file.with_file_name(format!("*{ending}")), false)
        }) else {
            return false;
        };
        if self.add(&new, format!("/*{ending}\n")) {
            let folder = path::parent(file);
            for entry in &self.workspace.index.listing(folder).entries {
                if entry.name.ends_with(&ending)
                    && !self
                        .before
                        .is_ignored(&folder.join(&*entry.name), entry.is_folder)
                {
                    self.add(&new, format!("!{}", rule_for(&entry.name)));
                }
            }
        }
        true
    }
}
