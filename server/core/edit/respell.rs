//! How one reference must read once things have moved, keeping the form in which it was written.

use std::path::{Path, PathBuf};

use super::Plan;
use crate::model::pattern::{self, Relation};
use crate::model::{Form, StageName, is_commonplace};
use crate::path::{self, Within};
use crate::reading::{Place, Role};
use crate::workspace::{FileKind, Link, State, Verdict, Workspace};

pub enum Respelling {
    Same,
    To(String),
    /// It is affected, and no spelling is surely right.
    ByHand,
}

/// Only a path that leads somewhere is rewritten. One that was meant to is listed.
pub fn respell(workspace: &Workspace, plan: &Plan, link: Link) -> Respelling {
    if leads_somewhere(workspace, link) {
        return new_spelling(workspace, plan, link);
    }
    let Link { reference, to, .. } = link;
    let is_meant =
        reference.is_dotted() && (link.reading.is_followed() || reference.form == Form::Link);
    let is_anchored = is_meant || to.depth(&reference.path) > 0;
    if is_anchored && !matches!(new_spelling(workspace, plan, link), Respelling::Same) {
        Respelling::ByHand
    } else {
        Respelling::Same
    }
}

/// A file that a run is to supply or write has its place already, and so has a stage's empty folder, which git drops.
fn is_to_come(workspace: &Workspace, link: Link) -> bool {
    let (reference, reading, to) = (link.reference, link.reading, link.to);
    if to.depth(&reference.path) == 0 {
        return false;
    }
    let is_in_a_stage = workspace.layout.stage_of(&to.reached).is_some();
    let is_excused = reading.excuse.is_some() && (reading.is_followed() || is_in_a_stage);
    if (reading.role == Role::Output || is_excused) && to.unreached().count() == 1 {
        return true;
    }
    let is_a_place = reference.path.ends_with('/') || to.unreached().any(pattern::is_pattern);
    is_in_a_stage && is_a_place && !matches!(link.verdict, Verdict::Error(_))
}

fn leads_somewhere(workspace: &Workspace, link: Link) -> bool {
    let Link { reference, to, .. } = link;
    let is_meant = link.reading.is_used() || reference.is_link();
    if to.state == State::Pattern && to.depth(&reference.path) == 0 {
        // `*.md` or `...` in passing fits something in any folder, and means nothing in this one.
        let first = to.first_missing().unwrap_or_default();
        let listing = workspace.files.listing(&to.reached);
        let has_match = listing.names().any(|name| pattern::matches(first, name));
        let is_telling = !pattern::is_all_pattern(first) && !reference.is_bare_name();
        return (is_meant && reference.is_dotted()) || (has_match && (is_meant || is_telling));
    }
    if to.state == State::Missing && link.source.kind != FileKind::Other {
        return is_to_come(workspace, link);
    }
    // The `..` of `cd ..` means no folder in particular.
    let has_a_name = path::segments(&reference.path).any(|name| name != "..");
    to.is_known() && (has_a_name || is_meant)
}

