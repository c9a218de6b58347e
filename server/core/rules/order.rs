//! Whether the numbers of some stages are an order that each run follows once.

use crate::model::{STAGE_WORDS, StageName, Words};
use crate::path;
use crate::reading::{Term, flow};
use crate::text::Span;
use crate::workspace::{Link, Source, Stage, Workspace};

/// A folder of one of these names says that what it holds is run in order.
const PIPELINES: [&str; 4] = ["stages", "pipeline", "steps", "phases"];

/// Whether a stage and its siblings are numbered only to sort them, as services or topics are: nothing calls them a
/// pipeline, and none of them takes anything from one before it.
pub(super) fn is_in_a_menu(workspace: &Workspace, stage: &Stage) -> bool {
    let group = Words::new(path::name(stage.group()));
    let is_called_a_stage = stage.numbered().is_some_and(|name| !name.prefix.is_empty());
    if is_called_a_stage || group.iter().any(|word| PIPELINES.contains(&word)) {
        return false;
    }
    let takes_a_handoff = |reader: &Stage, contract: &Source| {
        let is_from_earlier = |input: Link| {
            let writer = workspace.outputs.producer_of(&input.to.path);
            writer.is_some_and(|writer| writer.precedes(reader))
        };
        contract.inputs().any(is_from_earlier)
            || !flow::handoffs_in_words(&contract.meaning).is_empty()
    };
    !workspace.stage_sources().any(|(reader, contract)| {
        reader.group() == stage.group() && takes_a_handoff(reader, contract)
    })
}

/// Whether the workspace says that what `writer` makes goes round to `reader` again: beside the `input`, or in a
/// sentence about the stages in a map, a router or either contract.
pub(super) fn declares_a_cycle(
    workspace: &Workspace,
    reader: &Stage,
    writer: &Stage,
    input: Link,
) -> bool {
    let speaks_of_a_cycle = |source: &Source, span: Span| {
        let terms = source.terms(span);
        terms.has_apart_from(Term::Cycle, Term::OtherCycle) && !terms.has(Term::Negation)
    };
    let is_about_the_stages = |source: &Source, span: Span| {
        let (text, words) = (&source.text[span], Words::new(&source.text[span]));
        let is_in_words = |name: StageName| {
            words
                .iter()
                .any(|word| word == name.slug || word == name.label())
        };
        let names = |stage: &Stage| {
            text.contains(stage.name()) || stage.numbered().is_some_and(is_in_words)
        };
        (names(reader) && (names(writer) || source.stage.as_ref() == Some(writer)))
            || (source.kind.routes()
                && words.iter().any(|word| {
                    STAGE_WORDS.contains(&word) || PIPELINES.contains(&word) || word == "workspace"
                }))
    };
    let declares_it = |source: &Source| {
        let mut stretches = source.outline().stretches();
        stretches.any(|span| speaks_of_a_cycle(source, span) && is_about_the_stages(source, span))
    };
    let contracts = [reader, writer].map(|stage| workspace.contract_of(stage));
    let mut beside = input.reference.sides().into_iter();
    beside.any(|words| speaks_of_a_cycle(input.source, words))
        || workspace
            .routers()
            .chain(contracts.into_iter().flatten())
            .any(declares_it)
}
