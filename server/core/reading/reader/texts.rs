//! Reading a bullet or a paragraph, which may open a part or introduce a list.

use super::{Context, Reader};
use crate::model::{Form, Part};
use crate::reading::decide::Role;
use crate::reading::evidence::{Confidence, Cue, Place, Position, Signal};
use crate::reading::lexicon::Term;
use crate::reading::signals::{entry, remark};
use crate::syntax::{Block, Text, bold_label};
use crate::text::{Span, before_first};

impl Reader<'_> {
    pub(super) fn text(&mut self, block: &Text, next: Option<&Block>) {
        let depth = depth_as_item(block);
        // A paragraph inside an item belongs to that item, and one outside ends every list.
        let level = if block.depth > 0 {
            Some(block.depth)
        } else {
            depth
        };
        self.lead_ins.retain(|(outer, _)| *outer < level);
        let mut context = self.context();
        let labelled = self.labelled_part(block, &context);
        if let Some((part, signal)) = labelled {
            self.meaning.parts.push(part);
            context = Context::of_part(part.kind, signal);
        } else {
            self.extend_labelled_part(&context, block.span);
        }
        let is_item = block.marker.is_some() || labelled.is_some();
        let first_new = self.meaning.paths.len();
        self.add_text(block, next, &context, is_item);
        let has_path = self.meaning.paths[first_new..]
            .iter()
            .any(|(path, _)| !path.is_quoted());

        let has_list = match next {
            Some(Block::Text(next)) => depth_as_item(next) > depth,
            Some(Block::Table(_) | Block::Fence(_)) => depth.is_none(),
            _ => false,
        };
        if has_list {
            let inner = self.under_lead_in(&context, block, has_path);
            self.lead_ins.push((depth, inner));
        } else if is_item && !has_path && context.place == Place::Inputs {
            self.add_pathless_input(block.span, &context);
        }
    }

    /// The part that a label such as `**Reads**:` opens. Inside a part, it opens none.
    fn labelled_part(&self, block: &Text, context: &Context) -> Option<(Part, Signal)> {
        if context.is_in_part {
            return None;
        }
        self.part_titled(self.label_of(block)?, block.span, context)
    }

    /// Reads the paths of a bullet or a paragraph. `is_item` says that it has a marker or a part's label.
    fn add_text(&mut self, block: &Text, next: Option<&Block>, context: &Context, is_item: bool) {
        let is_numbered = block
            .marker
            .is_some_and(|marker| self.text[marker].starts_with(|c: char| c.is_ascii_digit()));
        let place = if is_numbered && context.place == Place::Prose {
            Place::Step
        } else {
            context.place
        };
        let own = context.with(place, self.tag_below(block, next).as_slice());
        // Under Inputs or Outputs, a paragraph that opens with words is a remark on the list, as is a
        // sentence in brackets.
        let words = &self.text[block.span];
        let is_aside = words.starts_with('(') && words.ends_with(".)");
        let is_remark = (!is_item || is_aside) && matches!(place, Place::Inputs | Place::Outputs);
        let (text, first_new) = (self.text, self.meaning.paths.len());
        self.add_entry(block.span, block.span, &own, |said| match said.position {
            Position::InSentence
                if place == Place::Prose && entry::ends_in_arrow(&text[said.before]) =>
            {
                (Place::FileList, Position::Leading)
            }
            Position::InSentence if is_remark && !said.gives_an_order() => {
                (place, Position::InRemark)
            }
            Position::Leading if is_item && place == Place::Prose => {
                (Place::FileList, Position::Leading)
            }
            position => (place, position),
        });
        // A heading declares what is listed under it, and not what a sentence there goes on to say.
        for (reference, reading) in &mut self.meaning.paths[first_new..] {
            let is_marked = matches!(reference.form, Form::Link | Form::Import);
            if is_remark && reading.role == Role::Input && !reading.is_leading() && !is_marked {
                reading.confidence = Confidence::Guessed;
            }
        }
    }

    /// An item under an item may be no more than a tag on it: "optional".
    fn tag_below(&self, block: &Text, next: Option<&Block>) -> Option<Signal> {
        let Some(Block::Text(below)) = next else {
            return None;
        };
        let words = &self.text[below.span];
        if block.marker.is_none()
            || below.depth <= block.depth
            || words.ends_with(':')
            || words.contains('`')
        {
            return None;
        }
        let terms = self.wording.look_up(words);
        let is_not_required = terms.opens_with(Term::RequiredColumn) && terms.ends_with(Term::No);
        (is_not_required || remark::is_optional_tag(&terms))
            .then(|| Signal::declared(Cue::Optional, below.span))
    }

    /// The words of `**Reads**: …` or `Reads: …`.
    fn label_of(&self, block: &Text) -> Option<Span> {
        let words = &self.text[block.span];
        let plain = words
            .split_once([':', '：'])
            .filter(|(label, _)| label.split(' ').count() <= 2 && !label.contains('`'));
        bold_label(words)
            .or(plain)
            .map(|(label, _)| Span::of(label, self.text))
    }

    fn under_lead_in(&self, outer: &Context, block: &Text, has_path: bool) -> Context {
        let words = &self.text[block.span];
        let introduces = words.trim_end_matches('*').ends_with([':', '：'])
            || (words.starts_with("**") && words.ends_with("**"));
        let mut inner = outer.clone();
        if introduces || (block.marker.is_some() && !has_path) {
            let sentence = words.rsplit(". ").next().unwrap_or(words);
            let title = Span::of(before_first(sentence, &['`']), self.text);
            inner = self.under_title(outer, title);
            if !has_path || !sentence.contains(['`', '/', '.']) {
                inner.signals.extend(entry::orders(self.wording, title));
            }
        }
        if has_path && (introduces || block.marker.is_some()) {
            inner.lead_in = Some(block.span);
        }
        inner
    }
}

/// How deep in its list an item is. A paragraph has no depth, which sorts before any.
fn depth_as_item(block: &Text) -> Option<usize> {
    block.marker?;
    Some(block.depth)
}
