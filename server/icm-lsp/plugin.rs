//! The Claude Code plugin's hooks and scripts, which `connect` gives to a project that has no plugin.

use icm_core::edit::Plugin;

pub const PLUGIN: Plugin = Plugin {
    hooks: include_str!("../../editors/claude-code/hooks/hooks.json"),
    shell_script: include_str!("../../editors/claude-code/hooks/run.sh"),
    batch_script: include_str!("../../editors/claude-code/hooks/run.cmd"),
    missing: include_str!("../../editors/claude-code/hooks/missing.json"),
};
