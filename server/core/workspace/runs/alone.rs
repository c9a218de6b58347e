//! A view of a workspace without the runs that a question is not about, so that it costs the same with a thousand.
//!
//! Only what certainly is another run's is hidden: a name that fills the blank of a contract's path, with a value
//! that cannot be taken for a wanted one. And only a crowded folder hides anything.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::blanks::pipelines;
use super::names::{Names, OF_PIPELINES, key};
use super::others::{Hidden, RunFile};
use super::slots::Slot;
use crate::index::{Entry, Listing, RECORDS};
use crate::model::pattern;
use crate::path;
use crate::workspace::Workspace;

/// A folder with more names than this is worth thinning.
const CROWD: usize = 100;
/// So many other runs stay in each folder, since the rest of its files are told apart by the shape of their names.
const SAMPLES: usize = 2;

/// A workspace with some runs hidden.
pub struct Thinned {
    pub workspace: Workspace,
    /// The hidden files and folders that a stage promises.
    pub hidden_outputs: Vec<PathBuf>,
}

/// A slot, made ready to be tried on thousands of files.
struct Matcher {
    slot: Slot,
    /// The folder of the stage that writes it.
    writer: Option<Rc<Path>>,
    takes_folders: bool,
    /// What stands before and after the blank, if there is no other.
    around: Option<(String, String)>,
}

impl Matcher {
    fn new(slot: Slot, writer: Option<Rc<Path>>) -> Self {
        let name = path::name(&slot.path);
        let around = |blank: Range<usize>| (name[..blank.start].into(), name[blank.end..].into());
        Self {
            writer,
            takes_folders: slot.has_files_below(),
            around: pattern::blank(name).map(around),
            slot,
        }
    }

    fn value_in<'a>(&self, name: &'a str) -> Option<&'a str> {
        if let Some((before, after)) = &self.around {
            let value = name.strip_suffix(after)?.strip_prefix(before)?;
            return (!value.is_empty()).then_some(value);
        }
        let mut fillings = pattern::fillings(path::name(&self.slot.path), name)?.into_iter();
        Some(fillings.find(|(blank, _)| *blank == self.slot.blank)?.1)
    }

    fn filling<'a>(&self, entry: &'a Entry) -> Option<&'a str> {
        let is_set_aside =
            entry.name.starts_with(['.', '_']) || entry.is_folder != self.takes_folders;
        self.value_in(&entry.name).filter(|_| !is_set_aside)
    }
}

impl Workspace {
    /// With the runs of some files, and those whose names are among some words. If the run of one of those files
    /// cannot be told from its path, no run is hidden.
    pub fn with_runs_of(&self, files: &[PathBuf], words: &str) -> Thinned {
        let mut folders = self.matchers_by_folder();
        let values = files.iter().map(|file| value_of(&folders, file));
        let values: Option<Vec<&str>> = values.collect();
        folders.retain(|folder, _| self.files.listing(folder).entries.len() > CROWD);
        let Some(values) = values.filter(|_| !folders.is_empty()) else {
            return Thinned {
                workspace: self.clone(),
                hidden_outputs: Vec::new(),
            };
        };
        let mut wanted = Wanted::new(&values, words);
        let named: BTreeSet<&Path> = self.links().map(|link| &*link.to.reached).collect();
        let (mut listings, mut hidden_outputs) = (Vec::new(), Vec::new());
        let mut all_hidden = self.hidden.to_vec();
        for (folder, matchers) in &folders {
            let listing = self.files.listing(folder);
            let named = named.iter().flat_map(|file| path::ancestors(file));
            let named = named.filter(|file| path::parent(file) == folder);
            let named = Vec::from_iter(named.map(path::name));
            let (mut kept, mut samples, mut hidden) = (Vec::new(), Vec::new(), Vec::new());
            for entry in &listing.entries {
                let filling = matchers
                    .iter()
                    .find_map(|matcher| Some((matcher, matcher.filling(entry)?)));
                let is_named = named.contains(&&*entry.name);
                match filling.filter(|(_, value)| {
                    !is_named && !samples.contains(value) && !wanted.has(value)
                }) {
                    Some((matcher, value)) if samples.len() == SAMPLES => {
                        hidden.push(value);
                        let file = RunFile {
                            path: listing.path_of(entry),
                            writer: matcher.writer.clone(),
                        };
                        let (run, is_folder) = (value.to_owned(), entry.is_folder);
                        all_hidden.extend(entry.link.is_none().then_some(Hidden {
                            run,
                            file,
                            is_folder,
                        }));
                        hidden_outputs
                            .extend(matcher.writer.is_some().then(|| folder.join(&*entry.name)));
                    }
                    sample => {
                        samples.extend(sample.map(|(_, value)| value));
                        kept.push(entry.clone());
                    }
                }
            }
            listings.push(listing.with_only(kept));
            listings.extend(self.records_without(folder, &hidden));
        }
        let index = self.index.with_listings(listings);
        let mut workspace = Self::new(&index, self.layout.clone(), Some(&self.project));
        workspace.hidden = all_hidden.into();
        Thinned {
            workspace,
            hidden_outputs,
        }
    }

