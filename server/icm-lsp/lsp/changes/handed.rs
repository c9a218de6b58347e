//! Changes are planned on another thread. The worker must hear what went to the client before the client acts on it.

use std::mem::take;
use std::path::PathBuf;
use std::time::Instant;

use super::observe::Offer;
use crate::lsp::session::Session;
use crate::lsp::touched::Touched;

/// What one request has handed to the client.
pub struct Handed {
    offered: Vec<Offer>,
    renames: Vec<(Instant, PathBuf, PathBuf)>,
    touched: Touched,
}

impl Session {
    pub fn take_handed(&mut self) -> Handed {
        Handed {
            offered: take(&mut self.changes.offered),
            renames: take(&mut self.sent_renames),
            touched: take(&mut self.touched),
        }
    }

    pub fn keep_handed(&mut self, handed: Handed) {
        self.keep_offers(handed.offered);
        self.keep_renames(handed.renames);
        self.touched.add(handed.touched);
    }
}
