//! Counts tokens as tiktoken does.
//!
//! tiktoken-rs builds its tables each time a program starts, in a tenth of a second and 27 MB. So we let it do that
//! once, in `build.rs`, and keep them in a form that needs no loading. A property test holds the two together.

mod slots;
mod table;

use std::sync::OnceLock;

use regex_automata::meta::Regex;
use regex_automata::{Anchored, Input};

use table::Table;

pub struct Encoding {
    table: Table,
    /// tiktoken's pattern for a word, but for its last cases, which are about spaces.
    pattern: &'static str,
    splitter: OnceLock<Regex>,
}

macro_rules! table {
    ($name:literal) => {
        Table {
            bytes: include_bytes!(concat!(env!("OUT_DIR"), "/", $name, ".bytes")),
            starts: include_bytes!(concat!(env!("OUT_DIR"), "/", $name, ".starts"))
                .as_chunks()
                .0,
            ranks: include_bytes!(concat!(env!("OUT_DIR"), "/", $name, ".ranks"))
                .as_chunks()
                .0,
        }
    };
}

pub static CL100K_BASE: Encoding = Encoding {
    table: table!("cl100k_base"),
    pattern: r"'(?i:[sdmt]|ll|ve|re)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s+\z|\s*[\r\n]",
    splitter: OnceLock::new(),
};

pub static O200K_BASE: Encoding = Encoding {
    table: table!("o200k_base"),
    pattern: concat!(
        r"[^\r\n\p{L}\p{N}]?[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]*[\p{Ll}\p{Lm}\p{Lo}\p{M}]+(?i:'s|'t|'re|'ve|'m|'ll|'d)?",
        r"|[^\r\n\p{L}\p{N}]?[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]+[\p{Ll}\p{Lm}\p{Lo}\p{M}]*(?i:'s|'t|'re|'ve|'m|'ll|'d)?",
        r"|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n/]*|\s*[\r\n]+|\s+\z",
    ),
    splitter: OnceLock::new(),
};

/// The second pattern of a splitter. Of several spaces, the last belongs to the word that follows.
const SEVERAL_SPACES: usize = 1;

impl Encoding {
    pub fn count(&self, text: &str) -> usize {
        let splitter = self.splitter.get_or_init(|| {
            Regex::new_many(&[self.pattern, r"\s\s+", r"\s"]).expect("the patterns are fixed")
        });
        let (mut tokens, mut rest) = (0, text);
        while let Some(found) = splitter.search_half(&Input::new(rest).anchored(Anchored::Yes)) {
            let mut end = found.offset();
            if found.pattern().as_usize() == SEVERAL_SPACES {
                end = rest.floor_char_boundary(end - 1);
            }
            tokens += self.table.count(&rest.as_bytes()[..end]);
            rest = &rest[end..];
        }
        tokens
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed, TestRunner};

    use super::*;

    #[test]
    fn every_count_is_tiktokens() {
        let piece = prop_oneof![
            "[a-z]{1,12}",
            "[A-Z][a-zA-Z]{0,8}",
            "[ \t\r\n\u{a0}\u{3000}]{1,5}",
            "[0-9٣½]{1,7}",
            "[-|#*`/.,=]{1,20}",
            "'(s|T|ll|VE|re|x)",
            "[àéüßǅʰ\u{301}а-яぁ-ん中文한😀]{1,8}",
            "(the|ing|tion|aaaaaaaaa|<\\|endoftext\\|>)",
            any::<char>().prop_map(String::from),
        ];
        let texts = prop::collection::vec(piece, 0..40).prop_map(|pieces| pieces.concat());
        for (ours, theirs) in [
            (&CL100K_BASE, tiktoken_rs::cl100k_base().unwrap()),
            (&O200K_BASE, tiktoken_rs::o200k_base().unwrap()),
        ] {
            let mut runner = TestRunner::new(Config {
                cases: 1000,
                rng_seed: RngSeed::Fixed(1),
                failure_persistence: None,
                ..Config::default()
            });
            let outcome = runner.run(&texts, |text| {
                prop_assert_eq!(ours.count(&text), theirs.count_ordinary(&text));
                Ok(())
            });
            outcome.unwrap();

            let last_rank = ours.table.starts.len() as u32 - 2;
            let last = theirs.decode_bytes(&[last_rank]).unwrap();
            assert_eq!(ours.table.count(&last), 1);
        }
    }

    /// tiktoken-rs gives up on this.
    #[test]
    fn a_very_long_run_of_spaces_is_counted() {
        assert_eq!(CL100K_BASE.count(&" ".repeat(128 * 2000)), 2000);
    }
}
