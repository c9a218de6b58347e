//! Finding an output's receipt, and saying it of the files as they are now.
//!
//! No change rewrites a receipt. An output is known by its text and an input by its name or its text, so a receipt
//! outlasts a move and its undoing, whoever makes them.

use std::cell::OnceCell;
use std::collections::{BTreeMap, HashMap};
use std::io::Read;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::covered::document_of;
use super::got::Got;
use super::reads::{InputRead, OtherRead, Reads, Why};
use super::receipt::{Entry, Receipt};
use super::store;
use super::wanted::{self, Wanted};
use crate::path;
use crate::runs::{Facts, Hash, all_outputs};
use crate::text::{Encoding, after_last};
use crate::workspace::{Stage, Workspace};

/// What the receipts say of one stage in one run.
#[derive(Default)]
pub struct Recalled {
    /// Each section as the output that had least of it.
    pub reads: Reads,
    /// The outputs that have a receipt.
    pub outputs: Vec<PathBuf>,
    pub is_second_try: bool,
}

pub struct Receipts<'a> {
    workspace: &'a Workspace,
    facts: Vec<OnceCell<Facts<'a>>>,
    /// The receipts of outputs that are no longer where they were, by their run if it is still there.
    orphans: OnceCell<FxHashMap<Option<String>, Vec<Receipt>>>,
    by_name: OnceCell<HashMap<String, Vec<PathBuf>>>,
}

impl<'a> Receipts<'a> {
    /// `None` where there are none, which costs nothing to find out.
    pub fn of(workspace: &'a Workspace) -> Option<Self> {
        store::count(&workspace.index, workspace.root())?;
        Some(Self {
            workspace,
            facts: workspace.stages().iter().map(|_| OnceCell::new()).collect(),
            orphans: OnceCell::new(),
            by_name: OnceCell::new(),
        })
    }

