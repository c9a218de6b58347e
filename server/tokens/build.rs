//! Writes tiktoken-rs's vocabularies in the form that `table.rs` reads.

#![expect(clippy::disallowed_methods)]

mod slots;

use std::error::Error;
use std::path::Path;
use std::{env, fs};

use tiktoken_rs::CoreBPE;

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=slots.rs");
    write_table("cl100k_base", &tiktoken_rs::cl100k_base()?)?;
    write_table("o200k_base", &tiktoken_rs::o200k_base()?)
}

fn write_table(name: &str, encoder: &CoreBPE) -> Result<(), Box<dyn Error>> {
    // The special tokens come after a gap in the ranks, and so are left out: we count them as ordinary text.
    let tokens: Vec<Vec<u8>> = (0..)
        .map_while(|rank| encoder.decode_bytes(&[rank]).ok())
        .collect();

    let mut starts = vec![0];
    let mut end = 0;
    let mut ranks = vec![slots::EMPTY; (2 * tokens.len()).next_power_of_two()];
    for (rank, token) in (0..).zip(&tokens) {
        end += u32::try_from(token.len())?;
        starts.push(end);
        let free = slots::slots_for(token, ranks.len()).find(|&slot| ranks[slot] == slots::EMPTY);
        ranks[free.ok_or("the table is full")?] = rank;
    }

    let file = Path::new(&env::var("OUT_DIR")?).join(name);
    fs::write(file.with_extension("bytes"), tokens.concat())?;
    fs::write(file.with_extension("starts"), little_endian(&starts))?;
    fs::write(file.with_extension("ranks"), little_endian(&ranks))?;
    Ok(())
}

fn little_endian(numbers: &[u32]) -> Vec<u8> {
    numbers.iter().flat_map(|n| n.to_le_bytes()).collect()
}
