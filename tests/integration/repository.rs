//! What the repository promises of itself: generated docs that are current, and imports that point one way.

use std::fs;
use std::path::{Path, PathBuf};

use crate::project::{CHECKOUT, run_in};

#[test]
fn the_generated_docs_are_current() {
    for (line, file) in [
        ("explain --all", "docs/rules.md"),
        ("schema", "docs/icm.schema.json"),
    ] {
        let saved = fs::read_to_string(Path::new(CHECKOUT).join(file))
            .unwrap()
            .replace("\r\n", "\n");
        assert!(
            run_in(Path::new(CHECKOUT), line, "").stdout == saved,
            "run `cargo run -- {line} > {file}`"
        );
    }
}

/// The modules that a file names after `crate::`, outside its tests.
fn imports(source: &str) -> Vec<&str> {
    let code = source.split("#[cfg(test)]").next().unwrap();
    let paths = code.split("crate::").skip(1).flat_map(|rest| {
        rest.strip_prefix('{').map_or(vec![rest], |list| {
            list.split('}').next().unwrap().split(", ").collect()
        })
    });
    paths
        .map(|path| {
            path.split(|c: char| !c.is_alphanumeric() && c != '_')
                .next()
                .unwrap()
        })
        .collect()
}

/// The source files at or under a path, other than those that hold only tests.
fn sources(path: &Path) -> Vec<PathBuf> {
    let is_source = path.is_file()
        && path.extension().is_some_and(|extension| extension == "rs")
        && !path.to_string_lossy().ends_with("tests.rs")
        && !path.ends_with("properties.rs");
    let below = fs::read_dir(path)
        .into_iter()
        .flatten()
        .flat_map(|entry| sources(&entry.unwrap().path()));
    below.chain(is_source.then(|| path.to_owned())).collect()
}

#[test]
fn a_module_imports_only_those_before_it() {
    let server = Path::new(CHECKOUT).join("server/core");
    let lib = fs::read_to_string(server.join("lib.rs")).unwrap();
    let order: Vec<&str> = lib
        .lines()
        .filter_map(|line| line.strip_prefix("pub mod ")?.strip_suffix(';'))
        .collect();
    assert!(order.len() > 10);
    for (at, module) in order.iter().enumerate() {
        for file in [server.join(module), server.join(format!("{module}.rs"))]
            .iter()
            .flat_map(|path| sources(path))
        {
            let source = fs::read_to_string(&file).unwrap();
            let later: Vec<&str> = imports(&source)
                .into_iter()
                .filter(|import| order[at + 1..].contains(import))
                .collect();
            assert!(later.is_empty(), "{} imports {later:?}", file.display());
            for (library, owner) in [("tree_sitter", "syntax"), ("ropey", "text")] {
                assert!(
                    *module == owner || !source.contains(library),
                    "{} uses {library}",
                    file.display()
                );
            }
        }
    }
}

/// The files beside it that a file names after `super::`, outside its tests.
fn sibling_imports(file: &Path) -> Vec<PathBuf> {
    let source = fs::read_to_string(file)
        .unwrap()
        .replace("crate::", "")
        .replace("super::", "crate::");
    let siblings = imports(&source)
        .into_iter()
        .map(|name| file.with_file_name(format!("{name}.rs")));
    siblings
        .filter(|sibling| sibling.exists() && sibling != file)
        .collect()
}

#[test]
fn the_files_of_a_module_import_in_no_circle() {
    let mut left = sources(&Path::new(CHECKOUT).join("server"));
    left.retain(|file| !file.ends_with("mod.rs"));
    assert!(left.iter().any(|file| !sibling_imports(file).is_empty()));
    while let Some(at) = left.iter().position(|file| {
        sibling_imports(file)
            .iter()
            .all(|other| !left.contains(other))
    }) {
        left.remove(at);
    }
    assert_eq!(
        left,
        Vec::<PathBuf>::new(),
        "these are in a circle, or import from one"
    );
}
