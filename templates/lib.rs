//! The files that the program embeds. They are a crate so that `cargo package` can take them along.

use include_dir::{Dir, include_dir};

/// The workspaces that `init --template` copies, a folder for each.
pub static EXAMPLES: Dir = include_dir!("$CARGO_MANIFEST_DIR/examples");

/// The three parts of the page that `graph` draws.
pub const PAGE: &str = include_str!("page/page.html");
pub const STYLE: &str = include_str!("page/page.css");
pub const SCRIPT: &str = include_str!("page/page.js");
