//! The one error: why something asked for cannot be done, in words for the person who asked.

/// Names the cause, then the fix.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Error(pub String);

pub type Result<T> = std::result::Result<T, Error>;

/// Returns an [`Error`] with a formatted message.
#[macro_export]
macro_rules! refuse {
    ($($message:tt)*) => {
        return Err($crate::error::Error(format!($($message)*)))
    };
}
