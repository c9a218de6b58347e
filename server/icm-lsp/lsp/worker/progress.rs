//! Showing the background's work, once there is enough of it to notice.

use std::time::{Duration, Instant};

use tower_lsp::lsp_types::{
    WorkDoneProgress, WorkDoneProgressBegin, WorkDoneProgressEnd, WorkDoneProgressReport,
};

use icm_core::words;

/// Background work that takes longer than this is shown.
pub const NOTICEABLE: Duration = Duration::from_millis(200);
/// So is a queue of more workspaces than this, from its start.
const LONG_QUEUE: usize = 64;

/// One stretch of background work, from its first task until the queue is empty.
pub struct Progress {
    started: Instant,
    pub checked: usize,
    pub is_shown: bool,
}

impl Progress {
    pub fn start() -> Self {
        Self {
            started: Instant::now(),
            checked: 0,
            is_shown: false,
        }
    }

    /// What to tell the client while `left` workspaces remain.
    pub fn step(&mut self, left: usize) -> Option<WorkDoneProgress> {
        if self.is_shown {
            let percentage = 100 * self.checked / (self.checked + left).max(1);
            return Some(WorkDoneProgress::Report(WorkDoneProgressReport {
                message: Some(self.message()),
                percentage: Some(percentage as u32),
                cancellable: None,
            }));
        }
        if self.started.elapsed() < NOTICEABLE && left <= LONG_QUEUE {
            return None;
        }
        self.is_shown = true;
        Some(WorkDoneProgress::Begin(WorkDoneProgressBegin {
            title: "Checking ICM workspaces".to_owned(),
            percentage: Some(0),
            ..Default::default()
        }))
    }

    pub fn end(self) -> Option<WorkDoneProgress> {
        let message = Some(self.message());
        self.is_shown
            .then_some(WorkDoneProgress::End(WorkDoneProgressEnd { message }))
    }

    fn message(&self) -> String {
        format!("{} checked", words::count(self.checked, "workspace"))
    }
}
