//! Going through a file block by block, and giving each path the place and the signals that hold for it.

mod code;
mod front_matter;
mod outright;
mod tables;
mod texts;

use std::sync::Arc;

use super::conventions::Conventions;
use super::decide::Reading;
use super::evidence::{Confidence, Cue, Place, Position, Signal, strongest};
use super::lexicon::Term;
use super::meaning::{Meaning, UnknownSection};
use super::signals::{entry, label, scope};
use super::vocabulary::{Terms, Vocabulary};
use super::wording::Wording;
use crate::limits::{self, Limit};
use crate::model::{
    Citation, Document, Expect, Part, PartKind, Reference, Words, pattern, scan, scan_code,
};
use crate::path;
use crate::syntax::{Block, Heading, front_matter};
use crate::text::Span;

pub fn read(document: &Arc<Document>, conventions: &Conventions) -> Meaning {
    let (text, outline) = (document.text.as_str(), document.outline());
    let vocabulary = &Vocabulary::of(text, &conventions.taught);
    let mut reader = Reader {
        text,
        conventions,
        wording: Wording { text, vocabulary },
        meaning: Meaning {
            document: document.clone(),
            parts: Vec::new(),
            paths: Vec::new(),
            pathless_inputs: Vec::new(),
            unknown_sections: Vec::new(),
            cuts: Vec::new(),
            vocabulary: vocabulary.clone(),
        },
        sections: Vec::new(),
        lead_ins: Vec::new(),
    };
    let (front, mut parts_in_front) = (front_matter(text), Vec::new());
    for (at, block) in outline.blocks.iter().enumerate() {
        match block {
            Block::Heading(index) => reader.heading(&outline.headings[*index], *index == 0),
            Block::Table(table) => reader.table(table),
            Block::Text(block) => reader.text(block, outline.blocks.get(at + 1)),
            Block::Fence(span) => reader.code_block(*span),
            Block::Hidden(span) if *span == front => parts_in_front = reader.front_matter(front),
            Block::Hidden(span) => reader.add_examples(scan_code(text, *span)),
        }
        if reader.is_full() {
            break;
        }
    }
    let mut meaning = reader.meaning;
    // Where the text has a part too, that is the one which people add to.
    parts_in_front.retain(|part: &Part| meaning.part(part.kind).is_none());
    meaning.parts.splice(..0, parts_in_front);
    meaning.paths.sort_by_key(|(reference, _)| reference.span);
    if let Some((first_unread, _)) = meaning.paths.get(limits::REFERENCES) {
        meaning.cuts.push((first_unread.span, Limit::References));
        meaning.paths.truncate(limits::REFERENCES);
    }
    meaning
        .cuts
        .extend(outline.too_deep.map(|span| (span, Limit::Nesting)));
    super::checks::declare_paths(&mut meaning);
    meaning
}

/// What a heading, a lead-in or a column makes of the paths under it.
#[derive(Clone)]
struct Context {
    place: Place,
    signals: Vec<Signal>,
    /// Whether it lies in a part, where a label such as `**Input:**` describes a step and opens nothing.
    is_in_part: bool,
    /// The heading or line that introduces it.
    lead_in: Option<Span>,
}

impl Context {
    const TOP: Self = Self {
        place: Place::Prose,
        signals: Vec::new(),
        is_in_part: false,
        lead_in: None,
    };

    fn with(&self, place: Place, signals: &[Signal]) -> Self {
        let mut inner = Self {
            place,
            ..self.clone()
        };
        // The nearer label says which layer it is.
        let names_layer = |signal: &Signal| matches!(signal.cue, Cue::Reference | Cue::Working);
        if signals.iter().any(names_layer) {
            inner.signals.retain(|signal| !names_layer(signal));
        }
        for signal in signals {
            inner
                .signals
                .retain(|old| old.cue != signal.cue || old.confidence > signal.confidence);
            inner.signals.push(*signal);
        }
        inner
    }

    fn of_part(kind: PartKind, title: Signal) -> Self {
        let place = match kind {
            PartKind::Inputs => Place::Inputs,
            PartKind::Outputs => Place::Outputs,
            PartKind::Process | PartKind::Checkpoints | PartKind::Audit => Place::Step,
        };
        Self {
            place,
            signals: vec![title],
            is_in_part: true,
            lead_in: None,
        }
    }
}

/// The state of one pass through a file.
struct Reader<'a> {
    text: &'a str,
    conventions: &'a Conventions,
    wording: Wording<'a>,
    meaning: Meaning,
    /// The headings above, each with its level.
    sections: Vec<(usize, Context)>,
    /// The lines above that introduce a list, each with its depth in the list. A paragraph has none.
    lead_ins: Vec<(Option<usize>, Context)>,
}

