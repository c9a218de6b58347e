//! What has set-up still to ask, and what stands in the way of a new workspace?

use std::collections::HashSet;
use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Question;
use crate::changes::SetUp;
use crate::{Snapshot, Target};
use icm_core::edit::Occupant;
use icm_core::error::Result;
use icm_core::words;
use icm_core::workspace::Choice;

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct OpenQuestion {
    /// The placeholder's
    pub name: String,
    pub question: String,
    /// Whether it is a block, which stays for yes and goes for no
    pub is_yes_or_no: bool,
    /// Where it stands
    pub files: Vec<PathBuf>,
    /// The first line that it stands in, or the first line of its block
    pub line: String,
    /// Any other answer will do too
    pub options: Vec<Choice>,
    pub default: Option<String>,
    pub example: Option<String>,
    /// Whether its question has other placeholders too, so that an option or the default is an answer to all of them
    pub is_shared: bool,
    /// All else that the questionnaire says under the question
    pub notes: Vec<String>,
}

impl OpenQuestion {
    /// What the questionnaire says under the question, a line each.
    pub fn details(&self) -> Vec<String> {
        let options = self.options.iter().map(|choice| match &choice.detail {
            Some(detail) => format!("Option: {} ({detail})", choice.value),
            None => format!("Option: {}", choice.value),
        });
        let default = self
            .default
            .iter()
            .map(|default| format!("Default: {default}"));
        let example = self
            .example
            .iter()
            .map(|example| format!("Example: {example}"));
        options
            .chain(default)
            .chain(example)
            .chain(self.notes.iter().cloned())
            .collect()
    }
}

impl Question for SetUp {
    type Answer = Vec<OpenQuestion>;

    fn answer(&self, snapshot: &Snapshot) -> Result<Vec<OpenQuestion>> {
        let mut questions = self.open(snapshot)?.open_questions();
        questions.retain(|question| question.is_left_by(&self.answers));
        let describe = |question: icm_core::workspace::Question| OpenQuestion {
            name: question.name,
            question: question.text,
            is_yes_or_no: question.is_yes_or_no,
            files: question.files,
            line: question.line,
            options: question.options,
            default: question.default,
            example: question.example,
            is_shared: question.is_shared,
            notes: question.notes,
        };
        Ok(questions.into_iter().map(describe).collect())
    }

    fn text(&self, snapshot: &Snapshot) -> Result<String> {
        let (workspace, questions) = (self.open_questionnaire(snapshot)?, self.answer(snapshot)?);
        let mut text = match questions.len() {
            0 => "Set-up is finished.\n".to_owned(),
            left => format!("{} left to fill in:\n", words::count(left, "placeholder")),
        };
        let mut shown = HashSet::new();
        for open in &questions {
            let kind = if open.is_yes_or_no {
                " (yes or no)"
            } else {
                ""
            };
            let files = words::list(open.files.iter().map(|file| workspace.show(file)));
            text += &format!(
                "  {}{kind}: {}\n    in {}\n",
                open.name,
                open.question,
                words::one_line(&files)
            );
            if shown.insert((&open.question, open.details())) {
                text.extend(open.details().iter().map(|line| format!("    {line}\n")));
            }
        }
        // With answers, the change that filled them in has said this.
        if self.answers.is_empty() {
            for order in workspace.left_by_set_up(&self.answers) {
                text += &format!("Left to you or your agent: {order}\n");
            }
        }
        Ok(text)
    }
}

/// What does a folder hold already, that a person should know before they are asked about a new workspace?
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct BeforeInit {
    #[serde(rename = "uri")]
    pub path: Target,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Site {
    /// Says which map or router the folder has, and what to do
    pub message: Option<String>,
    pub can_create: bool,
}

impl Question for BeforeInit {
    type Answer = Site;

    fn answer(&self, snapshot: &Snapshot) -> Result<Site> {
        let occupant = Occupant::of(&snapshot.index, &snapshot.absolute(&self.path));
        Ok(Site {
            can_create: occupant
                .as_ref()
                .is_none_or(|occupant| !occupant.is_in_the_way),
            message: occupant.map(|occupant| occupant.message),
        })
    }

    fn text(&self, snapshot: &Snapshot) -> Result<String> {
        Ok(self.answer(snapshot)?.message.unwrap_or_default())
    }
}
