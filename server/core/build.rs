//! Turns the language files into the table of `reading/lexicon.rs`, so that no command spends its start on reading them.

#![expect(clippy::disallowed_methods)]

#[expect(dead_code, reason = "only the reduction to words is needed here")]
#[path = "model/words.rs"]
mod words;

use std::collections::BTreeMap;
use std::error::Error;
use std::fmt::Write;
use std::path::Path;
use std::{env, fs, io};

use words::Words;

const FOLDER: &str = "reading/words";
/// Contracts in every language borrow English words, so those always hold.
const ENGLISH: &str = "en.toml";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={FOLDER}");
    let mut files = fs::read_dir(FOLDER)?
        .map(|entry| Ok(entry?.path()))
        .collect::<io::Result<Vec<_>>>()?;
    files.retain(|file| file.extension().is_some_and(|found| found == "toml"));
    files.sort();

    let mut phrases = Vec::new();
    for (language, file) in files.iter().enumerate() {
        let lists: BTreeMap<String, Vec<String>> = toml::from_str(&fs::read_to_string(file)?)
            .map_err(|error| format!("{}: {error}", file.display()))?;
        for (key, list) in lists {
            for written in list {
                phrases.push((Words::new(&written), name_of_term(&key), language));
            }
        }
    }
    phrases.retain(|(words, ..)| !words.is_empty());
    phrases.sort_by(|(one, ..), (other, ..)| one.iter().next().cmp(&other.iter().next()));

    let (mut text, mut rows) = (String::new(), String::new());
    for (words, term, language) in &phrases {
        let (start, length) = (text.len(), words.iter().count());
        text += words.as_str();
        let end = text.len();
        let is_foreign = !files[*language].ends_with(ENGLISH);
        let is_foreign_word = is_foreign && length == 1 && words.as_str().is_ascii();
        writeln!(
            rows,
            "Phrase {{ place: {start}..{end}, length: {length}, term: Term::{term}, language: {language}, \
            is_foreign_word: {is_foreign_word} }},"
        )?;
    }
    let table =
        format!("static TEXT: &str = {text:?};\nstatic PHRASES: &[Phrase] = &[\n{rows}];\n");
    fs::write(Path::new(&env::var("OUT_DIR")?).join("phrases.rs"), table)?;
    Ok(())
}

/// `HeadingTail` for `heading-tail`. A key that names no term does not compile.
fn name_of_term(key: &str) -> String {
    let capitalised = |word: &str| word[..1].to_uppercase() + &word[1..];
    key.split('-').map(capitalised).collect()
}
