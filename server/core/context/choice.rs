//! Which of the files that a path stands for a load takes, and which parts of them.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::Load;
use super::blanks::Fillings;
use super::item::OnDemand;
use super::links::extent_of;
use crate::model::section::{self, Match};
use crate::model::{Citation, pattern};
use crate::path::{self, Within};
use crate::reading::Extent;
use crate::text::{self, Span};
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

/// One run's part of a file that has an entry for each.
pub(super) struct Portion {
    pub run: String,
    /// Empty if it has none.
    pub spans: Vec<Span>,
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

impl Load {
    /// An estimate with no run chosen stands for any run. It needs no runs found, which keeps a keystroke quick.
    pub(super) fn is_for_any_run(&self, workspace: &Workspace) -> bool {
        self.is_estimate && workspace.run.is_none()
    }

    pub(super) fn choose(&mut self, workspace: &Workspace, link: Link) -> Chosen {
        let mut chosen = Chosen::default();
        let (mut own, mut others) = (Vec::new(), Vec::new());
        if self.is_for_any_run(workspace) {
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
                if self.is_estimate || (share.blank.is_none() && !self.unchosen.contains(&kind)) {
                    self.taken_for_all.insert(kind);
                    others.extend(files);
                } else {
                    self.withhold(workspace, link, kind, files);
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
            self.fill_blanks(workspace, link, fitting, &mut chosen);
        } else {
            chosen.files = own;
        }
        chosen.files.sort();
        chosen.is_cut |= chosen.files.len() > limits::MATCHES;
        chosen.files.truncate(limits::MATCHES);
        self.name_duplicates(workspace, link, &chosen.files);
        chosen
    }

    /// Where no run fills a path's blanks, an estimate takes the largest, and any other load only what is alone.
    fn fill_blanks(
        &mut self,
        workspace: &Workspace,
        link: Link,
        files: Vec<PathBuf>,
        chosen: &mut Chosen,
    ) {
        let written = &link.source.text[link.reference.span];
        let fillings = Fillings::of(workspace, link.to, files);
        let count = fillings.count();
        if self.is_estimate {
            chosen.files =
                self.blanks
                    .fill_with_largest(workspace, fillings, !self.skips_conversions);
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
    fn withhold(&mut self, workspace: &Workspace, link: Link, kind: RunKind, files: Vec<PathBuf>) {
        let reason = self.ask_for_run(workspace, kind);
        let is_no_ones =
            workspace.folders.is_reference(&link.to.path) && !workspace.runs().is_private(kind);
        if is_no_ones {
            let path = link.to.path.clone();
            self.on_demand.push(OnDemand {
                path,
                reason,
                files,
            });
        } else {
            self.leave_out(&link.source.text[link.reference.span], &reason);
        }
    }

    /// Notes that a run has to be chosen, and gives that as a reason.
    fn ask_for_run(&mut self, workspace: &Workspace, kind: RunKind) -> String {
        self.unchosen.insert(kind);
        match workspace.runs().names_of_kind(kind).count() {
            0 => "each run has its own, and there is no run yet".to_owned(),
            count if workspace.run.is_some() => {
                format!("{count} match, and the run's name does not pick one")
            }
            count => format!("each run has its own; choose one of the {count} runs"),
        }
    }

    /// The files of a path that the agent may look into.
    pub(super) fn offered(&self, workspace: &Workspace, link: Link) -> Vec<PathBuf> {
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

    fn name_duplicates(&mut self, workspace: &Workspace, link: Link, files: &[PathBuf]) {
        let parents = files.iter().map(|file| path::parent(file));
        let top = (link.to.state != State::File).then_some(&*link.to.reached);
        for folder in parents.chain(top).collect::<BTreeSet<_>>() {
            for duplicate in workspace.files.duplicates_in(folder).iter() {
                if files.iter().any(|file| file.is_within(&duplicate.original)) {
                    self.leave_out(&workspace.show(&duplicate.path), &duplicate.description());
                }
            }
        }
    }

    /// Notes the run's part of a file, if its scope asks for that. Then no more of the file is ever loaded.
    pub(super) fn note_portion(&mut self, workspace: &Workspace, link: Link, file: &Path) {
        let citations = &link.reference.citations;
        if citations.is_empty() || self.is_for_any_run(workspace) {
            return;
        }
        let kind_of = |citation: &Citation| workspace.kind_of_scope(citation);
        let Some(kind) = citations.iter().find_map(kind_of) else {
            return;
        };
        let Ok(document) = self.text_of(workspace, file) else {
            return;
        };
        // In a file that is the run's own, the scope guards against nothing.
        if workspace.run.is_some() && workspace.run_of(file) == workspace.run.as_deref() {
            return;
        }
        let (mut run, mut spans, mut reason) = ("", Vec::new(), None);
        for citation in citations.iter().filter(|one| kind_of(one).is_some()) {
            match workspace.entries_in(&document, &citation.name, kind) {
                Some((name, own)) => {
                    run = name;
                    spans.extend(own);
                }
                None if self.is_estimate => return,
                None => reason = Some(self.ask_for_run(workspace, kind)),
            }
        }
        if spans.is_empty() {
            let reason = reason.unwrap_or_else(|| {
                format!(
                    "it has no section for this run; give it a heading, a row or a label `{run}`"
                )
            });
            self.leave_out(&workspace.show(file), &reason);
        }
        // "[client]" and "Terms" gives the terms too, unless their section is the one that holds the clients.
        let fixed = citations.iter().filter(|one| kind_of(one).is_none());
        let sections = fixed.filter_map(|citation| match section::find(&document, citation)? {
            Match::Heading(heading) => Some(heading.section),
            Match::Label(_) => None,
        });
        let scopes = citations.iter().filter(|one| kind_of(one).is_some());
        let holds_runs = |section: &Span| {
            let mut scopes = scopes.clone();
            scopes.any(|scope| workspace.has_entries_within(&document, &scope.name, *section))
        };
        spans.extend(sections.filter(|section| !holds_runs(section)));
        let portion = self
            .portions
            .entry(document.path.clone())
            .or_insert(Portion {
                run: run.to_owned(),
                spans: Vec::new(),
            });
        portion.spans = text::merge([&portion.spans[..], &spans].concat());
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
