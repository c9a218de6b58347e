//! What the words around a figure say of it: what it is the figure of, and whether it is worked out from others.

use std::ops::BitOr;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::units::Unit;
use super::words;
use crate::model::is_written_without_spaces;
use crate::text::Span;

/// So many letters of a word stand for it, so that "plants" and "planting" are one.
const STEM: usize = 5;

/// What some words hint at, a bit for each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Hints(u8);

impl Hints {
    pub const MONEY: Self = Self(1);
    pub const TOTAL: Self = Self(2);
    pub const WORKED_OUT: Self = Self(4);
    pub const DEDUCTION: Self = Self(8);
    pub const RATE: Self = Self(16);
    pub const ROUGH: Self = Self(32);
    /// The word says nothing of which thing is meant.
    const GENERAL: Self = Self(64);

    pub fn has(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl BitOr for Hints {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

const LISTS: [(Hints, &str); 6] = [
    (
        Hints::MONEY,
        "cost price priced fee budget charge pay paid rent salary revenue deposit spend spent labour labor \
         preis kosten prix coût precio coste preço custo",
    ),
    (
        Hints::TOTAL,
        "total totalling totaling subtotal sum altogether together combined gesamt gesamtbetrag gesamtpreis summe \
         zwischensumme insgesamt totale totaal",
    ),
    (
        Hints::WORKED_OUT,
        "overall come bring make add plus minus less leave leaving left remain remaining remainder rest \
         balance difference more extra under over saving save deposit discount off tax vat gst mwst ust tva iva \
         including incl excluding net gross netto brutto average share change growth increase rise decrease up \
         down margin profit due pay payable owe instalment installment half each per annual yearly monthly \
         rabatt anzahlung",
    ),
    (
        Hints::DEDUCTION,
        "discount less minus credit rebate refund paid deposit voucher rabatt nachlass remise descuento desconto",
    ),
    (
        Hints::RATE,
        "per each apiece rate hourly unit pro je einzelpreis",
    ),
    (
        Hints::GENERAL,
        "cost price priced fee charge amount value figure number total sum come take need measure cover expect \
         estimate estimated rate unit each qty quantity item about around roughly approximately approx nearly \
         almost just now still new plus date time get give ask want off within across der die das und für mit von ist sind les des est une pour los \
         las del por para com uma",
    ),
];

static HINTS: LazyLock<FxHashMap<u64, Hints>> = LazyLock::new(|| {
    let listed = LISTS
        .iter()
        .flat_map(|(hint, list)| list.split_whitespace().map(|word| (*hint, word)));
    let mut all: FxHashMap<u64, Hints> = FxHashMap::default();
    for (hint, word) in listed.chain(
        Unit::words()
            .filter(|word| *word != "yard")
            .map(|word| (Hints::GENERAL, word)),
    ) {
        for form in [word.to_owned(), format!("{word}s")] {
            let known = all.entry(words::key_of(&form)).or_default();
            *known = *known | hint;
        }
    }
    all
});

/// The words that say which thing is meant, and what the others hint at.
#[derive(Clone, Debug, Default)]
pub struct Sense {
    pub stems: Vec<u64>,
    pub hints: Hints,
}

impl Sense {
    pub fn of(text: &str, within: Span) -> Self {
        let mut sense = Self::default();
        for (span, key) in words::keyed(text, within) {
            let word = &text[span];
            let hints = HINTS.get(&key).copied().unwrap_or_default();
            sense.hints = sense.hints | hints;
            let is_a_name =
                word.len() > 2 || word.ends_with(|c: char| c.is_ascii_digit() || c.is_uppercase());
            if (is_a_name || word.starts_with(is_written_without_spaces))
                && !word.starts_with(|c: char| c.is_ascii_digit())
                && !hints.has(Hints::GENERAL)
                && !words::is_empty(key)
            {
                let word = ["s", "ing", "ed", "e"].iter().fold(word, |word, ending| {
                    word.strip_suffix(ending)
                        .filter(|rest| rest.len() > 2)
                        .unwrap_or(word)
                });
                let end = word
                    .char_indices()
                    .nth(STEM)
                    .map_or(word.len(), |(at, _)| at);
                sense.add_stem(words::key_of(&word[..end]));
            }
        }
        if text[within].contains(['=', '×']) {
            sense.hints = sense.hints | Hints::WORKED_OUT;
        }
        if text[within].contains(" in all") {
            sense.hints = sense.hints | Hints::TOTAL;
        }
        sense
    }

    fn add_stem(&mut self, stem: u64) {
        const MOST: usize = 40;
        if self.stems.len() < MOST && !self.stems.contains(&stem) {
            self.stems.push(stem);
        }
    }

    pub fn add(&mut self, other: &Self) {
        self.hints = self.hints | other.hints;
        other.stems.iter().for_each(|stem| self.add_stem(*stem));
    }

    /// How many of its words another has too.
    pub fn shared_with(&self, other: &Self) -> usize {
        self.stems
            .iter()
            .filter(|stem| other.stems.contains(stem))
            .count()
    }
}

/// Where a passage's sentences are. A very long one is cut, since its ends have nothing to do with each other.
pub fn sentences(text: &str, within: Span) -> Vec<Span> {
    const LONGEST: usize = 500;
    let (mut sentences, mut start) = (Vec::new(), within.start);
    for (at, mark) in text[within].match_indices(['.', '!', '?', '。', ',']) {
        let end = within.start + at + mark.len();
        let after = text[end..within.end].trim_start_matches(['*', '"', '”']);
        let is_before_a_space = after.starts_with(char::is_whitespace);
        let opens_another = is_before_a_space
            && !after
                .trim_start()
                .starts_with(|c: char| c.is_lowercase() || c.is_numeric() || "$€£(".contains(c));
        if mark == "。"
            || (mark != "," && opens_another)
            || (end - start > LONGEST && is_before_a_space)
        {
            sentences.push(Span::new(start, end));
            start = end;
        }
    }
    sentences.push(Span::new(start, within.end));
    sentences
}

/// Where each clause of a sentence ends.
pub fn ends_of_clauses(text: &str, sentence: Span) -> impl Iterator<Item = usize> {
    const JOINTS: [&str; 9] = [
        ", ", "; ", ". ", ",\n", ".\n", " and ", " but ", " plus ", " und ",
    ];
    let bytes = &text.as_bytes()[..sentence.end];
    let is_a_joint = move |at: &usize| {
        matches!(bytes[*at], b',' | b';' | b'.' | b' ')
            && JOINTS
                .iter()
                .any(|joint| bytes[*at..].starts_with(joint.as_bytes()))
    };
    (sentence.start..sentence.end)
        .filter(is_a_joint)
        .chain([sentence.end])
}