    /// The hidden runs' records would otherwise be searched for each output that has none.
    fn records_without(&self, folder: &Path, runs: &[&str]) -> Option<Listing> {
        self.files.listing(folder).get(RECORDS)?;
        let records = self.files.listing(&folder.join(RECORDS));
        let hidden: FxHashSet<String> = runs.iter().map(|run| path::folded(run)).collect();
        let is_kept = |entry: &&Entry| {
            let run = (entry.name.strip_prefix("for-")).and_then(|name| name.strip_suffix(".run"));
            run.is_none_or(|run| !hidden.contains(run))
        };
        Some(records.with_only(records.entries.iter().filter(is_kept).cloned().collect()))
    }

    fn matchers_by_folder(&self) -> BTreeMap<PathBuf, Vec<Matcher>> {
        let mut folders = BTreeMap::<PathBuf, Vec<Matcher>>::new();
        for pipeline in pipelines(self) {
            for one in &pipeline.uses {
                if let Some(slot) =
                    Slot::of(self, &one.path, |blank| pipeline.blanks.contains(blank))
                {
                    let matchers = folders.entry(path::parent(&slot.path).to_owned());
                    let writer = one.is_written.then(|| Rc::from(&*one.stage.folder));
                    matchers.or_default().push(Matcher::new(slot, writer));
                }
            }
        }
        for matchers in folders.values_mut() {
            // The most specific has the first word, as in the survey, and then the stage that writes it.
            matchers.sort_by_cached_key(|matcher| {
                Reverse((matcher.slot.fixed_length(), matcher.writer.is_some()))
            });
        }
        folders
    }
}

fn value_of<'a>(folders: &BTreeMap<PathBuf, Vec<Matcher>>, file: &'a Path) -> Option<&'a str> {
    path::ancestors(file).find_map(|inner| {
        let mut matchers = folders.get(path::parent(inner))?.iter();
        matchers.find_map(|matcher| matcher.value_in(path::name(inner)))
    })
}

/// The values that stay in view.
struct Wanted {
    names: Names,
    keys: Vec<String>,
    words: FxHashSet<String>,
    /// Each stage has a file for the same value.
    known: FxHashMap<String, bool>,
}

impl Wanted {
    fn new(values: &[&str], words: &str) -> Self {
        let mut names = Names::default();
        let found = values.iter().map(|value| (*value, PathBuf::new()));
        names.add(found, OF_PIPELINES);
        Self {
            names,
            keys: values.iter().map(|value| key(value)).collect(),
            words: key(words).split('-').map(String::from).collect(),
            known: FxHashMap::default(),
        }
    }

    /// A name that holds a wanted one, or is part of it, decides which files are in doubt.
    fn has(&mut self, value: &str) -> bool {
        if self.keys.is_empty() && self.words.len() <= 1 {
            return false;
        }
        if let Some(known) = self.known.get(value) {
            return *known;
        }
        let key = key(value);
        let is_wanted = self.keys.iter().any(|wanted| wanted.contains(&key))
            || key.split('-').all(|word| self.words.contains(word))
            || self.names.mentioned_in(value).next().is_some();
        self.known.insert(value.to_owned(), is_wanted);
        is_wanted
    }
}

#[cfg(test)]
mod tests {
    use crate::context::Load;
    use crate::path;
    use crate::testing::Fixture;
    use crate::workspace::Workspace;

    fn crowded() -> Fixture {
        let mut files = String::from(
            "//- stages/01-note/CONTEXT.md\n## Inputs\n- `input/[client]-call.md`\n- `input/`\n\
            - `input/c77-call.md`\n## Outputs\n- `output/[client]-note.md`\n\
            //- stages/01-note/input/_form.md\nForm.\n//- stages/01-note/input/c50-mail.md\nMail.\n\
            //- stages/01-note/input/Müller site visit.md\nVisit.\n",
        );
        let names = (0..120).map(|at| format!("c{at}"));
        for name in names.chain(["Müller", "mueller-co"].map(String::from)) {
            files += &format!("//- stages/01-note/input/{name}-call.md\n{name} called.\n");
            let slug = name.replace("Mü", "mue");
            files += &format!("//- stages/01-note/output/{slug}-note.md\nNoted.\n");
        }
        Fixture::new(&files)
    }

    #[test]
    fn a_run_loads_the_same_with_the_others_hidden() {
        let fixture = crowded();
        let whole = fixture.workspace();
        for name in ["mueller", "mueller-co", "c50", "c119"] {
            let output = path::join(
                &fixture.root,
                &format!("stages/01-note/output/{name}-note.md"),
            );
            let thinned = whole
                .with_runs_of(std::slice::from_ref(&output), "")
                .workspace;
            let loads = |workspace: &Workspace| {
                let workspace = workspace.in_run(workspace.runs().of(&output)).unwrap();
                let items = Load::of_stage(&workspace, &workspace.stages()[0]).items;
                (
                    workspace.run,
                    Vec::from_iter(items.into_iter().map(|item| item.path)),
                )
            };
            assert_eq!(loads(&thinned), loads(&whole));
            assert!(thinned.runs().names().len() < 12, "{name}");
        }
    }

    #[test]
    fn a_run_that_is_named_stays_and_each_hidden_output_is_listed() {
        let fixture = crowded();
        let thinned = fixture
            .workspace()
            .with_runs_of(&[], "cat output/c93-note.md");
        assert!(thinned.workspace.runs().named("c93").is_ok());
        assert!(thinned.workspace.runs().named("c94").is_err());
        let folder = path::join(&fixture.root, "stages/01-note/output");
        let shown = thinned.workspace.files.files_in(&folder).len();
        assert_eq!(shown + thinned.hidden_outputs.len(), 122);
    }
}