impl Reader<'_> {
    fn terms(&self, span: Span) -> Terms {
        self.wording.terms(span)
    }

    fn is_full(&self) -> bool {
        self.meaning.paths.len() > limits::REFERENCES
    }

    fn context(&self) -> Context {
        let section = self.sections.last().map(|(_, context)| context);
        let lead_in = self.lead_ins.last().map(|(_, context)| context);
        lead_in.or(section).cloned().unwrap_or(Context::TOP)
    }

    fn heading(&mut self, heading: &Heading, is_first: bool) {
        self.lead_ins.clear();
        self.sections.retain(|(level, _)| *level < heading.level);
        let outer = self.context();
        // A stage may be called "Output", so a heading that spans the whole file is its title, and no part but Inputs.
        let is_title = is_first && heading.level == 1 && heading.section.end == self.text.len();
        let part = self.part_titled(heading.title, heading.section, &outer);
        let mut context = match part {
            Some((part, signal))
                if !is_title || (part.is_named && part.kind == PartKind::Inputs) =>
            {
                self.meaning.parts.push(part);
                self.under_title(&Context::of_part(part.kind, signal), heading.title)
            }
            _ if is_title => outer,
            _ => {
                if !outer.is_in_part {
                    self.meaning.unknown_sections.push(UnknownSection {
                        title: heading.title,
                        span: heading.section,
                    });
                }
                self.under_title(&outer, heading.title)
            }
        };
        let place = match context.place {
            Place::Outputs => Place::Outputs,
            _ => Place::Prose,
        };
        let (first_new, own) = (self.meaning.paths.len(), context.with(place, &[]));
        self.add(heading.title, heading.span, &own, Position::Leading);
        if self.meaning.paths.len() > first_new {
            context.lead_in = Some(heading.span);
        }
        self.sections.push((heading.level, context));
    }

    /// The part that a title opens, with the signal that says so.
    fn part_titled(&self, title: Span, span: Span, outer: &Context) -> Option<(Part, Signal)> {
        let part = |kind, is_named| Part {
            kind,
            title,
            span,
            is_named,
        };
        let head = label::head(self.wording, title);
        if let Some(kind) = label::part(&head) {
            let is_a_group = outer.place == Place::Inputs
                && kind != PartKind::Outputs
                && self.terms(title).ends_with(Term::Files);
            if is_a_group {
                return None;
            }
            return Some((part(kind, true), Signal::declared(Cue::Heading, title)));
        }
        if outer.is_in_part {
            return None;
        }
        if let Some(kind) = label::part_in_other_words(&head) {
            return Some((part(kind, false), Signal::declared(Cue::Heading, title)));
        }
        let mut learned = self.conventions.learned.iter();
        let learned = learned
            .find(|learned| learned.title.as_str() == Words::new(&self.text[title]).unnumbered())?;
        let signal = if learned.is_confirmed {
            Signal::declared(Cue::LearnedHeading, title)
        } else {
            Signal::guessed(Cue::LearnedHeading, title)
        };
        Some((part(learned.kind, false), signal))
    }

    /// The context under a heading or a lead-in, by what its words say.
    fn under_title(&self, outer: &Context, title: Span) -> Context {
        let mut signals = label::signals(self.wording, title);
        let terms = self.terms(title);
        if label::has_stop_sign(&self.text[title]) || terms.says_only(Term::SkipNoun) {
            signals.push(Signal::declared(Cue::Skip, title));
        }
        if outer.place != Place::Inputs {
            // Over steps, "Never" and "Avoid" head rules of conduct.
            signals.retain(|signal| signal.cue != Cue::Skip || terms.has(Term::Skip));
        }
        let mut context = outer.with(outer.place, &signals);
        if terms.opens_with(Term::Read) && !terms.has(Term::Skip) {
            context.signals.retain(|signal| signal.cue != Cue::Skip);
        }
        context
    }

    /// A part under a label runs on through the list or table that the label introduces.
    fn extend_labelled_part(&mut self, context: &Context, block: Span) {
        let section = self.sections.last();
        let is_under_a_heading = section.is_some_and(|(_, section)| section.is_in_part);
        if let Some(part) = self.meaning.parts.last_mut()
            && context.is_in_part
            && !is_under_a_heading
        {
            part.span.end = part.span.end.max(block.end);
        }
    }

    fn add_pathless_input(&mut self, words: Span, context: &Context) {
        let terms = self.terms(words);
        let is_forbidden = strongest(&context.signals, Cue::Skip).is_some()
            || [Term::Skip, Term::SkipVerb, Term::Negation]
                .into_iter()
                .any(|term| terms.leads_with(term));
        if !terms.is_empty() && !terms.says_only(Term::Nothing) && !is_forbidden {
            self.meaning.pathless_inputs.push(words);
        }
    }

    fn add_examples(&mut self, references: impl IntoIterator<Item = Reference>) {
        for reference in references {
            let reading = Reading::decide(&reference, Place::Code, Position::InRemark, Vec::new());
            self.meaning.paths.push((reference, reading));
        }
    }

    /// Reads the paths of a cell or a title. None of them stands better than `at_best`.
    fn add(&mut self, within: Span, entry: Span, context: &Context, at_best: Position) {
        self.add_entry(within, entry, context, |around| {
            (context.place, around.position.max(at_best))
        });
    }

    /// Reads the paths of a stretch. `settle` gives the place and position of each from where it stands there.
    fn add_entry(
        &mut self,
        within: Span,
        entry: Span,
        context: &Context,
        settle: impl Fn(&entry::WordsAroundPath) -> (Place, Position),
    ) {
        let expect = match context.place {
            Place::Routes => Expect::Route,
            Place::Inputs | Place::Loads | Place::FileList => Expect::Paths,
            _ => Expect::Anything,
        };
        let mut found = scan(self.text, within, expect);
        if found.is_empty() {
            return;
        }
        found.truncate(limits::REFERENCES + 1);
        for reference in &mut found {
            reference.entry = entry;
            reference.lead_in = context.lead_in;
            if reference.path.contains('{')
                && path::segments(&reference.path).any(pattern::has_too_many_choices)
            {
                self.meaning.cuts.push((reference.span, Limit::Choices));
            }
        }
        self.add_examples(found.extract_if(.., |reference| reference.is_quoted()));
        if found.is_empty() {
            return;
        }
        let all_around = entry::read(self.wording, within, &found);
        let text = self.text;
        let is_worded = |side: Span| text[side].contains(char::is_alphabetic);
        let has_words = found.len() > 1 || found[0].sides().into_iter().any(is_worded);
        for (mut reference, mut around) in found.into_iter().zip(all_around) {
            let (place, position) = settle(&around);
            // A label or a tag declares. What a sentence means is only ever guessed.
            if matches!(place, Place::Prose | Place::Step) && position != Position::Leading {
                for signal in around
                    .signals
                    .iter_mut()
                    .filter(|signal| signal.cue != Cue::StruckOut)
                {
                    signal.confidence = Confidence::Guessed;
                }
            }
            let mut signals = context.with(place, &around.signals).signals;
            for signal in &mut signals {
                // Where the heading's language is not known, the words beside a path might say "optional".
                if signal.cue == Cue::LearnedHeading && has_words {
                    signal.confidence = Confidence::Guessed;
                }
            }
            let mut reading = Reading::decide(&reference, place, position, signals);
            reading.has_remark = is_worded(around.after) || position != Position::Leading;
            reading.is_outright = self.is_outright(&reference, &reading, &around);
            if reference.citations.is_empty() && reading.is_followed() {
                self.cite_beside(&mut reference, &around);
            }
            self.meaning.paths.push((reference, reading));
        }
    }

    fn cite_beside(&mut self, reference: &mut Reference, around: &entry::WordsAroundPath) {
        // The remark may start inside the code span: `voice.md § Tone`.
        let is_inside = self.text[reference.span.end..reference.outer.end].contains('§');
        let start = if is_inside {
            reference.span.end
        } else {
            around.after.start
        };
        let remark = Span::new(start, around.after.end.max(start));
        let mut citations = self.pages_cited(reference, remark);
        if citations.is_empty() {
            citations = scope::after_path(self.wording, remark);
        }
        if citations.is_empty() {
            citations = scope::before_path(self.wording, around.before);
        }
        self.limit_citations(&mut citations);
        reference.citations = citations;
    }

    fn pages_cited(&self, reference: &Reference, words: Span) -> Vec<Citation> {
        // `brief.*` may be a file of any kind.
        if path::is_convertible(reference.name()) || reference.name().ends_with(".*") {
            super::signals::pages::cited(self.text, words)
        } else {
            Vec::new()
        }
    }

    fn limit_citations(&mut self, citations: &mut Vec<Citation>) {
        if let Some(first_unread) = citations.get(limits::CITATIONS) {
            self.meaning
                .cuts
                .push((first_unread.span, Limit::Citations));
            citations.truncate(limits::CITATIONS);
        }
    }
}
