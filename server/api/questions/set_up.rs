//! What has set-up still to ask, and what stands in the way of a new workspace?

use std::collections::HashSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Question;
use crate::changes::{SetUp, has_questionnaire};
use crate::{Snapshot, Target};
use icm_core::edit::Occupant;
use icm_core::error::Result;
use icm_core::words;
use icm_core::workspace::{OpenQuestion, Workspace};

impl SetUp {
    /// The questions that its answers leave open.
    fn left_in(&self, workspace: &Workspace) -> Vec<OpenQuestion> {
        let mut questions = workspace.open_questions();
        questions.retain(|question| question.is_left_by(&self.answers));
        questions
    }
}

impl Question for SetUp {
    type Answer = Vec<OpenQuestion>;

    fn answer(&self, snapshot: &Snapshot) -> Result<Vec<OpenQuestion>> {
        Ok(self.left_in(&snapshot.workspace(&self.path, has_questionnaire)?))
    }

    fn text(&self, snapshot: &Snapshot) -> Result<String> {
        let workspace = self.open(snapshot)?;
        let questions = self.left_in(&workspace);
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
            let files = words::one_line(&files);
            text += &format!("  {}{kind}: {}\n    in {files}\n", open.name, open.text);
            if shown.insert((&open.text, open.details())) {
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
