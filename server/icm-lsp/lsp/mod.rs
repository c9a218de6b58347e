//! The language server. It converts, forwards and publishes; the features are in `ide`.
//!
//! Each handler puts its message on one channel before its first await, and one worker takes them in that order.
//! The worker checks the workspaces that have open files itself, and hands the rest to a background thread. It
//! never waits for the client.

mod backend;
mod background;
mod capabilities;
mod changes;
mod commands;
mod conversation;
mod convert;
mod diagnosis;
mod documents;
mod flags;
#[cfg(test)]
mod generated_tests;
mod ledger;
mod outbox;
mod protocol;
mod requests;
mod saves;
mod scope;
mod sent;
mod session;
mod settings;
mod subscriptions;
mod tracker;
mod transport;
mod uri;
mod worker;
mod workspace_edit;

use std::process::ExitCode;

use tower_lsp::{LspService, Server};

use backend::Backend;

/// How many handlers tower-lsp polls at once. One that waits for the client must not hold up the rest.
const HANDLERS: usize = 256;

/// Speaks LSP on stdin and stdout until the client leaves.
pub fn serve() -> ExitCode {
    let level = std::env::var("ICM_LOG")
        .ok()
        .and_then(|level| level.parse().ok())
        .unwrap_or(tracing::Level::WARN);
    tracing_subscriber::fmt()
        .with_writer(std::io::stderr)
        .with_max_level(level)
        .init();
    let runtime = match tokio::runtime::Builder::new_current_thread()
        .enable_time()
        .build()
    {
        Ok(runtime) => runtime,
        Err(error) => {
            tracing::error!("cannot start: {error}");
            return ExitCode::from(2);
        }
    };
    runtime.block_on(async {
        let (service, socket) = LspService::build(Backend::start)
            .custom_method(protocol::DID_FOCUS, Backend::did_focus)
            .finish();
        Server::new(
            transport::Input::start(),
            transport::Output::default(),
            socket,
        )
        .concurrency_level(HANDLERS)
        .serve(service)
        .await;
    });
    transport::leave()
}
