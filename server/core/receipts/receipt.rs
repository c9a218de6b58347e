//! The format of a receipt: paths and hashes, and no word of a file or of the conversation.

use serde::{Deserialize, Serialize};

use super::got::Got;
use super::reads::Why;
use crate::runs::Hash;
use crate::trace::Likeness;

pub(super) const VERSION: u32 = 1;

/// The receipts of one output, newest first. The older ones are for a text that is brought back.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Stored {
    pub version: u32,
    pub receipts: Vec<Receipt>,
}

/// Each path is from the workspace's folder.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Receipt {
    pub output: String,
    pub run: Option<String>,
    /// In milliseconds since 1970.
    pub time: u64,
    /// This and `likeness` are of the output's beginning.
    pub hash: Hash,
    pub likeness: Likeness,
    pub second_try: bool,
    /// Whether it is of an edit, and not of a whole output.
    pub edit: bool,
    pub inputs: Vec<Entry>,
    pub others: Vec<(Entry, Why)>,
}

impl Receipt {
    pub fn has_a_miss(&self) -> bool {
        self.inputs.iter().any(|input| input.got.is_missed())
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Entry {
    pub path: String,
    /// Of the file's text, to know it by under another name.
    pub hash: Option<Hash>,
    pub got: Got,
    /// Whether `got` is of the whole file.
    pub whole: bool,
    /// By the hash of each title. Left out for a whole file whose sections all fared alike.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sections: Vec<(Hash, Got)>,
}
