//! Where a pipeline reads what a person supplies for a run, and which of those places a given file is for.

use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::names;
use crate::error::Result;
use crate::model::{PartKind, Words, pattern};
use crate::path::{self, Within};
use crate::workspace::{Link, Promise, Runs, Stage, State, Workspace};
use crate::{refuse, words};

/// Files with these endings are plain text, and as good under any of the others.
const PLAIN_TEXT: [&str; 8] = ["md", "markdown", "txt", "text", "vtt", "srt", "eml", ""];
const DATE: &str = "YYYY-MM-DD";

/// One place for the files of a new run.
#[derive(Clone)]
pub struct Intake {
    pub stage: Stage,
    /// What a person chooses it by: its path from the workspace's folder, with the run's name in it.
    pub label: String,
    /// False for a folder in which a file is kept with the run, and which no contract lists.
    pub is_read: bool,
    /// Whether the first stage of its pipeline that is given anything reads it.
    is_first: bool,
    is_in_input_folder: bool,
    /// As the contract has it, from the workspace's folder.
    written: String,
    is_folder: bool,
}

/// How well a file suits a place by its type. More is better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fit {
    /// The place is for markdown, and the file a document whose text can be put there.
    AsText,
    AsItIs,
}

/// Every place in some pipelines, in the order of the stages.
pub(super) fn intakes(workspace: &Workspace, stages: &[&Stage], run: &str) -> Vec<Intake> {
    let (runs, mut all) = (workspace.runs(), Vec::<Intake>::new());
    for stage in stages {
        let Some(contract) = workspace.contract_of(stage) else {
            continue;
        };
        let is_first = all.iter().all(|other| other.stage.group() != stage.group());
        // `## Input (input/<id>/)` names the folder that all the rest lies in.
        let part = contract.meaning.part(PartKind::Inputs).into_iter();
        let in_heading = part.flat_map(|part| contract.links_in(part.title));
        let links = contract.inputs().chain(in_heading);
        for link in links.filter(|link| is_supplied(workspace, stage, *link)) {
            let written = workspace.show(&link.to.path).replace("**/", "");
            let written = written.trim_end_matches("/**").to_owned();
            let name = written.rsplit('/').next().unwrap_or_default();
            let is_folder = link.to.state == State::Folder || !name.contains(['.', '*']);
            let label = runs.fill(&written, run) + if is_folder { "/" } else { "" };
            all.push(Intake {
                stage: (*stage).clone(),
                label,
                is_read: true,
                is_first,
                is_in_input_folder: workspace.folders.is_in_input_folder(&link.to.path),
                written,
                is_folder,
            });
        }
    }
    // A file of one name is read in every run, so only a workspace's only run can have it.
    let has_others = runs.names().len() > 0;
    all.retain(|one| !has_others || one.is_folder || pattern::is_pattern(&one.written));
    let files = all.iter().filter(|one| !one.is_folder);
    let beside = Vec::from_iter(files.filter_map(|one| one.folder_beside(workspace, run)));
    let all = all.into_iter().chain(beside);
    all.unique_by(|one| one.label.clone()).collect()
}

pub(super) fn is_supplied(workspace: &Workspace, stage: &Stage, Link { to, .. }: Link) -> bool {
    let is_written = |promise: Promise| promise.is_firm && !promise.is_folder;
    let (outputs, folders) = (&workspace.outputs, &workspace.folders);
    to.path.is_within(&workspace.project)
        && (folders.is_in_input_folder(&to.path)
            || workspace.runs().has_blank(&workspace.show(&to.path)))
        && folders.output_folder_of(&to.path).is_none()
        && !outputs.promise_for(&to.path).is_some_and(is_written)
        && !outputs
            .producer_of(&to.path)
            .is_some_and(|writer| writer.precedes(stage))
        && !(to.state == State::File && path::is_readme(path::name(&to.path)))
}

/// A file's name without its ending, and the ending.
fn split(name: &str) -> (&str, &str) {
    let ending = path::extension(name);
    ending.map_or((name, ""), |ending| {
        (&name[..name.len() - ending.len() - 1], ending)
    })
}

