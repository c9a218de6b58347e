//! The text of an open file, edited by position.

use ropey::Rope;

use super::{Position, Unit};

/// The text of an open file. It is a rope, so that a keystroke does not copy all of it.
#[derive(Debug)]
pub struct EditableText(Rope);

impl EditableText {
    pub fn new(text: &str) -> Self {
        Self(Rope::from_str(text))
    }

    /// Replaces a range, or everything. A range that is reversed or out of bounds is made to fit.
    pub fn replace(&mut self, range: Option<(Position, Position)>, text: &str, unit: Unit) {
        let Some((from, to)) = range else {
            *self = Self::new(text);
            return;
        };
        let (from, to) = (self.char_at(from, unit), self.char_at(to, unit));
        let start = from.min(to);
        self.0.remove(start..from.max(to));
        self.0.insert(start, text);
    }

    pub fn contents(&self) -> String {
        String::from(&self.0)
    }

    fn char_at(&self, position: Position, unit: Unit) -> usize {
        match self.0.get_line(position.line) {
            Some(line) => {
                self.0.line_to_char(position.line)
                    + unit.before(position.column, line.chars()).count()
            }
            None => self.0.len_chars(),
        }
    }
}
