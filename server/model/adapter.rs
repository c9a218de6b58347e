//! Adapters: copies of `IDENTITY.md` under the names that each agent looks for.
//!
//! A comment at the top marks a copy as generated and holds a checksum of the rest. That tells a copy that is merely
//! out of date, which may be replaced, from one that a person has edited, which may not.

use crate::text::{line_end, line_spans};

pub const SOURCE: &str = "IDENTITY.md";
const USUAL: [&str; 4] = [
    "CLAUDE.md",
    ".cursorrules",
    ".windsurfrules",
    ".github/copilot-instructions.md",
];
const MARK: &str =
    "<!-- Generated from IDENTITY.md by `icm-lsp sync`. Edit that file, not this one. Checksum ";

/// The adapters' paths from the folder of their source.
pub fn names(with_agents_md: bool) -> impl Iterator<Item = &'static str> {
    USUAL
        .into_iter()
        .chain(with_agents_md.then_some("AGENTS.md"))
}

/// How a file under an adapter's name stands to its source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    Fresh,
    OutOfDate,
    HandEdited,
    HandWritten,
}

pub fn generate(source: &str) -> String {
    let (end, (front, body)) = (line_end(source), source.split_at(mark_offset(source)));
    format!("{front}{MARK}{} -->{end}{end}{body}", checksum(source))
}

/// Where the mark goes: first, or after the front matter, which must stay first.
fn mark_offset(text: &str) -> usize {
    let front = crate::syntax::front_matter(text);
    line_spans(text)
        .find(|line| front.is_empty() || line.start > front.end)
        .map_or(0, |line| line.start)
}

pub fn is_generated(text: &str) -> bool {
    text[mark_offset(text)..].starts_with(MARK)
}

pub fn state(text: &str, source: &str) -> State {
    let (front, rest) = text.split_at(mark_offset(text));
    let Some((recorded, body)) = rest
        .strip_prefix(MARK)
        .and_then(|rest| rest.split_once(" -->"))
    else {
        return State::HandWritten;
    };
    match checksum(&format!("{front}{body}")) {
        sum if sum == checksum(source) => State::Fresh,
        sum if sum == recorded => State::OutOfDate,
        _ => State::HandEdited,
    }
}

/// FNV-1a over the lines that are not empty, so that git may change the line ends. It is stored in people's files:
/// never change it.
fn checksum(text: &str) -> String {
    let bytes = line_spans(text)
        .filter(|line| !line.is_empty())
        .flat_map(|line| text[line].bytes().chain([b'\n']));
    let hash = bytes.fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    });
    format!("{hash:016x}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_stored_keeps_its_meaning() {
        let source = "---\nname: x\n---\n# Map\n";
        let copy = generate(source);
        assert!(copy.starts_with("---\nname: x\n---\n<!-- Generated") && is_generated(&copy));
        assert_eq!(
            (state(&copy, source), checksum("a").as_str()),
            (State::Fresh, "089bdc07b544e7b2")
        );
    }

    #[test]
    fn tells_drift_from_a_hand_edit() {
        let copy = generate("# Map\none\n");
        assert_eq!(
            state(&copy.replace('\n', "\r\n"), "# Map\none\n"),
            State::Fresh
        );
        assert_eq!(state(&copy, "# Map\ntwo\n"), State::OutOfDate);
        assert_eq!(
            state(&format!("{copy}mine\n"), "# Map\none\n"),
            State::HandEdited
        );
        assert_eq!(state("# Mine\n", "# Map\none\n"), State::HandWritten);
    }
}
