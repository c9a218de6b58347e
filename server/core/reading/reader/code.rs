//! Reading a code block. Most hold examples, but people also fence a list of inputs or of routes.

use super::{Context, Reader};
use crate::model::{Form, Reference, folder_map, scan_code};
use crate::path;
use crate::reading::decide::Reading;
use crate::reading::evidence::{Confidence, Place, Position};
use crate::reading::signals::entry;
use crate::text::{Span, line_spans_in};

impl Reader<'_> {
    pub(super) fn code_block(&mut self, block: Span) {
        let context = self.context();
        let drawn = folder_map::read(self.text, block);
        let lines = self.lines_with_paths(block);
        let is_listed = |line: &Vec<Reference>| self.opens_its_line(&line[0], drawn.is_none());
        let is_a_list = matches!(context.place, Place::Inputs | Place::Outputs)
            && !lines.is_empty()
            && lines.iter().all(is_listed);
        if let Some(drawn) = drawn.filter(|_| !is_a_list) {
            return self.add_examples(drawn);
        }
        // A block that names its language is code, and its arrows are no routes.
        let may_route = context.place == Place::Prose && !self.names_a_language(block);
        for line in lines {
            for (at, reference) in line.into_iter().enumerate() {
                if is_a_list && at == 0 {
                    self.add_fenced(reference, context.place, &context);
                } else if may_route && at == 0 && self.is_a_route(&reference) {
                    self.add_fenced(reference, Place::FileList, &context);
                } else {
                    self.add_examples([reference]);
                }
            }
        }
    }

    /// The paths of each line that has some, with the line as their entry.
    fn lines_with_paths(&self, block: Span) -> Vec<Vec<Reference>> {
        let of_line = |line: Span| {
            let mut found = scan_code(self.text, line);
            for reference in &mut found {
                reference.entry = line;
            }
            (!found.is_empty()).then_some(found)
        };
        line_spans_in(self.text, block)
            .filter_map(of_line)
            .collect()
    }

    fn words_before(&self, reference: &Reference) -> &str {
        &self.text[reference.entry.start..reference.span.start]
    }

    /// Whether a path opens its line, or follows a list's marker or a key.
    fn opens_its_line(&self, reference: &Reference, may_be_a_name: bool) -> bool {
        let before = self
            .words_before(reference)
            .trim_matches([' ', '\t', '-', '*', '"', '\'']);
        // `order.total: number` and `plan.save()` are no files.
        let is_a_member =
            self.text[reference.span.end..].starts_with([':', '(']) || reference.path.contains('(');
        let is_a_file_name = path::extension(reference.name()).is_some() && !is_a_member;
        (!reference.is_bare_name() || (may_be_a_name && is_a_file_name))
            && (before.is_empty() || (before.ends_with(':') && !before.contains(' ')))
    }

    fn is_a_route(&self, reference: &Reference) -> bool {
        !reference.is_bare_name()
            && path::is_markdown(reference.name())
            && entry::ends_in_arrow(self.words_before(reference))
    }

    fn names_a_language(&self, block: Span) -> bool {
        let first = self.text[block].lines().next().unwrap_or_default();
        let language = first.trim_matches(['`', '~', ' ']);
        folder_map::is_fence_line(first) && !["", "text", "txt"].contains(&language)
    }

    fn add_fenced(&mut self, mut reference: Reference, place: Place, context: &Context) {
        reference.form = Form::Code;
        let signals = context.signals.clone();
        let mut reading = Reading::decide(&reference, place, Position::Leading, signals);
        // The block may as well show what a run looks like.
        reading.confidence = Confidence::Guessed;
        self.meaning.paths.push((reference, reading));
    }
}
