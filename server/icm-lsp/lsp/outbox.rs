//! What the server sends unasked. The worker drops it here and goes on.

use std::sync::Arc;

use tokio::sync::{Notify, mpsc};
use tower_lsp::Client;
use tower_lsp::lsp_types::notification::Progress;
use tower_lsp::lsp_types::request::{
    CodeLensRefresh, InlayHintRefreshRequest, Request, SemanticTokensRefresh,
    WorkDoneProgressCreate,
};
use tower_lsp::lsp_types::*;

use super::protocol::{DidChange, DidWrite};
use icm_core::words;

pub enum Message {
    Diagnostics(Url, Vec<Diagnostic>, Option<i32>),
    Show(MessageType, String),
    Written(DidWrite),
}

#[derive(Clone)]
pub struct Outbox {
    messages: mpsc::UnboundedSender<Message>,
    progress: mpsc::UnboundedSender<WorkDoneProgress>,
    /// Requests for a refresh pile up as one while the client is answering the last.
    pub hints: Arc<Notify>,
    pub lenses: Arc<Notify>,
    pub colours: Arc<Notify>,
    pub changes: Arc<Notify>,
}

impl Outbox {
    pub fn start(client: &Client) -> Self {
        let (messages, queued) = mpsc::unbounded_channel();
        let (progress, steps) = mpsc::unbounded_channel();
        tokio::spawn(send_messages(client.clone(), queued));
        tokio::spawn(send_progress(client.clone(), steps));
        let changes = Arc::new(Notify::new());
        tokio::spawn(announce_changes(client.clone(), changes.clone()));
        let (hints, lenses, colours) = (
            refresher::<InlayHintRefreshRequest>(client),
            refresher::<CodeLensRefresh>(client),
            refresher::<SemanticTokensRefresh>(client),
        );
        Self {
            messages,
            progress,
            hints,
            lenses,
            colours,
            changes,
        }
    }

    pub fn send(&self, message: Message) {
        let _ = self.messages.send(message);
    }

    pub fn progress(&self, step: WorkDoneProgress) {
        let _ = self.progress.send(step);
    }
}

async fn send_messages(client: Client, mut queued: mpsc::UnboundedReceiver<Message>) {
    while let Some(message) = queued.recv().await {
        match message {
            Message::Diagnostics(uri, diagnostics, version) => {
                client.publish_diagnostics(uri, diagnostics, version).await
            }
            Message::Written(params) => client.send_notification::<DidWrite>(params).await,
            Message::Show(kind, text) => client.show_message(kind, words::plain(&text)).await,
        }
    }
}

async fn send_progress(client: Client, mut steps: mpsc::UnboundedReceiver<WorkDoneProgress>) {
    let (mut count, mut is_accepted) = (0, false);
    while let Some(step) = steps.recv().await {
        count += usize::from(matches!(step, WorkDoneProgress::Begin(_)));
        let token = NumberOrString::String(format!("icm/indexing/{count}"));
        if matches!(step, WorkDoneProgress::Begin(_)) {
            is_accepted = client
                .send_request::<WorkDoneProgressCreate>(WorkDoneProgressCreateParams {
                    token: token.clone(),
                })
                .await
                .is_ok();
        }
        if is_accepted {
            client
                .send_notification::<Progress>(ProgressParams {
                    token,
                    value: ProgressParamsValue::WorkDone(step),
                })
                .await;
        }
    }
}

async fn announce_changes(client: Client, request: Arc<Notify>) {
    loop {
        request.notified().await;
        client
            .send_notification::<DidChange>(serde_json::json!({}))
            .await;
    }
}

fn refresher<R: Request<Params = (), Result = ()> + 'static>(client: &Client) -> Arc<Notify> {
    let (client, request) = (client.clone(), Arc::new(Notify::new()));
    let own_end = request.clone();
    tokio::spawn(async move {
        loop {
            own_end.notified().await;
            if let Err(error) = client.send_request::<R>(()).await {
                tracing::debug!("{}: {error}", R::METHOD);
            }
        }
    });
    request
}