impl Intake {
    /// The folder of a place for one file, if more of a run's material may lie there.
    fn folder_beside(&self, workspace: &Workspace, run: &str) -> Option<Self> {
        let (folder, _) = self.written.rsplit_once('/')?;
        let (runs, path) = (workspace.runs(), path::join(workspace.root(), folder));
        let has_room = runs.has_blank(folder)
            || (runs.has_blank(&self.written) && workspace.folders.is_in_input_folder(&path));
        has_room.then(|| Self {
            label: runs.fill(folder, run) + "/",
            is_read: false,
            is_first: false,
            written: folder.to_owned(),
            is_folder: true,
            ..self.clone()
        })
    }

    /// Its folders, and the two parts of its last name. Either part may be a pattern.
    fn parts(&self) -> (&str, &str, &str) {
        if self.is_folder {
            return (&self.written, "*", "*");
        }
        let (folder, name) = self.written.rsplit_once('/').unwrap_or(("", &self.written));
        let (stem, ending) = name.rsplit_once('.').unwrap_or((name, "*"));
        (folder, stem, ending)
    }

    pub(super) fn fit(&self, file: &Path) -> Option<Fit> {
        let (name, wanted) = (path::name(file), self.parts().2.to_lowercase());
        let ending = split(name).1.to_lowercase();
        let is_for_text = PLAIN_TEXT
            .iter()
            .any(|text| pattern::matches(&wanted, text));
        if pattern::matches(&wanted, &ending) || (is_for_text && PLAIN_TEXT.contains(&&*ending)) {
            Some(Fit::AsItIs)
        } else {
            (is_for_text && path::is_convertible(name)).then_some(Fit::AsText)
        }
    }

    /// Whether a file's name has the words that tell this place from others, as `Brief v2.pdf` has for `[client]-brief.*`.
    fn is_named_by(&self, file: &Path) -> bool {
        let (folder, stem, _) = self.parts();
        let own = if self.is_folder {
            folder.rsplit('/').next().unwrap_or_default()
        } else {
            stem
        };
        let fixed = Words::new(&pattern::fill(own, |_| Some(" ".to_owned())));
        let name = Words::new(split(path::name(file)).0);
        !fixed.is_empty() && fixed.iter().all(|word| name.has(word))
    }

    fn takes_many(&self, workspace: &Workspace) -> bool {
        let stem = self.parts().1.replace(DATE, "");
        pattern::blanks(&stem)
            .any(|blank| !workspace.runs().has_blank(blank) && fixed_value(blank).is_none())
    }

    /// The path that a file gets here. In a folder that all runs share, `is_nested` gives the run one of its own.
    pub(super) fn path_for(
        &self,
        workspace: &Workspace,
        run: &str,
        file: &Path,
        is_nested: bool,
    ) -> PathBuf {
        let (runs, name) = (workspace.runs(), names::cleaned(path::name(file)));
        let ((folder, stem, wanted), (title, ending)) = (self.parts(), split(&name));
        let is_shared = !runs.has_blank(&self.written);
        let is_nested = is_shared && is_nested && self.is_folder;
        let has_the_name = Runs::starts_with_name(title, run);
        let own_title = if is_shared && !is_nested && !has_the_name {
            format!("{run}-{title}")
        } else {
            title.to_owned()
        };
        let fill = |written: &str| {
            let date = if runs.has_blank(DATE) {
                run.to_owned()
            } else {
                today()
            };
            let fill_blank = |blank: &str| match fixed_value(blank) {
                _ if runs.has_blank(blank) => Some(run.to_owned()),
                None => Some(own_title.clone()),
                value => value,
            };
            written
                .split(DATE)
                .map(|piece| pattern::fill(piece, fill_blank))
                .join(&date)
        };
        let mut place = path::join(workspace.root(), &folder.split('/').map(fill).join("/"));
        place.extend(is_nested.then_some(run));
        let mut endings = [ending.to_owned(), ending.to_lowercase()]
            .into_iter()
            .chain(PLAIN_TEXT.map(str::to_owned));
        let ending = endings.find(|ending| pattern::matches(wanted, ending));
        match ending.as_deref().unwrap_or(wanted) {
            "" if self.is_folder => place.join(fill(stem)),
            "" => place.join(format!("{}.txt", fill(stem))),
            ending => place.join(format!("{}.{ending}", fill(stem))),
        }
    }

    pub(super) fn refuse_unless_it_fits(&self, file: &Path) -> Result<Fit> {
        match self.fit(file) {
            Some(fit) => Ok(fit),
            None => refuse!(
                "`{}` is a different type of file from `{}`; convert it, or end that path in `.*` in the contract",
                path::name(file),
                self.label
            ),
        }
    }
}

