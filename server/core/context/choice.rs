//! Which of the files that a path stands for a load takes, and why it leaves out the others.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::blanks::Fillings;
use super::item::OnDemand;
use super::links::extent_of;
use super::loader::Loader;
use crate::model::pattern;
use crate::path::{self, Within};
use crate::reading::Extent;
use crate::workspace::{Layer, Link, RunKind, State, Workspace};
use crate::{limits, words};

/// The files that are taken for one path.
#[derive(Default)]
pub(super) struct Chosen {
    pub files: Vec<PathBuf>,
    pub note: Option<String>,
    pub is_cut: bool,
    /// Whether the load already says why some files that fit are not taken.
    pub is_explained: bool,
}

/// The files that a path stands for, without those of other runs than the chosen one.
pub fn files_in_run(workspace: &Workspace, link: Link) -> Vec<PathBuf> {
    if workspace.run.is_none() {
        return workspace.files.expand(link.to).files.into_iter().collect();
    }
    let mut files = workspace.share(link).into_files();
    files.sort();
    files.truncate(limits::MATCHES);
    files
}

impl Loader<'_> {
    /// An estimate with no run chosen stands for any run. It needs no runs found, which keeps a keystroke quick.
    pub(super) fn is_for_any_run(&self) -> bool {
        self.is_estimate && self.workspace.run.is_none()
    }

    pub(super) fn choose(&mut self, link: Link) -> Chosen {
        let workspace = self.workspace;
        let mut chosen = Chosen::default();
        let (mut own, mut others) = (Vec::new(), Vec::new());
        if self.is_for_any_run() {
            let expansion = workspace.files.expand(link.to);
            chosen.is_cut = expansion.is_cut;
            others.extend(expansion.files);
        } else {
            let share = workspace.share(link);
            for (path, reason) in &share.left_out {
                self.leave_out(&workspace.show(path), reason);
            }
            (own, others, chosen.is_cut) = (share.own, share.shared, share.is_cut);
            for (kind, files) in share.unchosen {
                if self.is_estimate
                    || (share.blank.is_none() && !self.load.unchosen.contains(&kind))
                {
                    let taken = self.load.taken_for_all.entry(kind).or_default();
                    taken.extend(files.iter().cloned());
                    others.extend(files);
                } else {
                    self.withhold(link, kind, files);
                    chosen.is_explained = true;
                }
            }
        }
        for files in [&mut own, &mut others] {
            for file in files.extract_if(.., |file| is_private(workspace, link, file)) {
                let reason = "git ignores it; list it by name to include it";
                self.leave_out(&workspace.show(&file), reason);
                chosen.is_explained = true;
            }
        }
        if extent_of(link) == Extent::Latest {
            let fitting = if own.is_empty() { others } else { own };
            let fitting = Fillings::of(workspace, link.to, fitting).into_files();
            let note = format!("the latest of {}", fitting.len());
            chosen.note = (fitting.len() > 1).then_some(note);
            chosen.files.extend(latest_of(workspace, fitting));
        } else if !link.to.unreached().any(pattern::has_blank) {
            chosen.files = [own, others].concat();
        } else if own.is_empty() || lie_under_several_blanks(workspace, link, &own) {
            let fitting = if own.is_empty() { others } else { own };
            self.fill_blanks(link, fitting, &mut chosen);
        } else {
            chosen.files = own;
        }
        chosen.files.sort();
        chosen.is_cut |= chosen.files.len() > limits::MATCHES;
        chosen.files.truncate(limits::MATCHES);
        self.name_duplicates(link, &chosen.files);
        chosen
    }

    /// Where no run fills a path's blanks, an estimate takes the largest, and any other load only what is alone.
    fn fill_blanks(&mut self, link: Link, files: Vec<PathBuf>, chosen: &mut Chosen) {
        let written = &link.source.text[link.reference.span];
        let fillings = Fillings::of(self.workspace, link.to, files);
        let count = fillings.count();
        if self.is_estimate {
            chosen.files = self
                .blanks
                .fill_with_largest(self.workspace, fillings, self.converts);
            let note = format!(
                "the largest of {count} that fit {}",
                words::excerpt(written)
            );
            chosen.note = (count > 1).then_some(note);
        } else if count > 1 {
            self.leave_out(
                written,
                &format!("{count} files match; name the one that is meant"),
            );
            chosen.is_explained = true;
        } else {
            chosen.files = fillings.into_files();
        }
    }

    /// Takes none of the files of several runs. Forms and guides among the references stay on demand.
    fn withhold(&mut self, link: Link, kind: RunKind, files: Vec<PathBuf>) {
        let reason = self.ask_for_run(kind);
        let is_no_ones = self.workspace.folders.is_reference(&link.to.path)
            && !self.workspace.runs().is_private(kind);
        if is_no_ones {
            let path = link.to.path.clone();
            self.load.on_demand.push(OnDemand {
                path,
                reason,
                files,
            });
        } else {
            self.leave_out(&link.source.text[link.reference.span], &reason);
        }
    }

    /// Notes that a run has to be chosen, and gives that as a reason.
    pub(super) fn ask_for_run(&mut self, kind: RunKind) -> String {
        self.load.unchosen.insert(kind);
        match self.workspace.runs().names_of_kind(kind).count() {
            0 => "each run has its own, and there is no run yet".to_owned(),
            count if self.workspace.run.is_some() => {
                format!("{count} match, and the run's name does not pick one")
            }
            count => format!("each run has its own; choose one of the {count} runs"),
        }
    }

    /// The files of a path that the agent may look into.
    pub(super) fn offered(&self, link: Link) -> Vec<PathBuf> {
        let workspace = self.workspace;
        let mut files = if self.is_estimate {
            files_in_run(workspace, link)
        } else {
            let mut share = workspace.share(link);
            let is_private = |kind| workspace.runs().is_private(kind);
            share.unchosen.retain(|(kind, _)| !is_private(*kind));
            share.into_files()
        };
        files.retain(|file| !is_private(workspace, link, file));
        files
    }

    fn name_duplicates(&mut self, link: Link, files: &[PathBuf]) {
        let parents = files.iter().map(|file| path::parent(file));
        let top = (link.to.state != State::File).then_some(&*link.to.reached);
        for folder in parents.chain(top).collect::<BTreeSet<_>>() {
            for duplicate in self.workspace.files.duplicates_in(folder).iter() {
                if files.iter().any(|file| file.is_within(&duplicate.original)) {
                    self.leave_out(
                        &self.workspace.show(&duplicate.path),
                        &duplicate.description(),
                    );
                }
            }
        }
    }
}

