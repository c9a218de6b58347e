//! What has set-up still to ask?

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Serialize;

use super::Question;
use crate::Snapshot;
use crate::changes::SetUp;
use icm_core::error::Result;
use icm_core::words;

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
}

impl Question for SetUp {
    type Answer = Vec<OpenQuestion>;

    fn answer(&self, snapshot: &Snapshot) -> Result<Vec<OpenQuestion>> {
        let questions = self.open(snapshot)?.open_questions().into_iter();
        let describe = |question: icm_core::workspace::Question| OpenQuestion {
            name: question.name,
            question: question.text,
            is_yes_or_no: question.is_yes_or_no,
            files: question.files.into_iter().collect(),
        };
        Ok(questions.map(describe).collect())
    }

    fn text(&self, snapshot: &Snapshot) -> Result<String> {
        let (workspace, questions) = (self.open_questionnaire(snapshot)?, self.answer(snapshot)?);
        if questions.is_empty() {
            return Ok("Set-up is finished.\n".to_owned());
        }
        let mut text = format!(
            "{} left to fill in:\n",
            words::count(questions.len(), "placeholder")
        );
        for open in &questions {
            let kind = if open.is_yes_or_no {
                " (yes or no)"
            } else {
                ""
            };
            let files = words::list(open.files.iter().map(|file| workspace.show(file)));
            let (question, files) = (words::excerpt(&open.question), words::one_line(&files));
            text += &format!("  {}{kind}: {question}\n    in {files}\n", open.name);
        }
        Ok(text)
    }
}
