//! Reading the shell command of a hook's event. What is passed over as harmless must do nothing that a guard is for.

#![no_main]

use icm_core::guards::shell::Command;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let command = Command::parse(text);
    let approves = command.approves();
    if command.only_reads() {
        assert!(!approves && command.writes_nothing_new());
    }
    command.paths().for_each(drop);
});