/// What a blank other than the run's stands for, where the file's own name would not do.
fn fixed_value(blank: &str) -> Option<String> {
    let choices = blank
        .strip_prefix('{')
        .and_then(|rest| rest.split_once(','));
    match choices {
        Some((first, _)) => Some(first.trim().to_owned()),
        None if Words::new(blank).has("date") => Some(today()),
        None if blank == "YYYYMMDD" => Some(today().replace('-', "")),
        None if blank.starts_with(char::is_alphanumeric) => Some(format!(
            "{}1",
            blank[..blank.len() - 1].replace(['N', 'X'], "0")
        )),
        None => None,
    }
}

fn today() -> String {
    jiff::Timestamp::now().strftime("%F").to_string()
}

type Test = fn(&Intake, &Path) -> bool;

/// Which place each of some files goes to, as far as that is plain.
pub(super) struct Placing<'a> {
    workspace: &'a Workspace,
    intakes: &'a [Intake],
    files: &'a [PathBuf],
    /// In the order of the files.
    pub places: Vec<Option<&'a Intake>>,
}

impl<'a> Placing<'a> {
    /// `typed` has what a person chose, in the order of the files.
    pub fn of(
        workspace: &'a Workspace,
        intakes: &'a [Intake],
        files: &'a [PathBuf],
        typed: &[String],
    ) -> Result<Self> {
        let chosen = |at| typed.get(at).filter(|typed: &&String| !typed.is_empty());
        let place = |at| chosen(at).map(|typed| named(intakes, typed)).transpose();
        let mut placing = Self {
            workspace,
            intakes,
            files,
            places: (0..files.len()).map(place).collect::<Result<_>>()?,
        };
        // The surest evidence first: the file's name, then its type among the first stage's places, then `input/`.
        let tests: [Test; 4] = [
            |intake, file| intake.is_read && intake.is_named_by(file),
            |intake, file| intake.is_first && intake.fit(file) == Some(Fit::AsItIs),
            |intake, _| intake.is_first,
            |intake, _| intake.is_first && intake.is_in_input_folder,
        ];
        // Each file that is placed may leave another with one place only.
        while let Some((at, place)) = tests.iter().find_map(|test| placing.next_plain(*test)) {
            placing.places[at] = Some(place);
        }
        Ok(placing)
    }

    /// A file for which only one place passes a test, unless that has room for one file and is another's only place too.
    fn next_plain(&self, test: Test) -> Option<(usize, &'a Intake)> {
        let only_place = |at: usize| {
            let file = &self.files[at];
            let passing = self.open_to(file).filter(|intake| test(intake, file));
            Some((at, passing.exactly_one().ok()?))
        };
        let unplaced = self.places.iter().positions(Option::is_none);
        let claims = Vec::from_iter(unplaced.filter_map(only_place));
        let counts = claims.iter().counts_by(|(_, intake)| &intake.label);
        let is_plain = |(_, intake): &(usize, &Intake)| {
            counts[&intake.label] == 1 || intake.takes_many(self.workspace)
        };
        claims.iter().copied().find(is_plain)
    }

    /// The places that a file suits, and that no other has filled.
    pub fn open_to(&self, file: &Path) -> impl Iterator<Item = &'a Intake> {
        let is_free = |intake: &&Intake| {
            let mut taken = self.places.iter().flatten();
            intake.takes_many(self.workspace) || taken.all(|other| other.label != intake.label)
        };
        let suited = self
            .intakes
            .iter()
            .filter(|intake| intake.fit(file).is_some());
        suited.filter(is_free)
    }
}

/// A place by its label, or by a part of that which no other has.
fn named<'a>(intakes: &'a [Intake], typed: &str) -> Result<&'a Intake> {
    let wanted = path::folded(&typed.replace('\\', "/"));
    let label = |intake: &Intake| path::folded(&intake.label);
    let exact = intakes
        .iter()
        .find(|intake| label(intake).trim_end_matches('/') == wanted.trim_end_matches('/'));
    let alike = || {
        intakes
            .iter()
            .filter(|intake| label(intake).contains(&wanted))
            .exactly_one()
            .ok()
    };
    match exact.or_else(alike) {
        Some(intake) => Ok(intake),
        None => refuse!(
            NotFound,
            "`{typed}` does not match exactly one place for a run's files; choose from {}",
            words::list(intakes.iter().map(|intake| &intake.label))
        ),
    }
}
