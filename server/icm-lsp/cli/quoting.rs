//! The arguments as they were meant.

use std::ffi::OsString;

/// Windows PowerShell completes a folder as `'.\My Notes\'` and passes it on as `".\My Notes\"`. There `\"`
/// stands for a quote, so the program is given `.\My Notes"`. No name on Windows has a quote in it.
pub fn arguments() -> impl Iterator<Item = OsString> {
    std::env::args_os().map(|argument| {
        match argument.to_str().and_then(|text| text.split_once('"')) {
            Some((folder, "")) if cfg!(windows) => format!("{folder}\\").into(),
            _ => argument,
        }
    })
}
