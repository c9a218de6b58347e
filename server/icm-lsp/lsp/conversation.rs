//! The questions that a change puts to the client. They are asked here, since the worker never waits for an answer.

use std::collections::HashMap;

use serde_json::{Value, json};
use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::{MessageType, RenameFilesParams, WorkspaceEdit};

use super::backend::{Backend, failed};
use super::changes::{ClientEdit, ExpectedMove, Moves, Reply};
use super::outbox::Message;
use super::protocol::{Changed, WillWrite};
use icm_core::error::ErrorKind;

impl Backend {
    /// Gives a command's result, once its change is made.
    pub(super) async fn carry_out(&self, mut reply: Reply) -> Result<Value> {
        loop {
            let pending = match reply {
                Reply::Value(value) => return Ok(value),
                Reply::Edit(sent) => return self.apply_edit(*sent).await,
                Reply::Write(pending) => pending,
            };
            if let Some(question) = pending.question
                && self.client.send_request::<WillWrite>(question).await?["proceed"] != true
            {
                return Ok(json!(Changed::default()));
            }
            reply = self.ask(pending.write).await?.map_err(failed)?;
        }
    }

    async fn apply_edit(&self, mut sent: ClientEdit) -> Result<Value> {
        let is_applied = self.client.apply_edit(sent.edit).await?.applied;
        if let Some(change) = sent.change.filter(|_| is_applied) {
            self.ask(move |_| change.note_in_journal()).await?;
        }
        sent.result.applied = is_applied;
        Ok(json!(sent.result))
    }

    /// For a request that is answered with an edit. What the server has written leaves an empty one.
    pub(super) async fn as_edit(&self, reply: Reply) -> Result<Option<WorkspaceEdit>> {
        match reply {
            Reply::Value(_) => Ok(None),
            // The client says nothing of such an edit, but it may tell of the moves.
            Reply::Edit(sent) => {
                let expected = ExpectedMove {
                    moves: sent.moves,
                    change: sent.change,
                };
                self.tell(|session| session.expected_move = Some(expected));
                Ok(Some(sent.edit))
            }
            Reply::Write(_) => self
                .carry_out(reply)
                .await
                .map(|_| Some(WorkspaceEdit::new(HashMap::new()))),
        }
    }

    /// No request waits for this, so a failure has to be shown.
    pub(super) async fn follow_moves(&self, params: RenameFilesParams) {
        let _following = self.following_moves.lock().await;
        let Ok(moves) = self.ask(move |session| session.did_rename(&params)).await else {
            return;
        };
        if let Err(error) = self.fix_paths_after(moves.clone()).await {
            self.take_back(moves.clone(), error.message.into_owned())
                .await;
        }
        // A plugin does not tell of the moves that it takes back.
        let back = Vec::from_iter(moves.into_iter().map(|(from, to)| (to, from)));
        if !back.is_empty() {
            self.tell(move |session| session.take_in_moves(&back));
        }
    }

    async fn fix_paths_after(&self, moves: Moves) -> Result<Value> {
        let reply = self.plan(|session| session.fix_paths_after(moves)).await?;
        match reply {
            Err(error) if error.kind == ErrorKind::NoWorkspace => Ok(Value::Null),
            reply => self.carry_out(reply.map_err(failed)?).await,
        }
    }

    /// With its paths broken, or its rules for git left behind, a move must not stand if the editor can help it.
    async fn take_back(&self, moves: Moves, reason: String) {
        let warning = format!("Some paths may now be broken: {reason}");
        let question = self.ask(move |session| session.refuse_moves(&moves, &reason));
        if let Ok(Some(question)) = question.await
            && let Ok(answer) = self.client.send_request::<WillWrite>(question).await
            && answer["proceed"] == false
        {
            return;
        }
        self.tell(|session| {
            session
                .outbox
                .send(Message::Show(MessageType::ERROR, warning))
        });
    }
}
