//! The headings and fences of a plainly written text, without a parse. That is all a check wants of most references.

use super::blocks::atx_heading;
use super::mask::front_matter;
use super::outline::{Heading, any_holds, close_sections};
use crate::text::{Span, line_spans};

/// What the outline would say of a text in which every heading and fence starts at the left edge.
#[derive(Debug)]
pub struct Skim {
    pub headings: Vec<Heading>,
    /// The front matter and the fenced blocks.
    set_apart: Vec<Span>,
}

impl Skim {
    /// `None` when only the grammar can tell: for an underlined heading, one in a list, or a comment of several lines.
    pub fn of(text: &str) -> Option<Self> {
        let front = front_matter(text);
        let (mut headings, mut set_apart) = (Vec::new(), vec![front]);
        let mut lines = line_spans(text).filter(|line| line.end > front.end);
        let mut previous = Span::default();
        while let Some(line) = lines.next() {
            let written = &text[line];
            let follows_words = !previous.is_empty();
            if opens_a_long_comment(written) || (follows_words && may_be_an_underline(written)) {
                return None;
            }
            let words = written.trim_start_matches(may_lead_a_block);
            let (is_fence, is_hashed) = (is_fence(words), words.starts_with('#'));
            if (is_fence || is_hashed) && words.len() < written.len() {
                return None;
            }
            if is_fence {
                let end = end_of_fence(text, written, &mut lines)?;
                set_apart.push(Span::new(line.start, end));
            } else if is_hashed {
                let after = words.trim_start_matches('#');
                if !after.starts_with(' ') || words.len() - after.len() > 6 {
                    return None;
                }
                headings.push(atx_heading(text, line, words.trim_end()));
            }
            previous = line;
        }
        close_sections(&mut headings, text.len());
        Some(Self {
            headings,
            set_apart,
        })
    }

    /// Whether a place in a line is in a code block or front matter. `None` if the line may be a comment, or lie in indented code.
    pub fn is_set_apart(&self, line: &str, offset: usize) -> Option<bool> {
        if line.starts_with(may_lead_a_block) || line.starts_with('|') || line.contains("<!--") {
            return None;
        }
        Some(any_holds(&self.set_apart, offset))
    }
}

/// Indentation, or a part of a quote mark or list marker.
fn may_lead_a_block(c: char) -> bool {
    c.is_whitespace()
        || matches!(
            c,
            '0'..='9' | '-' | '*' | '+' | '>' | '.' | ')' | '•' | '\u{feff}'
        )
}

fn is_fence(words: &str) -> bool {
    words.starts_with("```") || words.starts_with("~~~")
}

fn may_be_an_underline(line: &str) -> bool {
    let words = line.trim_start_matches(|c: char| c.is_whitespace() || c == '>');
    words.starts_with(['-', '='])
        && words
            .chars()
            .all(|c| matches!(c, '-' | '=') || c.is_whitespace())
}

fn opens_a_long_comment(line: &str) -> bool {
    line.contains("<!--")
        && line
            .rsplit("<!--")
            .next()
            .is_some_and(|rest| !rest.contains("-->"))
}

/// Reads on to the line that closes a fence of three marks. `None` if another line has such marks first.
fn end_of_fence(
    text: &str,
    opening: &str,
    lines: &mut impl Iterator<Item = Span>,
) -> Option<usize> {
    let (marks, language) = opening.split_at("```".len());
    if language.contains(['`', '~']) {
        return None;
    }
    let closing = lines.find(|line| text[*line].contains(marks))?;
    (&text[closing] == marks).then_some(closing.end)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::syntax::{Outline, Tree};

    #[test]
    fn a_plain_reference_needs_no_parse() {
        let text = "---\nby: cook\n---\n# Menu\n\n- soup\n  - leek\n\n---\n\n```sh\n# no\n```\n## Prices <!-- old -->\n";
        let headings = Skim::of(text).unwrap().headings;
        let titles = Vec::from_iter(headings.iter().map(|heading| &text[heading.title]));
        assert_eq!(titles, ["Menu", "Prices"]);
    }

    fn texts() -> impl Strategy<Value = String> {
        let plain = vec![
            "",
            "",
            "# One",
            "## Two ##",
            "words",
            "a: b",
            "- item",
            "1. step",
            "  more",
            "    code",
            "> quote",
            "| a |",
            "```\n# no\n```",
            "~~~md\n```\n~~~",
            "<!-- note -->",
            "<div>",
        ];
        let odd = vec![
            "---",
            "===",
            "-",
            "```",
            "````",
            "  ```",
            "- ```",
            "> # Quoted",
            " # Indented",
            "#tag",
            "#",
            "####### Seven",
            "<!--",
            "-->",
            "##\u{a0}Three",
            "\u{feff}# Mark",
            "``` `",
            "\t",
            "* * *",
        ];
        let line = prop_oneof![8 => prop::sample::select(plain), 1 => prop::sample::select(odd)];
        (
            prop::collection::vec(line, 0..12),
            prop::sample::select(vec!["\n", "\r\n", "\r"]),
        )
            .prop_map(|(lines, end)| lines.join("\n").replace('\n', end))
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(2000))]

        #[test]
        fn agrees_with_the_outline_wherever_it_answers(text in texts()) {
            if let Some(skim) = Skim::of(&text) {
                let outline = Outline::new(&text, &Tree::parse(&text));
                prop_assert_eq!(&skim.headings, &outline.headings);
                for line in line_spans(&text).filter(|line| !line.is_empty()) {
                    let answer = skim.is_set_apart(&text[line], line.start);
                    prop_assert_ne!(answer, Some(!outline.is_set_apart(line.start)));
                }
            }
        }
    }
}
