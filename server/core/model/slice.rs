//! A text cut at each heading, without parsing it. Outputs are many and large, and only their headings matter.

use crate::text::{Span, line_spans_in};

/// A heading with its own text, up to the next heading of any level. What comes before the first has no title.
#[derive(Clone, Copy, Debug)]
pub struct Slice {
    pub title: Option<Span>,
    pub span: Span,
}

pub fn slices(text: &str, within: Span) -> Vec<Slice> {
    let mut slices = vec![Slice {
        title: None,
        span: within,
    }];
    for line in lines_outside_code(text, within) {
        let words = text[line].trim_start_matches('#');
        let level = text[line].len() - words.len();
        if (1..=6).contains(&level) && words.starts_with([' ', '\t']) {
            if let Some(last) = slices.last_mut() {
                last.span.end = line.start;
            }
            slices.push(Slice {
                title: Some(Span::of(words.trim(), text)),
                span: Span::new(line.start, within.end),
            });
        }
    }
    slices.retain(|slice| !text[slice.span].trim().is_empty());
    slices
}

pub fn lines_outside_code(text: &str, within: Span) -> impl Iterator<Item = Span> {
    let mut fence = None;
    line_spans_in(text, within).filter(move |&line| {
        let mark = ["```", "~~~"]
            .into_iter()
            .find(|mark| text[line].trim_start().starts_with(mark));
        let is_outside = fence.is_none() && mark.is_none();
        if fence.is_none() {
            fence = mark;
        } else if fence == mark {
            fence = None;
        }
        is_outside
    })
}
