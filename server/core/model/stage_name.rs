//! The name of a numbered folder: `01-draft`, `01_draft`, `stage-01-draft`, `05b-check`.

use super::Words;

/// What may stand before a stage's number in a title.
pub const STAGE_WORDS: [&str; 10] = [
    "stage", "stages", "step", "phase", "etapa", "estágio", "estagio", "fase", "étape", "stufe",
];

/// Each "stage 2" among some words: where it starts, and its number. A step is no stage.
pub fn stage_numbers(words: &Words) -> impl Iterator<Item = (usize, u32)> {
    let pairs = words.iter().zip(words.iter().skip(1)).enumerate();
    pairs
        .filter(|(_, (word, _))| *word != "step" && STAGE_WORDS.contains(word))
        .filter_map(|(at, (_, number))| Some((at, number.parse().ok()?)))
}

/// What may stand before the number in a folder's name.
const PREFIXES: [&str; 3] = ["stage", "step", "phase"];
/// A longer number is a year or a date.
const MOST_DIGITS: usize = 3;

/// A numbered folder's name in its pieces, so that a new number keeps the rest as it was written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, derive_more::Display)]
#[display("{prefix}{}{separator}{slug}", self.label())]
pub struct StageName<'a> {
    /// `stage-`, or nothing.
    pub prefix: &'a str,
    pub number: u32,
    /// How many digits the number is written with.
    pub width: usize,
    /// The letter of a side step, or nothing.
    pub letter: &'a str,
    pub separator: &'a str,
    pub slug: &'a str,
}

impl<'a> StageName<'a> {
    /// The number that means "last", whatever comes before it.
    pub const LAST: u32 = 99;

    pub fn parse(name: &'a str) -> Option<Self> {
        let (prefix, rest) = name.split_at(name.find(|c: char| c.is_ascii_digit())?);
        let word = prefix.trim_end_matches(['-', '_', ' ']);
        let is_known = PREFIXES
            .iter()
            .any(|known| word.eq_ignore_ascii_case(known));
        if !prefix.is_empty() && !is_known {
            return None;
        }
        let width = rest.bytes().take_while(u8::is_ascii_digit).count();
        let (digits, rest) = rest.split_at(width);
        let has_letter = rest.starts_with(|c: char| c.is_ascii_lowercase());
        let (letter, rest) = rest.split_at(usize::from(has_letter));
        let slug = rest.trim_start_matches(['-', '_', ' ', '.']);
        let separator = &rest[..rest.len() - slug.len()];
        let is_named = !separator.is_empty() && slug.contains(char::is_alphabetic);
        let is_file = crate::path::extension(name).is_some() && separator != ".";
        let is_only_numbered = rest.is_empty() && !prefix.is_empty();
        if width > MOST_DIGITS || is_file || !(is_named || is_only_numbered) {
            return None;
        }
        Some(Self {
            prefix,
            number: digits.parse().ok()?,
            width,
            letter,
            separator,
            slug,
        })
    }

    /// Whether the rest of the name is a word, as it is not in `01-B`, `10-22s` or `02-baked.tag_list`.
    pub fn is_worded(self) -> bool {
        let letters = || self.slug.chars().filter(|c| c.is_alphabetic());
        let is_a_code = letters().count() <= 2 && letters().all(char::is_uppercase);
        let is_a_range =
            self.slug.starts_with(|c: char| c.is_ascii_digit()) && !self.slug.contains(['-', '_']);
        !is_a_code && !is_a_range && !self.slug.contains('.')
    }

    /// What orders it among its siblings.
    pub fn order(self) -> (u32, &'a str) {
        (self.number, self.letter)
    }

    pub fn is_side_step(self) -> bool {
        !self.letter.is_empty()
    }

    /// The whole name with another slug. A number that stood alone gets a hyphen.
    pub fn with_slug(self, slug: &str) -> String {
        let separator = match self.separator {
            "" => "-",
            own => own,
        };
        format!("{}{}{separator}{slug}", self.prefix, self.label())
    }

    /// The number as written, with its letter: `05b`.
    pub fn label(self) -> String {
        format!("{:0width$}{}", self.number, self.letter, width = self.width)
    }

    /// The same with at least so many digits.
    pub fn label_of_width(self, width: usize) -> String {
        Self { width, ..self }.label()
    }

    /// The stage number in a title such as `Stage 02: Draft` or `02 - Draft`, as a slice of it.
    pub fn number_in_title(title: &str) -> Option<&str> {
        let (before, rest) = title.split_at(title.find(|c: char| c.is_ascii_digit())?);
        let width = rest.bytes().take_while(u8::is_ascii_digit).count();
        let after = &rest[width..];
        let word = before
            .trim_matches(|c: char| !c.is_alphabetic())
            .to_lowercase();
        let is_number = match word.as_str() {
            "" => {
                rest.starts_with('0')
                    || after
                        .trim_start()
                        .starts_with(['.', ':', '—', '–', '-', '_'])
            }
            word => STAGE_WORDS.contains(&word),
        };
        (is_number && width <= MOST_DIGITS).then(|| &rest[..width])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_and_writes_every_form() {
        for name in [
            "01-draft",
            "01_draft",
            "stage-01-draft",
            "05b-check",
            "1. Draft",
            "stage-3",
        ] {
            assert_eq!(StageName::parse(name).unwrap().to_string(), name);
        }
    }

    #[test]
    fn dates_files_and_versions_are_no_stages() {
        for name in [
            "2026-01-02-notes",
            "01-notes.md",
            "v1-draft",
            "02-05",
            "3d",
            "12",
        ] {
            assert_eq!(StageName::parse(name), None, "{name}");
        }
    }
}