fn new_spelling(workspace: &Workspace, plan: &Plan, link: Link) -> Respelling {
    let Link { reference, to, .. } = link;
    // `Stage 02-Draft` in a title is words, although it would be a path in another letter case.
    let is_a_word = matches!(to.state, State::WrongCase(_))
        && link.verdict.fault().is_none()
        && reference.is_bare_name();
    if reference.path.is_empty() || is_a_word {
        return Respelling::Same;
    }
    let Some(target) = new_target(plan, link) else {
        return Respelling::ByHand;
    };
    let renamed = with_new_names(link, &target);
    let is_placed = workspace
        .bases_from(&link.source.path, &reference.path)
        .contains(&to.base)
        && !to.by_name;
    let spelling = match to.state {
        _ if reference.form == Form::Drawn => {
            let stays_in_place = target.is_within(plan.moved(&to.base))
                && target.iter().count() - plan.moved(&to.base).iter().count()
                    == path::segments(&reference.path).count();
            if stays_in_place || target == to.path {
                renamed
            } else {
                return Respelling::ByHand;
            }
        }
        State::WrongDepth(_) | State::WrongCase(_) => renamed,
        _ if to.by_name && reference.is_link() && !reference.is_bare_name() => renamed,
        _ if is_placed || !reference.is_bare_name() => {
            placed(workspace, plan, link, &target, renamed)
        }
        _ if renamed != reference.path
            && !link.reading.is_followed()
            && workspace.layout.files_named(reference.name()).count() > 1 =>
        {
            return Respelling::ByHand;
        }
        _ => renamed,
    };
    // In passing, `README.md` means any such file, and `docs/fix-typo` may be a branch.
    let is_doubtful = !link.reading.is_followed()
        && !matches!(reference.form, Form::Link | Form::Drawn | Form::Import)
        && match to.state {
            State::Missing => {
                !reference.is_dotted() && workspace.layout.stage_of(&to.reached).is_none()
            }
            _ => reference.is_bare_name() && is_commonplace(reference.name()),
        };
    if spelling != reference.path && !is_doubtful {
        return Respelling::To(spelling);
    }
    let is_cut_off = || link.reading.is_followed() && loses_a_file(plan, link, &target);
    if spelling != reference.path || is_cut_off() {
        Respelling::ByHand
    } else {
        Respelling::Same
    }
}

/// Where the reference must lead. A pattern that singled out a moved name follows it, if it can.
fn new_target(plan: &Plan, link: Link) -> Option<PathBuf> {
    let (to, mut target) = (link.to, plan.moved(&link.to.path));
    let is_an_example = link.reference.is_bare_name() && link.reading.role == Role::Example;
    if to.exists() || !to.unreached().any(pattern::is_pattern) || is_an_example {
        return Some(target);
    }
    for (from, new) in plan
        .moves
        .iter()
        .filter(|(from, new)| from.parent() == new.parent() && !to.reached.is_within(from))
    {
        let at = from.iter().count() - 1;
        let mut names: Vec<String> = target
            .iter()
            .map(|name| name.to_string_lossy().into_owned())
            .collect();
        let (old, new) = (path::name(from), path::name(new));
        let is_singled_out = matches!(
            pattern::relate(from, &to.path),
            Some(Relation::Same | Relation::Above)
        );
        if let Some(name) = names
            .get_mut(at)
            .filter(|name| is_singled_out && !pattern::matches(name, new))
        {
            // `02…09` is a range, and no name to follow.
            if name.contains('…') || name.contains("...") {
                return None;
            }
            let stem = |name| {
                str::rsplit_once(name, '.')
                    .map_or(name, |(stem, _)| stem)
                    .to_owned()
            };
            let mut swaps = vec![(old.to_owned(), new.to_owned()), (stem(old), stem(new))];
            if let Some((old, new)) = StageName::parse(old).zip(StageName::parse(new)) {
                swaps.push((old.label(), new.label()));
                swaps.push((old.slug.to_owned(), new.slug.to_owned()));
            }
            *name = swaps
                .iter()
                .map(|(old, new)| name.replacen(old, new, 1))
                .find(|swapped| pattern::matches(swapped, new))?;
            target = names.iter().collect();
        }
    }
    Some(target)
}

/// The written path with each name replaced by its new one, and nothing else changed.
fn with_new_names(Link { reference, to, .. }: Link, target: &Path) -> String {
    let mut names: Vec<String> = reference.path.split('/').map(str::to_owned).collect();
    let written = names
        .iter_mut()
        .rev()
        .filter(|name| !matches!(name.as_str(), "" | "."))
        .take_while(|name| *name != "..");
    for (name, (old, new)) in written.zip(to.path.ancestors().zip(target.ancestors())) {
        let (old, new) = (path::name(old), path::name(new));
        let slugs = StageName::parse(old)
            .zip(StageName::parse(new))
            .filter(|(old, _)| old.slug == name);
        *name = match slugs {
            _ if old == new => continue,
            Some((_, new)) => new.slug.to_owned(),
            None if old.strip_suffix(".md") == Some(name) => {
                new.strip_suffix(".md").unwrap_or(new).to_owned()
            }
            None => new.to_owned(),
        };
    }
    names.join("/")
}

