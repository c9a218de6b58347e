//! Adapters: copies of `IDENTITY.md` under the names that each agent looks for.
//!
//! A comment at the top marks a copy as generated and holds a checksum of the rest. That tells a copy that is merely
//! out of date, which may be replaced, from one that a person has edited, which may not.

use super::{Document, Expect, Reference, scan};
use crate::config::AgentFile;
use crate::text::{line_end, line_spans};

pub const SOURCE: &str = "IDENTITY.md";
/// Without this, Cursor reads a rule only when it is asked to.
const CURSOR_HEADER: &str =
    "---\ndescription: The map of this workspace\nglobs:\nalwaysApply: true\n---\n";
const MARK: &str =
    "<!-- Generated from IDENTITY.md by `icm-lsp sync`. Edit that file, not this one. Checksum ";

/// How a file under an adapter's name stands to its source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    Fresh,
    OutOfDate,
    HandEdited,
    HandWritten,
}

/// The source's text as it must read in the place of an adapter.
pub fn adapt(source: &Document, file: AgentFile) -> String {
    let text = source.text.as_str();
    let mut adapted = match file {
        AgentFile::Cursor => CURSOR_HEADER.replace('\n', source.line_end()),
        _ => String::new(),
    };
    let way_up = "../".repeat(file.name().matches('/').count());
    if way_up.is_empty() {
        return adapted + text;
    }
    let mut copied = 0;
    for link in relative_links(source) {
        let start = link.span.start;
        adapted.extend([&text[copied..start], &way_up]);
        let has_dot = text[start..].starts_with("./");
        copied = start + if has_dot { "./".len() } else { 0 };
    }
    adapted + &text[copied..]
}

/// The links with a relative target, in order. An agent reads any other path from the workspace's folder.
pub fn relative_links(source: &Document) -> Vec<Reference> {
    let text = source.text.as_str();
    let is_relative = |found: &Reference| {
        !found.path.is_empty() && !found.path.starts_with('/') && !found.path.starts_with("{{")
    };
    let mut links: Vec<Reference> = source
        .outline()
        .all_stretches()
        .flat_map(|stretch| scan(text, stretch, Expect::Anything))
        .filter(|found| found.is_followed_by_viewer(text) && is_relative(found))
        .collect();
    links.sort_by_key(|link| link.span.start);
    links.dedup_by_key(|link| link.span.start);
    links
}

/// A text with the mark in it.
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

pub fn state(text: &str, source: &Document, file: AgentFile) -> State {
    let (front, rest) = text.split_at(mark_offset(text));
    let Some((recorded, body)) = rest
        .strip_prefix(MARK)
        .and_then(|rest| rest.split_once(" -->"))
    else {
        return State::HandWritten;
    };
    match checksum(&format!("{front}{body}")) {
        sum if sum == checksum(&adapt(source, file)) => State::Fresh,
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
    use crate::text::Encoding;

    fn source(text: &str) -> Document {
        Document::new("/w/IDENTITY.md".as_ref(), text.to_owned(), Encoding::PLAIN)
    }

    fn state(text: &str, source_text: &str) -> State {
        super::state(text, &source(source_text), AgentFile::Claude)
    }

    #[test]
    fn links_lead_to_the_same_files_from_another_folder() {
        // `^` marks where the way up must go.
        let marked = "# [T](^t.md)\n[a](^a.md#top) ![b](<^b c.png> \"B\") [`d/`](^d/) [e](^../e.md)\n\n\
            | [h](^h.md) |\n|---|\n| <img src=\"^i/j.png\"> |\n\n- [![k](^k.png)](^l.md)\n\n[m]: ^m/n.md\n\n\
            `a.md` @a.md [[a]] [a](#top) [a](/a.md) [a](https://a.example/a.md) [a](mailto:a@a.example)\n\
            [a]({{SITE}}) `[a](a.md)`\n\n```\n[a](a.md)\n```\n";
        let source = source(&marked.replace('^', ""));
        assert_eq!(adapt(&source, AgentFile::Gemini), source.text);
        assert_eq!(
            adapt(&source, AgentFile::Copilot),
            marked.replace('^', "../")
        );
        assert_eq!(
            adapt(&source, AgentFile::Cursor),
            CURSOR_HEADER.to_owned() + &marked.replace('^', "../../")
        );
    }

    #[test]
    fn cursors_header_stays_first_whatever_the_source_holds() {
        for text in ["", "[a](./a.md)", "---\r\nname: x\r\n---\r\n# Map\r\n"] {
            let copy = generate(&adapt(&source(text), AgentFile::Cursor));
            let header = CURSOR_HEADER.replace('\n', line_end(text));
            assert!(copy.starts_with(&(header + MARK)), "{copy}");
            let state = super::state(&copy, &source(text), AgentFile::Cursor);
            assert_eq!(state, State::Fresh);
        }
    }

    #[test]
    fn a_copy_whose_links_were_not_adapted_is_no_hand_edit() {
        let copy = generate("[a](a.md)\n");
        let state = |text| super::state(&copy, &source(text), AgentFile::Copilot);
        assert_eq!(
            [state("[a](a.md)\n"), state("[b](b.md)\n")],
            [State::OutOfDate; 2]
        );
    }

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
