//! Reading what is stored of runs. A record that is read must be the same once it is written and read again.

#![no_main]

use icm_core::runs::Hash;
use icm_core::runs::ledger::Ledger;
use icm_core::runs::record::{self, Record};
use icm_core::runs::version1::{Kind, Stored};

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(read) = Record::parse(text) {
        assert_eq!(Record::parse(&read.to_text()).as_ref(), Ok(&read));
        let undone = record::taken_back("", text, text).expect("all three are records");
        assert!(Record::parse(&undone).is_ok_and(|undone| undone.entries.is_empty()));
    }
    for kind in [Kind::Record, Kind::Approval] {
        _ = Stored::parse(text, kind);
    }
    // No lines may lead a hash round in a circle.
    let ledger = Ledger::parse(text);
    for hash in text.split_whitespace().filter_map(Hash::parse) {
        assert_eq!(ledger.oldest(ledger.oldest(hash)), ledger.oldest(hash));
    }
});
