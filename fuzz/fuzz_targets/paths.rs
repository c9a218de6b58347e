//! Patterns, stage names, path arithmetic and respelling. The input is two names or paths, a line each.

#![no_main]

use std::path::Path;

use icm_core::model::{StageName, pattern};
use icm_core::path;
use icm_core::reading::{self, Conventions};
use icm_core::text::Span;
use icm_lsp_fuzz::{assert_spans, document};

libfuzzer_sys::fuzz_target!(|input: &str| {
    let mut lines = input.lines();
    let (a, b) = (
        lines.next().unwrap_or_default(),
        lines.next().unwrap_or_default(),
    );
    patterns(a, b);
    stage_name(a);
    arithmetic(a, b);
    respell(a, b);
});

fn patterns(a: &str, b: &str) {
    pattern::is_pattern(a);
    pattern::is_all_pattern(a);
    pattern::matches(a, b);
    pattern::relate(Path::new(a), Path::new(b));
    assert_eq!(
        pattern::fits(a, b),
        pattern::fits(b, a),
        "fitting depends on the order"
    );
    assert_spans(
        a,
        pattern::blank(a).map(|blank| Span::new(blank.start, blank.end)),
    );
    assert!(pattern::slug(a, b).is_none_or(|slug| b.contains(slug)));
}

fn stage_name(name: &str) {
    if let Some(stage) = StageName::parse(name) {
        assert_eq!(stage.to_string(), name);
    }
    assert_spans(
        name,
        StageName::number_in_title(name).map(|number| Span::of(number, name)),
    );
}

fn arithmetic(a: &str, b: &str) {
    let root = Path::new("/project");
    let (base, target) = (path::join(root, a), path::join(root, b));
    assert_eq!(path::normalize(&root.join(format!("./{a}"))), base);
    assert_eq!(path::join(&base, &path::relative(&base, &target)), target);
    assert_eq!(path::rebase(&base, &base, &target), Some(target));
    assert!(path::extension(a).is_some() || !path::is_markdown(a));
    assert_eq!(path::same_name(a, b), path::same_name(b, a));
    assert!(path::same_ignoring_case(a, b) || !path::same_name(a, b));
}

fn respell(old: &str, new: &str) {
    let contract = document(&format!(
        "## Inputs\n\n- `{old}`\n- {old}\n- [a]({old})\n- [a](<{old}>)\n- [[{old}]]\n"
    ));
    for reference in reading::read(&contract, &Conventions::default()).references() {
        assert_spans(&contract.text, [reference.span, reference.outer]);
        reference.respell(&contract.text, &reference.in_style(new));
        reference.respell(&contract.text, &reference.path);
    }
}
