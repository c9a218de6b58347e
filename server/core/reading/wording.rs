//! A text with the words that hold for it, so that any stretch of it can be asked what it says.

use super::evidence::{Cue, Signal};
use super::vocabulary::{Terms, Vocabulary};
use crate::model::clause::{Clause, Stop, clauses};
use crate::text::Span;

/// A text and its vocabulary.
#[derive(Clone, Copy, derive_more::Deref)]
pub struct Wording<'a> {
    pub text: &'a str,
    #[deref]
    pub vocabulary: &'a Vocabulary,
}

impl Wording<'_> {
    /// The known phrases in a stretch of the text.
    pub fn terms(self, span: Span) -> Terms {
        self.look_up(&self.text[span])
    }

    /// The clauses of a stretch. Each is looked up only once it is asked for.
    pub(super) fn clauses(self, within: Span) -> impl DoubleEndedIterator<Item = KnownClause> {
        let look_up = move |Clause { span, stop }| KnownClause {
            span,
            stop,
            terms: self.terms(span),
        };
        clauses(self.text, within).into_iter().map(look_up)
    }
}

/// A clause with its words looked up.
pub(super) struct KnownClause {
    pub span: Span,
    pub stop: Stop,
    pub terms: Terms,
}

impl KnownClause {
    pub fn declares(&self, cue: Cue) -> Signal {
        Signal::declared(cue, self.span)
    }

    pub fn suggests(&self, cue: Cue) -> Signal {
        Signal::guessed(cue, self.span)
    }
}