/// The spelling of a path that is followed from a known folder.
fn placed(
    workspace: &Workspace,
    plan: &Plan,
    link: Link,
    target: &Path,
    renamed: String,
) -> String {
    let (source, reference, to) = (link.source, link.reference, link.to);
    let file = plan.moved(&source.path);
    let folder = path::parent(&file);
    let moves_alone = folder != plan.moved(source.folder());
    // An agent works in the workspace's folder, so a path or a command from there holds in any file below it.
    let is_from_the_top = to.base == workspace.root()
        && folder.is_within(plan.moved(&to.base))
        && reference.form != Form::Import
        && !reference.is_followed_by_viewer(&source.text)
        && !reference.path.starts_with("..")
        && (reference.path.contains('/') || link.reading.place == Place::Code);
    let base = match plan.moved(&to.base) {
        base if is_from_the_top => base,
        _ if to.base == source.folder() => folder.to_owned(),
        base if moves_alone && (reference.path.starts_with("..") || !folder.is_within(&base)) => {
            folder.to_owned()
        }
        base => base,
    };
    let drops_extension = path::name(&to.path).strip_suffix(".md") == Some(reference.name());
    let ending = if drops_extension { ".md" } else { "" };
    let spell = |base: &Path| {
        let relative = path::relative(base, target);
        reference.in_style(relative.strip_suffix(ending).unwrap_or(&relative))
    };
    let spelling = if path::join(&base, &format!("{renamed}{ending}")) == target {
        renamed
    } else {
        spell(&base)
    };
    // `../` is followed from the file's own folder, and a nearer namesake would be found first.
    let turns_upward = path::segments(&spelling).next() == Some("..") && !reference.is_dotted();
    if turns_upward || is_shadowed(workspace, plan, link, &base, &spelling, target) {
        spell(folder).trim_start_matches('/').to_owned()
    } else {
        spelling
    }
}

/// Whether a spelling would find a namesake of its target from a folder that is tried before `base`.
fn is_shadowed(
    workspace: &Workspace,
    plan: &Plan,
    link: Link,
    base: &Path,
    spelling: &str,
    target: &Path,
) -> bool {
    let (source, to) = (link.source, link.to);
    if !to.exists() {
        return false;
    }
    // A namesake that was there all along, as every stage has an `output/`, shadows nothing new.
    let had_none = |folder: &Path| {
        folder == to.base
            || !workspace
                .files
                .exists(&path::join(folder, &link.reference.path))
    };
    let folder = path::parent(&plan.moved(&source.path)).to_owned();
    let moves_alone = folder != plan.moved(source.folder());
    let mut tried = Vec::new();
    if !spelling.starts_with('/') && (moves_alone || had_none(source.folder())) {
        tried.push(folder);
    }
    if !moves_alone {
        let bases = workspace.bases_from(&source.path, spelling);
        let unchanged = bases.iter().filter(|base| had_none(base));
        tried.extend(unchanged.map(|base| plan.moved(base)));
    }
    let earlier = tried.iter().take_while(|earlier| *earlier != base);
    earlier
        .map(|earlier| path::join(earlier, spelling))
        .any(|other| other != target && plan.will_exist(workspace, &other))
}

/// Whether a folder or pattern stood for a file that has now left it.
fn loses_a_file(plan: &Plan, Link { to, .. }: Link, target: &Path) -> bool {
    let mut moves = plan.moves.iter();
    moves.any(|(from, new)| to.covers(from) && !pattern::takes_in(target, new))
}