/// By the dates or versions in their names, which a clone keeps, or else by when they were saved.
fn latest_of(workspace: &Workspace, mut files: Vec<PathBuf>) -> Option<PathBuf> {
    let numbers = |file: &Path| -> Vec<u64> {
        let runs = path::name(file).split(|c: char| !c.is_ascii_digit());
        runs.filter_map(|digits| digits.parse().ok()).collect()
    };
    files.retain(|file| !path::is_readme(path::name(file)));
    let has_a_date = |file: &PathBuf| numbers(file).first().is_some_and(|first| *first >= 1900);
    if files.iter().any(has_a_date) {
        files.retain(has_a_date);
    }
    let are_numbered = files.iter().all(|file| !numbers(file).is_empty());
    let rank = |file: &PathBuf| {
        (
            are_numbered.then(|| numbers(file)),
            workspace.files.modified(file),
        )
    };
    files.into_iter().max_by_key(rank)
}

/// Whether one run's files lie in several folders that fill another blank, as two clients' `[client]/[project]/` do.
fn lie_under_several_blanks(workspace: &Workspace, link: Link, files: &[PathBuf]) -> bool {
    let runs = workspace.runs();
    let mut names = link.to.unreached();
    let Some(depth) = names.position(|name| runs.has_blank(name)) else {
        return false;
    };
    let is_a_name =
        |name: &str| pattern::blank(name).is_some() && !name.to_lowercase().contains("date");
    let above = |file| path::names_below(&link.to.reached, file).take(depth);
    link.to.unreached().take(depth).any(is_a_name)
        && files.iter().any(|file| above(file).ne(above(&files[0])))
}

/// Whether a file came with its folder or a pattern, although git ignores it and no run has made it.
fn is_private(workspace: &Workspace, link: Link, file: &Path) -> bool {
    let is_ignored =
        |file: &Path| file.is_within(&workspace.project) && workspace.is_git_ignored(file);
    let is_hidden = |file: &Path| is_ignored(file) && workspace.layer(file) != Layer::Working;
    if link.to.state == State::File || !(is_hidden(file) || is_hidden(&workspace.index.real(file)))
    {
        return false;
    }
    // In a workspace that is ignored as a whole, that marks nothing out.
    !(is_ignored(&link.source.path) && path::is_markdown(path::name(file)))
}
