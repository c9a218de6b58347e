//! Reading front matter, where a key such as `inputs:` does the job of a heading.

use itertools::Itertools;

use super::{Context, Reader};
use crate::model::{Form, Part, PartKind, Reference, scan_front_matter};
use crate::reading::decide::Reading;
use crate::reading::evidence::{Cue, Position, Signal};
use crate::reading::lexicon::Term;
use crate::reading::signals::{label, remark};
use crate::text::{Span, line_spans_in};

impl Reader<'_> {
    /// Returns the parts that its keys open.
    pub(super) fn front_matter(&mut self, whole: Span) -> Vec<Part> {
        let opens_key = |line: &str| line.starts_with(char::is_alphabetic) || line == "---";
        let mut parts = Vec::new();
        for span in self.split_before(whole, opens_key) {
            let Some((key, _)) = self.text[span].split_once(':') else {
                continue;
            };
            let title = Span::of(key, self.text);
            match self.part_titled(title, span, &Context::TOP) {
                Some((part, signal))
                    if matches!(part.kind, PartKind::Inputs | PartKind::Outputs) =>
                {
                    let context = self.under_title(&Context::of_part(part.kind, signal), title);
                    for item in self.split_before(span, |line| line.trim_start().starts_with("- "))
                    {
                        self.item(item, &context);
                    }
                    parts.push(part);
                }
                _ => self.add_examples(scan_front_matter(self.text, span)),
            }
        }
        parts
    }

    /// A stretch in pieces, each but the first from a line that passes a test.
    fn split_before(&self, within: Span, opens: impl Fn(&str) -> bool) -> Vec<Span> {
        let mut pieces: Vec<Span> = Vec::new();
        for line in line_spans_in(self.text, within) {
            match pieces.last_mut() {
                Some(piece) if !opens(&self.text[line]) => piece.end = line.end,
                _ => pieces.push(line),
            }
        }
        pieces
    }

    /// One item of a list, which may be a path, several in brackets, or a table of keys with a path among them.
    fn item(&mut self, item: Span, context: &Context) {
        let lines = line_spans_in(self.text, item).collect_vec();
        let tags = lines.iter().flat_map(|&line| self.tags(line)).collect_vec();
        let context = context.with(context.place, &tags);
        for line in lines {
            for mut reference in scan_front_matter(self.text, line) {
                if !self.is_a_value(&reference, line) {
                    self.add_examples([reference]);
                    continue;
                }
                if reference.is_quoted() {
                    reference.form = Form::Code;
                }
                reference.entry = item;
                let signals = context.signals.clone();
                let reading =
                    Reading::decide(&reference, context.place, Position::Leading, signals);
                self.meaning.paths.push((reference, reading));
            }
        }
    }

    /// Whether a path opens a value, and is no word of a description or a comment.
    fn is_a_value(&self, reference: &Reference, line: Span) -> bool {
        let before = &self.text[line.start..reference.span.start];
        let is_in_a_list = before.contains(": [");
        let mark = before
            .trim_end_matches([' ', '"', '\'', '['])
            .chars()
            .next_back();
        !before.contains('#')
            && (matches!(mark, Some(':' | '-')) || (is_in_a_list && mark == Some(',')))
    }

    /// What `required: false`, `optional: true`, `# optional` or `(optional)` says of its item.
    fn tags(&self, line: Span) -> Vec<Signal> {
        let words = &self.text[line];
        if let Some((key, value)) = words.split_once(':') {
            let (key, value) = (self.wording.look_up(key), self.wording.look_up(value));
            let is_optional = if value.says_only(Term::Yes) {
                remark::is_optional_tag(&key)
            } else {
                key.says_only(Term::RequiredColumn) && value.opens_with(Term::No)
            };
            if is_optional {
                return vec![Signal::declared(Cue::Optional, line.trim(self.text))];
            }
        }
        let remark = words
            .split_once(['#', '('])
            .map_or("", |(_, remark)| remark);
        if remark.is_empty() {
            return Vec::new();
        }
        label::signals(self.wording, Span::of(remark, self.text))
    }
}
