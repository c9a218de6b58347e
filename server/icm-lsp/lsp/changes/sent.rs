//! Changes are planned on another thread. The worker must hear what went to the client before the client acts on it.

use std::mem::take;
use std::path::PathBuf;
use std::time::Instant;

use crate::lsp::session::Session;
use crate::lsp::touched::Touched;

/// What the edits of one request would rename and touch.
pub struct SentEdits {
    renames: Vec<(Instant, PathBuf, PathBuf)>,
    touched: Touched,
}

impl Session {
    pub fn take_sent_edits(&mut self) -> SentEdits {
        SentEdits {
            renames: take(&mut self.sent_renames),
            touched: take(&mut self.touched),
        }
    }

    pub fn keep_sent_edits(&mut self, sent: SentEdits) {
        self.keep_renames(sent.renames);
        self.touched.add(sent.touched);
    }
}