    fn facts(&self, stage: &Stage) -> Option<&Facts<'a>> {
        let at = self.workspace.layout.position_of(&stage.folder)?;
        Some(self.facts[at].get_or_init(|| Facts::of(self.workspace, &self.workspace.stages()[at])))
    }

    /// The runs that a stage has outputs of its own for, or the one without a name.
    fn runs_of(&self, stage: &Stage) -> Vec<Option<&'a str>> {
        match self.facts(stage) {
            Some(facts) if facts.is_per_run() => self.workspace.runs().names().map(Some).collect(),
            _ => vec![None],
        }
    }

    /// The runs in which a stage has a receipt, latest first.
    pub fn watched_runs(&self, stage: &Stage) -> Vec<Option<&'a str>> {
        let runs = self.runs_of(stage).into_iter();
        let mut timed = Vec::from_iter(
            runs.filter_map(|run| Some((self.latest(stage, run).first()?.time, run))),
        );
        timed.sort_by_key(|(time, _)| std::cmp::Reverse(*time));
        timed.into_iter().map(|(_, run)| run).collect()
    }

    /// The receipts of the output that was last written, newest first. The output itself is read only if it has moved.
    fn latest(&self, stage: &Stage, run: Option<&str>) -> Vec<Receipt> {
        let (run, outputs) = self.outputs(stage, run);
        let of_output = |output: &PathBuf| match self.stored_for(output) {
            none if none.is_empty() => Vec::from_iter(self.find(output, run)),
            stored => stored,
        };
        let time = |receipts: &Vec<Receipt>| receipts.first().map(|receipt| receipt.time);
        outputs
            .iter()
            .map(of_output)
            .max_by_key(time)
            .unwrap_or_default()
    }

    /// The run whose receipts answer for a run, and the outputs that have them.
    fn outputs<'r>(&self, stage: &Stage, run: Option<&'r str>) -> (Option<&'r str>, Vec<PathBuf>) {
        let Some(facts) = self.facts(stage) else {
            return (None, Vec::new());
        };
        let run = run.filter(|_| facts.is_per_run());
        (run, facts.own_outputs(run))
    }

    /// `None` if nobody watched any of its outputs being written.
    pub fn of_stage(&self, stage: &Stage, run: Option<&str>) -> Option<Recalled> {
        let (run, outputs) = self.outputs(stage, run);
        self.recall(stage, run, &outputs)
    }

    /// The required inputs that a stage's outputs were made without.
    pub fn missed(&self, stage: &Stage, run: Option<&str>) -> Vec<InputRead> {
        let (run, outputs) = self.outputs(stage, run);
        // Most runs miss nothing, and then no output and no input has to be read.
        let mut own = outputs.iter().flat_map(|output| self.stored_for(output));
        if !own.any(|receipt| receipt.has_a_miss())
            && !self.orphans_for(run).any(Receipt::has_a_miss)
        {
            return Vec::new();
        }
        let recalled = self.recall(stage, run, &outputs);
        recalled.map_or_else(Vec::new, |recalled| {
            recalled.reads.missed().cloned().collect()
        })
    }

    /// For each file that the stage's Inputs lacked, in how many runs it was read; and how many runs were watched.
    pub fn unlisted(&self, stage: &Stage) -> (BTreeMap<PathBuf, usize>, usize) {
        let (mut counts, mut watched) = (BTreeMap::new(), 0);
        for run in self.runs_of(stage) {
            // Where runs have no names, each writes over the last, so the older receipts stand for the earlier runs.
            let depth = if run.is_some() { 1 } else { usize::MAX };
            let receipts = self.latest(stage, run);
            for receipt in receipts
                .iter()
                .filter(|receipt| run.is_some() || !receipt.edit)
                .take(depth)
            {
                watched += 1;
                let others = receipt.others.iter();
                for (entry, _) in others.filter(|(_, why)| *why == Why::Unlisted) {
                    *counts.entry(self.whereabouts(entry)).or_default() += 1;
                }
            }
        }
        (counts, watched)
    }

    pub(super) fn recall(
        &self,
        stage: &Stage,
        run: Option<&str>,
        outputs: &[PathBuf],
    ) -> Option<Recalled> {
        let found = outputs
            .iter()
            .filter_map(|output| Some((output.clone(), self.find(output, run)?)));
        let (outputs, receipts): (Vec<PathBuf>, Vec<Receipt>) = found.unzip();
        receipts.first()?;
        let wanted = wanted::inputs(self.workspace, self.facts(stage)?, run);
        let mut reads = Reads::default();
        for input in &wanted {
            let each = receipts
                .iter()
                .map(|receipt| recalled(input, self.entry_for(input, &wanted, receipt)));
            reads.inputs.extend(each.reduce(|mut worst, other| {
                worst.got = worst.got.min(other.got);
                for (own, other) in worst.sections.iter_mut().zip(other.sections) {
                    own.got = own.got.min(other.got);
                }
                worst
            }));
        }
        let others = receipts.iter().flat_map(|receipt| &receipt.others);
        reads.add_others(others.map(|(entry, why)| OtherRead {
            file: self.whereabouts(entry),
            why: *why,
            got: entry.got,
        }));
        Some(Recalled {
            reads,
            outputs,
            is_second_try: receipts.iter().any(|receipt| receipt.second_try),
        })
    }

    fn stored_in(&self, file: &Path) -> Vec<Receipt> {
        let files = &self.workspace.files;
        let document = files.is_file(file).then(|| files.document(file)).flatten();
        document.map_or_else(Vec::new, |document| store::parse(document.text.as_bytes()))
    }

    fn stored_for(&self, output: &Path) -> Vec<Receipt> {
        self.stored_in(&store::file_for(self.workspace, output))
    }

    fn orphans_for(&self, run: Option<&str>) -> impl Iterator<Item = &Receipt> {
        let orphans = self.orphans.get_or_init(|| self.find_orphans());
        let of_run = run.and_then(|run| orphans.get(&Some(run.to_owned())));
        of_run.into_iter().chain(orphans.get(&None)).flatten()
    }

    fn find_orphans(&self) -> FxHashMap<Option<String>, Vec<Receipt>> {
        let (workspace, folder) = (self.workspace, store::folder(self.workspace));
        let outputs = all_outputs(workspace).into_iter();
        let claimed =
            FxHashSet::from_iter(outputs.map(|output| store::file_for(workspace, &output)));
        let runs = FxHashSet::from_iter(workspace.runs().names());
        let closed = FxHashSet::from_iter(workspace.closed_runs().iter().map(|run| &*run.name));
        let mut orphans = FxHashMap::<_, Vec<_>>::default();
        for name in workspace.files.listing(&folder).names() {
            let file = folder.join(name);
            if path::extension(name) != Some(store::EXTENSION) || claimed.contains(&file) {
                continue;
            }
            for receipt in self.stored_in(&file) {
                let run = match receipt.run.as_deref() {
                    Some(run) if runs.contains(run) => Some(run.to_owned()),
                    Some(run) if closed.contains(run) => continue,
                    _ => None,
                };
                orphans.entry(run).or_default().push(receipt);
            }
        }
        orphans
    }

    /// The receipt of this very text, or else the newest of a text that it was edited from.
    fn find(&self, output: &Path, run: Option<&str>) -> Option<Receipt> {
        let own = self.stored_for(output);
        if own.is_empty() {
            self.orphans_for(run).next()?;
        }
        let beginning = beginning_of(self.workspace, output)?;
        let hash = Hash::of_text(&beginning);
        let is_exact = |receipt: &&Receipt| receipt.hash == hash;
        if let Some(exact) = own.iter().find(is_exact) {
            return Some(exact.clone());
        }
        // Two runs may write the same words, so a receipt goes to another run only if that is its own, renamed.
        let is_of_run = |receipt: &&Receipt| {
            receipt.run.as_deref() == run
                || (is_exact(receipt) && self.is_of_its_time(output, receipt))
        };
        let mut candidates = Vec::from_iter(self.orphans_for(run).filter(is_of_run));
        candidates.retain(|receipt| {
            is_exact(receipt) || after_last(&receipt.output, &['/']) == path::name(output)
        });
        candidates.extend(&own);
        candidates.sort_by_key(|receipt| std::cmp::Reverse((is_exact(receipt), receipt.time)));
        let fits =
            |receipt: &&Receipt| is_exact(receipt) || receipt.likeness.lives_on_in(&beginning);
        candidates.into_iter().find(fits).cloned()
    }

    /// Whether a file was last written just before a receipt was made. A rename keeps that time.
    fn is_of_its_time(&self, output: &Path, receipt: &Receipt) -> bool {
        const MILLISECONDS: u64 = 10_000;
        let written = (self.workspace.index.disk().modified(output))
            .and_then(|time| time.duration_since(std::time::UNIX_EPOCH).ok());
        written.is_some_and(|written| {
            (written.as_millis() as u64).abs_diff(receipt.time) < MILLISECONDS
        })
    }

    /// What a receipt has under an input's path. Failing that, under a path that has gone, with its text or its name.
    fn entry_for<'r>(
        &self,
        input: &Wanted,
        all: &[Wanted],
        receipt: &'r Receipt,
    ) -> Option<&'r Entry> {
        let workspace = self.workspace;
        let entries = || {
            receipt
                .inputs
                .iter()
                .chain(receipt.others.iter().map(|(entry, _)| entry))
        };
        let shown = workspace.show(&input.file);
        if let Some(entry) = entries().find(|entry| entry.path == shown) {
            return Some(entry);
        }
        let has_gone = |entry: &&Entry| {
            !workspace
                .files
                .is_file(&path::join(workspace.root(), &entry.path))
        };
        let (hash, name) = (hash_of(workspace, &input.file), path::name(&input.file));
        let gone = Vec::from_iter(entries().filter(has_gone));
        let is_the_contract = all.first().is_some_and(|first| first.file == input.file);
        let the_only = |fits: &dyn Fn(&Entry) -> bool| {
            gone.iter()
                .copied()
                .filter(|entry| fits(entry))
                .exactly_one()
                .ok()
        };
        let has_its_name = |entry: &Entry| after_last(&entry.path, &['/']) == name;
        let has_its_text = |entry: &Entry| hash.is_some() && entry.hash == hash;
        let contract = receipt
            .inputs
            .first()
            .filter(|first| is_the_contract && has_gone(first) && has_its_name(first));
        contract
            .or_else(|| the_only(&|entry| has_its_name(entry) && has_its_text(entry)))
            .or_else(|| the_only(&has_its_text))
            .or_else(|| the_only(&has_its_name))
    }

    /// Where a file is now. One that cannot be found keeps the path that it had.
    fn whereabouts(&self, entry: &Entry) -> PathBuf {
        let workspace = self.workspace;
        let place = path::join(workspace.root(), &entry.path);
        if workspace.files.is_file(&place) || entry.hash.is_none() {
            return place;
        }
        let by_name = self.by_name.get_or_init(|| {
            let files = workspace
                .layout
                .files
                .iter()
                .cloned()
                .chain(all_outputs(workspace));
            files.into_group_map_by(|file| path::name(file).to_owned())
        });
        let namesakes = by_name
            .get(path::name(&place))
            .into_iter()
            .flatten()
            .cloned();
        let listing = workspace.files.listing(path::parent(&place));
        let beside = listing.names().map(|name| path::parent(&place).join(name));
        let mut candidates = namesakes.chain(beside).take(crate::limits::COMPARED_FILES);
        let found = candidates.find(|file| hash_of(workspace, file) == entry.hash);
        found.unwrap_or(place.clone())
    }
}

