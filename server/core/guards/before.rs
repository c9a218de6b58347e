//! Before a write: keeping the text that may be lost, and holding the write if it has to wait.

use std::path::Path;

use super::call::NewText;
use super::typed::covers_nearly_all;
use super::verdict::{Concern, Decision};
use super::watch::{Task, Watch};
use crate::config::Strictness;
use crate::edit::Replacement;
use crate::history::{Cause, lines_dropped};
use crate::review::Checklist;
use crate::trace::is_rewritten;

impl Watch<'_> {
    pub fn before_write(&mut self, file: &Path, new: &NewText) {
        self.narrow(&[file.to_owned()], "");
        let Some(task) = self.task_of(file) else {
            return;
        };
        self.keep_version(file, Cause::Unknown);
        let edited;
        let (text, is_whole) = match new {
            NewText::Whole(text) => (text, true),
            NewText::Replacements(replacements) => {
                let before = self
                    .text_of(file)
                    .or_else(|| (!self.workspace.index.disk().exists(file)).then(String::new));
                let Some(before) = before.filter(|text| covers_nearly_all(replacements, text))
                else {
                    return;
                };
                edited = Replacement::apply(replacements, &before);
                (&edited, is_rewritten(&before, &edited))
            }
            NewText::Part => return,
        };
        // The person is not asked about a text that the agent has to write again anyway.
        if is_whole && self.refuse_unread(&task, file) {
            return;
        }
        if is_whole {
            self.ask_at_gates(&task);
        }
        self.ask_about_lines(file, text, is_whole);
    }

    /// The agent runs `approve`, or writes among the records.
    pub fn before_approving(&mut self) {
        match self.settings.gates {
            Strictness::Hold if self.call.can_ask => {
                self.verdict.hold(Decision::AskPerson, Concern::Approving)
            }
            Strictness::Hold => self.verdict.hold(Decision::Refuse, Concern::Approving),
            Strictness::Tell => self.verdict.concerns.push(Concern::Approving),
            Strictness::Off => {}
        }
    }

    /// Says whether it has refused.
    fn refuse_unread(&mut self, task: &Task, file: &Path) -> bool {
        let about = |what: &str| self.about(what, &task.stage, &task.run);
        let (refusal, of_file) = (about("refused"), about(&file.to_string_lossy()));
        if self.settings.unread_inputs != Strictness::Hold || self.memory.knows(of_file) {
            return false;
        }
        // A write in the same message as the refused one is no second try, since the model has not yet heard.
        let last_result = self.call.conversation.last_result.as_ref();
        let in_message = last_result.map(|result| about(&format!("refused after {result}")));
        if self.memory.knows(refusal) && !in_message.is_some_and(|fact| self.memory.knows(fact)) {
            return false;
        }
        let reads = self.reads(task);
        let missed = Vec::from_iter(reads.holding().cloned());
        if missed.is_empty() {
            return false;
        }
        for fact in [refusal, of_file].into_iter().chain(in_message) {
            self.memory.learn(fact);
        }
        self.verdict.hold(
            Decision::Refuse,
            Concern::Unread(task.stage.clone(), missed),
        );
        true
    }

    fn ask_at_gates(&mut self, task: &Task) {
        if self.settings.gates != Strictness::Hold {
            return;
        }
        for (gate, _) in self.gates(task).into_iter().filter(|(_, holds)| *holds) {
            let subject = self.about(&gate.mark.to_string(), &gate.stage, &gate.run);
            let decision = self.ask_once(&subject.to_string());
            // Only then does the call's having run show that the person said yes.
            if decision == Decision::AskPerson && self.call.id.is_some() {
                self.memory.learn(self.question_at(&gate));
            }
            let checklist = (decision == Decision::AskPerson)
                .then(|| Checklist::of(&self.workspace, &gate.stage));
            let asks = checklist.flatten().map(|list| list.for_a_person());
            let concern = self.unapproved(gate, asks.unwrap_or_default());
            self.verdict.hold(decision, concern);
        }
    }

    fn ask_about_lines(&mut self, file: &Path, text: &str, is_whole: bool) {
        if self.settings.hand_edits != Strictness::Hold {
            return;
        }
        let mut lines = lines_dropped(&self.workspace, file, text);
        // A correction may well be to a line of the person's.
        lines.retain(|line| is_whole || text.lines().all(|new| is_rewritten(line, new)));
        if !lines.is_empty() {
            let decision = self.ask_once(&format!("{}{lines:?}", self.workspace.show(file)));
            self.memory.learn(self.in_call(&["asked about lines"]));
            self.verdict
                .hold(decision, Concern::Dropped(file.to_owned(), lines));
        }
    }

    /// Someone who has said no is not asked the same again until they have spoken.
    fn ask_once(&mut self, subject: &str) -> Decision {
        let question = self.in_conversation(&["asked", &self.call.turn_id, subject]);
        match self.call.can_ask && self.memory.learn(question) {
            true => Decision::AskPerson,
            false => Decision::Refuse,
        }
    }
}
