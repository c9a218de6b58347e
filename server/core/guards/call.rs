//! One thing that an agent does, as a host tells of it.

use std::cell::LazyCell;

use crate::edit::Replacement;
use crate::receipts::Conversation;

pub struct Call {
    /// The same for an agent and its subagents.
    pub conversation_id: String,
    /// It changes each time that the person speaks.
    pub turn_id: String,
    /// The same before and after the call.
    pub id: Option<String>,
    /// Whether a call that the person is asked about runs only on their yes.
    pub can_ask: bool,
    /// What the model has got so far. It is read only for a call that writes an output.
    pub conversation: LazyCell<Conversation, Box<dyn FnOnce() -> Conversation>>,
}

/// What a call puts into a file.
pub enum NewText {
    Whole(String),
    Replacements(Vec<Replacement>),
    /// A part that is not given as text, such as a notebook's cell.
    Part,
}