/// An output is known by its beginning, so that a huge one costs no more than any other.
pub(super) fn beginning_of(workspace: &Workspace, output: &Path) -> Option<String> {
    const BYTES: u64 = 128 * 1024;
    let (file, _) = workspace.index.disk().open(output).ok()?;
    let mut bytes = Vec::new();
    file.take(BYTES).read_to_end(&mut bytes).ok()?;
    Some(match Encoding::decode(bytes.clone()) {
        Some((text, _)) => text,
        None => String::from_utf8_lossy(&bytes).into_owned(),
    })
}

pub(super) fn hash_of(workspace: &Workspace, file: &Path) -> Option<Hash> {
    Some(Hash::of_text(&document_of(workspace, file)?.text))
}

/// An input with the sections that it has now. One that the receipt does not know is unknown.
fn recalled(input: &Wanted, entry: Option<&Entry>) -> InputRead {
    let mut stored = entry
        .map(|entry| entry.sections.clone())
        .unwrap_or_default();
    let even =
        entry.filter(|entry| entry.whole && entry.sections.is_empty() && entry.got != Got::Part);
    let mut read = InputRead::new(input, |title, _| {
        let title = Hash::of_text(title);
        // A title may be there twice, so each is used up.
        let own = stored
            .iter()
            .position(|(other, _)| *other == title)
            .map(|at| stored.remove(at).1);
        Some(own.or(even.map(|entry| entry.got)).unwrap_or(Got::Unknown))
    });
    let known = read
        .sections
        .iter()
        .map(|section| section.got)
        .filter(|got| *got != Got::Unknown);
    read.got = match entry {
        Some(entry) if entry.whole && read.is_whole_file => entry.got,
        Some(entry) if entry.got == Got::Unknown => read.got,
        _ => Got::of_parts(known).unwrap_or(Got::Unknown),
    };
    read
}
