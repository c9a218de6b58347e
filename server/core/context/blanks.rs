//! Filling the blanks of a load's paths. A load fills each once, so `<client>` is one client throughout.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use crate::model::pattern;
use crate::workspace::{Resolution, Workspace, is_a_form};
use crate::{limits, path};

/// Each blank as it is written, with its value.
type Filling = Vec<(String, String)>;

/// The files that fit a path, by what they fill its blanks with.
pub struct Fillings(BTreeMap<Filling, Vec<PathBuf>>);

impl Fillings {
    pub fn of(workspace: &Workspace, to: &Resolution, files: Vec<PathBuf>) -> Self {
        let mut fillings: BTreeMap<Filling, Vec<PathBuf>> = BTreeMap::new();
        for file in files {
            if let Some(filling) = filling_of(workspace, to, &file) {
                fillings.entry(filling).or_default().push(file);
            }
        }
        Self(fillings)
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn into_files(self) -> Vec<PathBuf> {
        self.0.into_values().flatten().collect()
    }
}

/// The values that an estimate has given its blanks so far.
#[derive(Default)]
pub struct Blanks(BTreeMap<String, String>);

impl Blanks {
    /// The files of the filling that loads most, of those that go with the earlier ones.
    pub fn fill_with_largest(
        &mut self,
        workspace: &Workspace,
        fillings: Fillings,
        converts: bool,
    ) -> Vec<PathBuf> {
        // Of very many Word, PDF and Excel files, the largest on the disk stand for the rest.
        let convertible = fillings
            .0
            .values()
            .flatten()
            .filter(|file| converts && path::is_convertible(path::name(file)));
        let size = |file: &&PathBuf| workspace.files.size_and_time(file).map(|(size, _)| size);
        let converted = Vec::from_iter(
            convertible
                .k_largest_by_key(limits::CONVERTED_IN_CASE, size)
                .cloned(),
        );
        let rank = |(filling, files): &(Filling, Vec<PathBuf>)| {
            let agreed = filling
                .iter()
                .filter(|(blank, value)| self.0.get(blank) == Some(value))
                .count();
            let documents = files.iter().filter_map(|file| {
                if converted.contains(file) {
                    workspace.files.text(file).ok()
                } else {
                    workspace.files.document(file)
                }
            });
            (
                agreed,
                documents.map(|document| document.text.len()).sum::<usize>(),
            )
        };
        let (filling, files) = fillings.0.into_iter().max_by_key(rank).unwrap_or_default();
        for (blank, value) in filling {
            self.0.entry(blank).or_insert(value);
        }
        files
    }
}

/// Whether a file that fits a path is only a form, or a guide to its folder, and so is never loaded for it.
pub fn is_a_form_or_guide(workspace: &Workspace, to: &Resolution, file: &Path) -> bool {
    filling_of(workspace, to, file).is_none()
}

/// `None` for a form or a guide.
fn filling_of(workspace: &Workspace, to: &Resolution, file: &Path) -> Option<Filling> {
    // A README explains its folder, and fills no blank.
    if path::is_readme(path::name(file))
        && pattern::has_blank(path::name(&to.path))
        && to.path.parent() == file.parent()
    {
        return None;
    }
    let names = file
        .iter()
        .skip(to.reached.iter().count())
        .filter_map(|name| name.to_str());
    let mut filling = Filling::new();
    for (written, name) in to
        .unreached()
        .zip(names)
        .filter(|(written, _)| pattern::has_blank(written))
    {
        let mut blanks = pattern::blanks(written).filter(|blank| pattern::has_blank(blank));
        // Beside a `*`, the run's blank stands for all of one run's files.
        if written.contains('*')
            && let (Some(blank), None) = (blanks.next(), blanks.next())
            && let Some(run) = workspace
                .runs()
                .of(file)
                .filter(|_| workspace.runs().has_blank(blank))
        {
            filling.push((blank.to_owned(), run.to_owned()));
            continue;
        }
        let named = pattern::blank(written).zip(pattern::slug(written, name));
        let (blank, value) =
            named.map_or((written, name), |(blank, value)| (&written[blank], value));
        filling.push((blank.to_owned(), value.to_owned()));
    }
    let is_blank_form = filling.iter().any(|(blank, value)| is_a_form(value, blank));
    (!is_blank_form).then_some(filling)
}
