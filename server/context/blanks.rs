//! Filling the blanks of a load's paths. A run fills each once, so `<client>` is one client throughout.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::model::pattern;
use crate::path;
use crate::workspace::{Resolution, Workspace};

/// Each blank as it is written, with its value.
type Filling = Vec<(String, String)>;

/// The values that a load has given its blanks so far.
#[derive(Default)]
pub struct Blanks(BTreeMap<String, String>);

impl Blanks {
    /// The files of the filling that loads most, of those that go with the earlier ones, and how many fillings there are.
    pub fn fill(
        &mut self,
        workspace: &Workspace,
        to: &Resolution,
        files: Vec<PathBuf>,
    ) -> (Vec<PathBuf>, usize) {
        if !to.unreached().any(pattern::has_blank) {
            return (files, 1);
        }
        let mut fillings: BTreeMap<Filling, Vec<PathBuf>> = BTreeMap::new();
        for file in files {
            let filling = filling_of(to, &file);
            // A README explains its folder, and fills no blank.
            if !(pattern::has_blank(path::name(&to.path))
                && to.path.parent() == file.parent()
                && path::is_readme(path::name(&file)))
            {
                fillings.entry(filling).or_default().push(file);
            }
        }
        let count = fillings.len();
        let rank = |(filling, files): &(Filling, Vec<PathBuf>)| {
            let agreed = filling
                .iter()
                .filter(|(blank, value)| self.0.get(blank) == Some(value))
                .count();
            let documents = files
                .iter()
                .filter_map(|file| workspace.files.document(file));
            (
                agreed,
                documents.map(|document| document.text.len()).sum::<usize>(),
            )
        };
        let (filling, files) = fillings.into_iter().max_by_key(rank).unwrap_or_default();
        for (blank, value) in filling {
            self.0.entry(blank).or_insert(value);
        }
        (files, count)
    }
}

fn filling_of(to: &Resolution, file: &Path) -> Filling {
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
        let named = pattern::blank(written).zip(pattern::slug(written, name));
        let (blank, value) =
            named.map_or((written, name), |(blank, value)| (&written[blank], value));
        filling.push((blank.to_owned(), value.to_owned()));
    }
    filling
}
