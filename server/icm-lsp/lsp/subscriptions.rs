//! Asking the client for its settings, and to tell of changes to them and to files.

use serde_json::json;
use tower_lsp::lsp_types::notification::{
    DidChangeConfiguration, DidChangeWatchedFiles, Notification,
};
use tower_lsp::lsp_types::{ConfigurationItem, Registration};

use super::backend::Backend;
use super::settings::SECTION;

impl Backend {
    pub(super) async fn subscribe(self) {
        let asked = self.ask(|session| (session.client, session.documents.roots.is_empty()));
        let Ok((client, has_no_root)) = asked.await else {
            return;
        };
        let registration = |method: &str, register_options| Registration {
            id: method.to_owned(),
            method: method.to_owned(),
            register_options,
        };
        let mut registrations = Vec::new();
        // The server's own watcher may get no events, as on a network drive. A home folder counts as no root, and is
        // too large to watch.
        if client.reports_files && !has_no_root {
            let everything = json!({ "watchers": [{ "globPattern": "**/*" }] });
            registrations.push(registration(
                DidChangeWatchedFiles::METHOD,
                Some(everything),
            ));
        }
        if client.reports_settings {
            registrations.push(registration(DidChangeConfiguration::METHOD, None));
        }
        if !registrations.is_empty()
            && let Err(error) = self.client.register_capability(registrations).await
        {
            tracing::warn!("the editor will not report changes: {error}");
        }
    }

    pub(super) async fn pull_settings(self) {
        let asked = self.ask(|session| {
            session.settings_revision += 1;
            (session.client.gives_settings, session.settings_revision)
        });
        let Ok((true, revision)) = asked.await else {
            return;
        };
        let section = ConfigurationItem {
            scope_uri: None,
            section: Some(SECTION.to_owned()),
        };
        let Ok(answer) = self.client.configuration(vec![section]).await else {
            return;
        };
        self.tell(move |session| {
            // Newer settings may have come meanwhile.
            if let Some(value) = answer
                .first()
                .filter(|_| session.settings_revision == revision)
            {
                session.configure(session.first_settings, value);
            }
        });
    }
}
