//! Answers that a workspace works out once for each path.

use std::cell::RefCell;
use std::ffi::{OsStr, OsString};

use rustc_hash::FxHashMap;

/// Values by their path as it was spelled. Bytes hash far sooner than a path's parts.
pub(crate) struct Memo<T>(RefCell<FxHashMap<OsString, T>>);

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl<T: Clone> Memo<T> {
    /// The value that is kept, or else a new one. `work_out` may itself ask for others.
    pub fn get(&self, path: impl AsRef<OsStr>, work_out: impl FnOnce() -> T) -> T {
        if let Some(known) = self.0.borrow().get(path.as_ref()) {
            return known.clone();
        }
        let value = work_out();
        self.put(path, value.clone());
        value
    }

    pub fn put(&self, path: impl AsRef<OsStr>, value: T) {
        self.0.borrow_mut().insert(path.as_ref().into(), value);
    }

    pub fn take(&self, path: impl AsRef<OsStr>) -> Option<T> {
        self.0.borrow_mut().remove(path.as_ref())
    }

    pub fn copy_from(&self, other: &Self) {
        self.0.replace(other.0.borrow().clone());
    }
}
