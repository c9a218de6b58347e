//! Reading one cell or bullet: which of its paths lead it, and what its words say of each.

use super::cues::{forbids, only_forbids};
use super::scan::Scanner;
use super::vocabulary::{self as words, Words};
use super::{Cues, Form, Reference, Site, scope};
use crate::text::Span;

/// The references in a cell, a bullet or a paragraph.
pub(super) fn read(scanner: &Scanner, within: Span, inherited: Cues) -> Vec<Reference> {
    let text = scanner.text;
    let (examples, mut found): (Vec<_>, Vec<_>) = scanner
        .scan(within)
        .into_iter()
        .partition(|one| one.site == Site::Example);
    // The words between the paths. Those in a path, as in `skip-list.md`, say nothing.
    let starts = [within.start]
        .into_iter()
        .chain(found.iter().map(|one| one.outer.end));
    let ends = found.iter().map(|one| one.outer.start).chain([within.end]);
    let gaps: Vec<&str> = starts
        .zip(ends)
        .map(|(start, end)| &text[start..end.max(start)])
        .collect();

    let label = gaps[0]
        .rsplit_once(':')
        .map(|(label, _)| last_sentence(label));
    let mut state = Sentence {
        forbidden_by_label: label.is_some_and(forbids),
        ..Sentence::default()
    };
    let mut shared = inherited.or(label
        .map(|label| Cues::of_label(&Words::new(label)))
        .unwrap_or_default());
    for (at, reference) in found.iter_mut().enumerate() {
        let (before, outer, after) = (gaps[at], reference.outer, gaps[at + 1]);
        state.pass(before, at == 0);
        let said =
            Words::new(&before[before.floor_char_boundary(before.len().saturating_sub(40))..]);
        let ends_in = |phrases: &[&str]| {
            phrases.iter().any(|phrase| {
                said.as_str()
                    .strip_suffix(phrase)
                    .is_some_and(|rest| rest.is_empty() || rest.ends_with(' '))
            })
        };
        let is_in_remark =
            at > 0 && (state.in_remark || state.depth > 0) && !said.has(&["read", "load"]);
        reference.leads = state.listing && state.depth == 0;
        reference.aside = is_in_remark || ends_in(&["e g", "such as", "for example", "like"]);
        if state.forbidden()
            || (at + 2 == gaps.len()
                && only_forbids(after.split([';', '.']).next().unwrap_or(after)))
        {
            reference.site = if reference.site == Site::Output {
                Site::Prose
            } else {
                Site::Skip
            };
        }
        if state.is_struck_out {
            reference.site = Site::Example;
        }
        reference.cues = shared;
        // Prose is long and rarely checked, so its words are weighed only where they could matter.
        if reference.site != Site::Prose
            || reference.form == Form::Link
            || reference.path.contains("utput")
        {
            // What opens a sentence holds for all its paths: "If present, read `a` and `b`".
            let lead_in = if at == 0 {
                before
            } else {
                before
                    .rsplit_once([';', '.'])
                    .map_or("", |(_, start)| start)
            };
            shared = shared.or(Cues::of_remark(lead_in));
            reference.cues = shared
                .or(Cues::of_remark(after))
                .or(closing_cues(&gaps[at + 1..]));
            // The path may stand inside the condition: "If `notes.md` exists".
            reference.cues.optional |= ends_in(&["if", "when", "if the", "if a"]);
        }
        if reference.citations.is_empty()
            && matches!(reference.site, Site::Input | Site::Load | Site::Route)
        {
            // The remark may start inside the code span: `voice.md § Tone`.
            let end = if after.is_empty() {
                outer.end
            } else {
                Span::of(after, text).end
            };
            let start = if text[reference.span.end..outer.end].contains('§') {
                reference.span.end
            } else {
                outer.end
            };
            reference.citations = scope::parse_remark(text, Span::new(start, end.max(start)));
            if reference.citations.is_empty()
                && ends_in(&["section of", "sections of", "section in", "section from"])
            {
                reference.citations = scope::parse_remark(
                    text,
                    Span::of(before.rsplit(':').next().unwrap_or(before), text),
                );
            }
        }
    }
    found.into_iter().chain(examples).collect()
}

/// What closes a list holds for all of it: "`a` and `b`, if present".
fn closing_cues(gaps: &[&str]) -> Cues {
    let closing = gaps
        .iter()
        .take(16)
        .find(|gap| gap.contains(';') || !Words::new(gap).only(words::JOINING));
    let said = closing
        .and_then(|gap| gap.split(['(', ';']).next())
        .unwrap_or_default();
    Cues::of_remark(said)
}

fn last_sentence(text: &str) -> &str {
    text.rsplit_once(". ").map_or(text, |(_, last)| last)
}

/// Where in its sentence the reader stands.
#[derive(Default)]
struct Sentence {
    /// How many parentheses are open.
    depth: usize,
    /// Whether there has been nothing but paths since the start or the label.
    listing: bool,
    /// Whether a dash or a colon after a path has opened a remark on it.
    in_remark: bool,
    /// Whether a `~~` is open.
    is_struck_out: bool,
    forbidden_by_label: bool,
    /// The depth at which a "not" or a "skip" stands, until its clause ends.
    forbidden_at: Option<usize>,
}

impl Sentence {
    fn forbidden(&self) -> bool {
        self.forbidden_by_label || self.forbidden_at.is_some()
    }

    /// Moves over the words before a path.
    fn pass(&mut self, gap: &str, is_first: bool) {
        self.listing |= is_first;
        self.is_struck_out ^= gap.matches("~~").count() % 2 == 1;
        let spaced = gap
            .replace(" - ", "—")
            .replace(" -- ", "—")
            .replace("<br", ";")
            .replace(". ", "\u{3}");
        for piece in spaced.split_inclusive(['(', ')', ';', ':', '—', '–', '\u{3}']) {
            let said = Words::new(piece);
            if forbids(piece) {
                self.forbidden_at = self.forbidden_at.or(Some(self.depth));
            }
            self.listing &= self.depth > 0 || said.only(words::JOINING);
            match piece.chars().next_back() {
                Some('(') => self.depth += 1,
                Some(')') => {
                    self.depth = self.depth.saturating_sub(1);
                    self.forbidden_at = self.forbidden_at.filter(|&depth| depth <= self.depth);
                }
                Some(':' | '—' | '–') if self.depth == 0 && is_first => self.listing = true,
                Some(':' | '—' | '–') if self.depth == 0 => {
                    (self.listing, self.in_remark) = (false, true)
                }
                Some(';') if self.depth == 0 => {
                    (self.listing, self.forbidden_at) = (!self.in_remark, None)
                }
                Some('\u{3}') => {
                    self.forbidden_at = None;
                    self.forbidden_by_label &= is_first;
                    self.in_remark |= !is_first;
                }
                _ => {}
            }
        }
    }
}
