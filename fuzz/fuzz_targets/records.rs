//! Reading a record or an approval. One that is read must be the same once it is written and read again.

#![no_main]

use icm_core::runs::record::{Kind, Record};

libfuzzer_sys::fuzz_target!(|text: &str| {
    for kind in [Kind::Record, Kind::Approval] {
        let Ok(record) = Record::parse(text, kind) else {
            continue;
        };
        let again =
            Record::parse(&record.to_text(kind), kind).expect("what is written can be read");
        assert_eq!(again.output, record.output);
        let hashes =
            |record: Record| Vec::from_iter(record.reads.into_iter().map(|read| read.hash));
        assert_eq!(hashes(again), hashes(record));
    }
});
