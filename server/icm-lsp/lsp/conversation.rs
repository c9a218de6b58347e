//! The questions that a change puts to the client. They are asked here, since the worker never waits for an answer.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value, json};
use tokio::sync::Notify;
use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::request::Request;
use tower_lsp::lsp_types::{MessageActionItem, MessageType, WorkspaceEdit};

use super::backend::{Backend, failed};
use super::changes::Reply;
use super::session::Session;
use icm_core::edit::Side;

/// How long the disk must be still before a change counts as half undone. An editor saves its files one by one.
const QUIET: Duration = Duration::from_secs(1);

enum WillWrite {}

impl Request for WillWrite {
    type Params = Value;
    type Result = Value;
    const METHOD: &'static str = "icm/willWrite";
}

impl Backend {
    /// Gives a command's result, once its change is made.
    pub(super) async fn carry_out(&self, reply: Reply) -> Result<Value> {
        match reply {
            Reply::Value(value) => Ok(value),
            Reply::Edit(edit, mut result) => {
                result["applied"] = self.client.apply_edit(edit).await?.applied.into();
                self.ask(Session::note_what_was_applied).await?;
                Ok(result)
            }
            Reply::Write(writing) => {
                if let Some(notice) = writing.notice
                    && self.client.send_request::<WillWrite>(notice).await?["proceed"] != true
                {
                    return Ok(json!({ "applied": false, "open": null, "notes": [] }));
                }
                self.ask(writing.write).await?.map_err(failed)
            }
        }
    }

    /// For a request that is answered with an edit. What the server has written leaves an empty one.
    pub(super) async fn as_edit(&self, reply: Reply) -> Result<Option<WorkspaceEdit>> {
        match reply {
            Reply::Value(_) => Ok(None),
            Reply::Edit(edit, _) => Ok(Some(edit)),
            Reply::Write(_) => self
                .carry_out(reply)
                .await
                .map(|_| Some(WorkspaceEdit::new(HashMap::new()))),
        }
    }

    /// For a change that no request waits for, so that a failure has to be shown.
    pub(super) async fn carry_out_unasked(
        &self,
        job: impl FnOnce(&mut Session) -> icm_core::error::Result<Reply> + Send + 'static,
    ) {
        let outcome = async { self.carry_out(self.ask(job).await?.map_err(failed)?).await };
        if let Err(error) = outcome.await {
            self.client
                .show_message(
                    MessageType::ERROR,
                    format!("Some paths may now be broken: {}.", error.message),
                )
                .await;
        }
    }

    /// Tells the person when the disk has only part of the latest change, and offers either side of it.
    pub(super) async fn offer_repairs(self, disk_changes: Arc<Notify>) {
        const REPAIRS: [(&str, Side); 2] = [
            ("Undo the Rest", Side::Before),
            ("Make It Again", Side::After),
        ];
        loop {
            disk_changes.notified().await;
            while tokio::time::timeout(QUIET, disk_changes.notified())
                .await
                .is_ok()
            {}
            let Ok(Some((project, title))) = self.ask(Session::half_undone).await else {
                continue;
            };
            let message = format!(
                "\"{title}\" is only half undone on the disk, so some paths may be broken."
            );
            let buttons = REPAIRS.map(|(title, _)| MessageActionItem {
                title: title.to_owned(),
                properties: HashMap::new(),
            });
            match self
                .client
                .show_message_request(MessageType::WARNING, &message, Some(buttons.into()))
                .await
            {
                Ok(chosen) => {
                    if let Some((_, side)) = REPAIRS.into_iter().find(|(title, _)| {
                        chosen.as_ref().is_some_and(|chosen| chosen.title == *title)
                    }) {
                        self.carry_out_unasked(move |session| session.repair(&project, side))
                            .await;
                    }
                }
                Err(_) => {
                    self.client
                        .show_message(
                            MessageType::WARNING,
                            format!("{message} `icm-lsp undo` undoes the rest."),
                        )
                        .await
                }
            }
        }
    }
}
