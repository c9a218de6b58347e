//! What a workspace's questionnaire asks for, and what of that is still to fill in.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use super::{Workspace, Zone};
use crate::model::placeholder::{self, Kind, Placeholder, QUESTIONNAIRE};
use crate::model::{Document, adapter};
use crate::path;
use crate::reading::Role;

/// A placeholder that set-up asks for and some file still has.
pub struct Question {
    pub name: String,
    /// The questionnaire's own words.
    pub text: String,
    /// Whether it only decides if some blocks stay.
    pub is_yes_or_no: bool,
    pub files: Vec<PathBuf>,
}

pub struct Questionnaire {
    pub document: Arc<Document>,
    series: BTreeSet<String>,
}

/// `PILLAR_3` and `PILLAR_N` are one series, which a questionnaire names by any member.
fn series(name: &str) -> String {
    name.split('_')
        .filter(|word| *word != "N" && !word.bytes().all(|b| b.is_ascii_digit()))
        .collect::<Vec<_>>()
        .join("_")
}

impl Questionnaire {
    pub fn asks_for(&self, name: &str) -> bool {
        self.series.contains(&series(name))
            || placeholder::mentions(&self.document.text, name)
                .next()
                .is_some()
    }

    fn offset_of(&self, name: &str) -> Option<usize> {
        let text = &self.document.text;
        let member = || {
            placeholder::find(text)
                .find(|found| series(found.name) == series(name))
                .map(|found| found.span)
        };
        let written = placeholder::find(text)
            .find(|found| found.name == name)
            .map(|found| found.span);
        written
            .or_else(|| placeholder::mentions(text, name).next())
            .or_else(member)
            .map(|span| span.start)
    }

    /// The line that names a placeholder if that has words of its own, or else the question or heading above it.
    fn wording(&self, offset: usize) -> Option<String> {
        let (text, lines) = (&self.document.text, self.document.lines());
        let own = lines.number_at(offset);
        for number in (0..=own).rev() {
            let line = text[lines.get(number)?].trim();
            let mut words = line.to_owned();
            for found in placeholder::find(line) {
                words = words.replace(&line[found.span], "");
            }
            let words = words.replace(['`', '*'], "");
            let words = words
                .trim_start_matches(|c: char| !c.is_alphabetic())
                .trim_end_matches(|c: char| !c.is_alphanumeric() && !"?)".contains(c));
            let is_a_field = line.starts_with(['-', '*'])
                && text[lines.get(number)?.start..].starts_with([' ', '\t'])
                || words.to_lowercase().starts_with("placeholder");
            if !words.is_empty()
                && (words.contains('?') || line.starts_with('#') || (number == own && !is_a_field))
            {
                return Some(words.to_owned());
            }
        }
        None
    }
}

impl Workspace {
    pub fn questionnaire(&self) -> Option<Questionnaire> {
        let file = path::join(self.root(), QUESTIONNAIRE);
        self.layout.files.binary_search(&file).ok()?;
        let document = self.files.document(&file)?;
        let series = placeholder::find(&document.text)
            .filter(Placeholder::is_real)
            .map(|found| series(found.name))
            .collect();
        Some(Questionnaire { document, series })
    }

    /// A blank in the name of an output is a run's to fill.
    pub fn is_filled_by_each_run(&self, name: &str) -> bool {
        let blank = format!("{{{{{name}}}}}");
        let mut outputs = self
            .links()
            .filter(|link| link.reading.role == Role::Output);
        outputs.any(|output| {
            output.reference.path.contains(&blank) && self.folders.is_product(&output.to.path)
        })
    }

    /// The files that set-up fills in: any text that people wrote, but for the files of set-up itself.
    pub fn forms(&self) -> Vec<Arc<Document>> {
        let own_folder = path::join(self.root(), QUESTIONNAIRE).with_file_name("");
        let others =
            self.layout.files.iter().filter(|file| {
                !path::is_markdown(path::name(file)) && !self.folders.is_product(file)
            });
        let files = self.written_files().chain(others).filter(|file| {
            let mut folders = self.folders.above(path::parent(file));
            let is_anothers = folders.any(|folder| self.files.listing(folder).is_repository());
            !file.starts_with(&own_folder)
                && self.folders.zone(file) != Zone::Archive
                && !is_anothers
        });
        let mut forms: Vec<_> = files.filter_map(|file| self.files.document(file)).collect();
        forms.retain(|form| form.text.contains("{{") && !adapter::is_generated(&form.text));
        forms.sort_by(|a, b| a.path.cmp(&b.path));
        forms.dedup_by(|a, b| a.path == b.path);
        forms
    }

    /// In the questionnaire's order.
    pub fn open_questions(&self) -> Vec<Question> {
        let Some(questionnaire) = self.questionnaire() else {
            return Vec::new();
        };
        let mut questions: Vec<Question> = Vec::new();
        for form in self.forms() {
            for found in placeholder::find(&form.text).filter(|found| found.is_to_fill(&form)) {
                let at = questions
                    .iter()
                    .position(|known| known.name == found.name)
                    .unwrap_or_else(|| {
                        questions.push(Question {
                            name: found.name.to_owned(),
                            text: String::new(),
                            is_yes_or_no: true,
                            files: Vec::new(),
                        });
                        questions.len() - 1
                    });
                questions[at].is_yes_or_no &= found.kind != Kind::Value;
                if questions[at].files.last() != Some(&form.path) {
                    questions[at].files.push(form.path.clone());
                }
            }
        }
        // Nothing but set-up settles a block, so one is asked about even if the questionnaire forgot it.
        questions.retain(|question| {
            (question.is_yes_or_no || questionnaire.asks_for(&question.name))
                && !self.is_filled_by_each_run(&question.name)
        });
        for question in &mut questions {
            let wording = questionnaire
                .offset_of(&question.name)
                .and_then(|offset| questionnaire.wording(offset));
            question.text = wording.unwrap_or_else(|| {
                if question.is_yes_or_no {
                    "Keep this part?"
                } else {
                    "What is its value?"
                }
                .to_owned()
            });
        }
        questions.sort_by_cached_key(|question| {
            (
                questionnaire
                    .offset_of(&question.name)
                    .unwrap_or(usize::MAX),
                question.name.clone(),
            )
        });
        questions
    }
}
