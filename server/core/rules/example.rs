//! A small workspace in one string, for the rules' examples and for tests.
//!
//! A line `//- PATH` opens a file, and `//- OLD => NEW` renames a file or folder of the example that it changes.
//! A line `TEXT //* 90` stands for ninety such lines.

use std::fmt::Write;

/// The files of a workspace, or the changes to those of another example.
#[derive(Clone, Debug, Default)]
pub struct Example {
    pub files: Vec<(String, String)>,
    pub renames: Vec<(String, String)>,
}

impl Example {
    pub fn parse(text: &str) -> Self {
        let mut example = Self::default();
        for file in format!("\n{text}").split("\n//- ").skip(1) {
            let (name, body) = file.split_once('\n').unwrap_or((file, ""));
            match name.split_once(" => ") {
                Some((old, new)) => example.renames.push((old.to_owned(), new.to_owned())),
                None if body.is_empty() => example.files.push((name.to_owned(), String::new())),
                None => example.files.push((
                    name.to_owned(),
                    format!("{}\n", body.trim_end_matches('\n')),
                )),
            }
        }
        example
    }

    pub fn changed_by(mut self, change: &Self) -> Self {
        for (old, new) in &change.renames {
            for (name, _) in &mut self.files {
                *name = name.replacen(old, new, 1);
            }
        }
        self.files
            .retain(|(name, _)| change.files.iter().all(|(changed, _)| changed != name));
        self.files.extend(change.files.iter().cloned());
        self
    }

    /// A file's text with its repeated lines written out.
    pub fn expand(text: &str) -> String {
        let lines = text
            .split_inclusive('\n')
            .map(|line| match repetition(line) {
                Some((line, times)) => format!("{line}\n").repeat(times),
                None => line.to_owned(),
            });
        lines.collect()
    }

    pub fn to_markdown(&self) -> String {
        let mut markdown = String::new();
        for (old, new) in &self.renames {
            let _ = writeln!(markdown, "Rename `{old}` to `{new}`.\n");
        }
        for (name, text) in &self.files {
            let shown = text.lines().map(|line| match repetition(line) {
                Some((line, times)) => format!(
                    "{line}\n(and so on, for {} lines)",
                    crate::words::thousands(times)
                ),
                None => line.replace('\0', "␀"),
            });
            let fence = if text.contains("```") { "````" } else { "```" };
            let shown = shown.collect::<Vec<_>>().join("\n");
            if shown.is_empty() {
                let _ = writeln!(markdown, "`{name}` exists.\n");
            } else {
                let _ = writeln!(markdown, "`{name}`:\n\n{fence}markdown\n{shown}\n{fence}\n");
            }
        }
        markdown
    }
}

fn repetition(line: &str) -> Option<(&str, usize)> {
    let (line, times) = line.rsplit_once(" //* ")?;
    Some((line, times.trim().parse().ok()?))
}
