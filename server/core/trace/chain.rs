//! Following a line of an output back through earlier outputs, within its own run.

use std::cell::OnceCell;
use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use super::claims::{Claim, claims};
use super::holdings::{Excerpt, Holdings};
use super::inputs::{Input, Inputs};
use super::sources::{Sources, section_at};
use super::words;
use crate::error::{Error, Result};
use crate::model::{Document, slice};
use crate::runs::writer_of;
use crate::text::Span;
use crate::workspace::{Layer, Memo, Stage, Workspace};
use crate::{path, refuse};

/// Only so much of one line is compared.
const LINE_WORDS: usize = 400;

/// A place that a line shares text with.
pub struct Step {
    pub path: PathBuf,
    pub document: Arc<Document>,
    pub shared: Span,
    pub section: Option<String>,
}

impl Step {
    /// Counted from 1.
    pub fn line(&self) -> usize {
        self.document.line_number(self.shared.start)
    }

    /// Where a person finds it, after the path as given: `notes.md:4 § Rates`, or `brief.pdf § Page 2`.
    pub fn place(&self, path: &str) -> String {
        let line = (!self.document.is_converted()).then(|| format!(":{}", self.line()));
        let section = self.section.as_ref().map(|section| format!(" § {section}"));
        format!(
            "{path}{}{}",
            line.unwrap_or_default(),
            section.unwrap_or_default()
        )
    }

    /// A stretch of a source, as a place to show.
    pub fn at(excerpt: &Excerpt) -> Self {
        let (document, text) = (&excerpt.document, &excerpt.document.text);
        let slices = slice::slices(text, Span::new(0, text.len()));
        Self {
            path: excerpt.path.clone(),
            document: document.clone(),
            shared: excerpt.span,
            section: section_at(document, &slices, excerpt.span.start),
        }
    }
}

/// Traces the lines of one output.
pub struct Tracer {
    /// With the output's run chosen, and in a crowd with the other runs hidden.
    pub workspace: Workspace,
    pub stage: Stage,
    pub output: Arc<Document>,
    /// By each stage's folder.
    inputs: Memo<Rc<Inputs>>,
    sources: Memo<Rc<Sources>>,
    holdings: OnceCell<Arc<Holdings>>,
    claims: OnceCell<Vec<Claim>>,
}

impl Tracer {
    pub fn new(workspace: &Workspace, file: &Path) -> Result<Self> {
        let name = workspace.show(file);
        let workspace = &workspace.with_runs_of(&[file.to_owned()], "").workspace;
        let Some(stage) = writer_of(workspace, file) else {
            refuse!("`{name}` is not an output of any stage; give a file that a stage has written")
        };
        if crate::context::is_binary(path::name(file)) {
            refuse!(
                "`{name}` is not text, so it has no lines to trace; trace the text that it was made from"
            );
        }
        let output = workspace
            .files
            .load(file)
            .map_err(|why| Error::new(format!("`{name}` {why}")))?;
        if let Some(reason) = workspace.runs().doubt(file) {
            refuse!("`{name}` cannot be traced, since {reason}");
        }
        let workspace = workspace.in_run(workspace.run_of(file))?;
        Ok(Self {
            workspace,
            stage,
            output,
            sources: Memo::default(),
            inputs: Memo::default(),
            holdings: OnceCell::new(),
            claims: OnceCell::new(),
        })
    }

    fn inputs_of(&self, stage: &Stage) -> Rc<Inputs> {
        let read = || Rc::new(Inputs::of(&self.workspace, stage));
        self.inputs.get(&stage.folder, read)
    }

    fn sources_of(&self, stage: &Stage) -> Rc<Sources> {
        let index = || Rc::new(Sources::of(&self.inputs_of(stage)));
        self.sources.get(&stage.folder, index)
    }

    fn writer_of(&self, input: &Input) -> Option<Stage> {
        (input.layer == Layer::Working).then(|| writer_of(&self.workspace, &input.path))?
    }

    /// From the nearest source back to the place where the text first appears. Empty if no source has it.
    pub fn trace(&self, line: Span) -> Vec<Step> {
        let mut wanted = words::words(&self.output.text, line);
        wanted.truncate(LINE_WORDS);
        let (mut steps, mut reader) = (Vec::<Step>::new(), Some(self.stage.clone()));
        while let Some(stage) = reader {
            let sources = self.sources_of(&stage);
            let is_new = |file: &Path| {
                file != self.output.path && steps.iter().all(|step| step.path != file)
            };
            let Some(found) = sources.most_like(&wanted, is_new) else {
                break;
            };
            let (text, shared) = (found.text, found.shared);
            (reader, wanted) = (self.writer_of(&text.input), found.words);
            steps.push(Step {
                path: text.input.path.clone(),
                document: text.input.document.clone(),
                shared,
                section: text.section_at(shared.start),
            });
        }
        steps
    }

    /// What the output's stage read, and each stage that those files came from.
    pub fn holdings(&self) -> &Arc<Holdings> {
        self.holdings.get_or_init(|| {
            let (mut stages, mut all, mut done) =
                (vec![self.stage.clone()], Vec::<Input>::new(), 0);
            while let Some(stage) = stages.get(done) {
                for input in &self.inputs_of(stage).read {
                    let is_it =
                        |known: &Input| known.path == input.path && known.spans == input.spans;
                    if input.document.path == self.output.path || all.iter().any(is_it) {
                        continue;
                    }
                    stages.extend(
                        self.writer_of(input)
                            .filter(|writer| !stages.contains(writer)),
                    );
                    all.push(input.clone());
                }
                done += 1;
            }
            // The run's own material is likelier to hold an operand than the references are.
            all.sort_by_key(|input| Reverse(input.layer));
            let is_waiting = stages.iter().any(|stage| self.inputs_of(stage).is_waiting);
            Arc::new(Holdings::of(all, &self.output.path, is_waiting))
        })
    }

    /// What the stage was told to read, and could not be searched.
    pub fn left_out(&self) -> Vec<String> {
        self.inputs_of(&self.stage).left_out.clone()
    }

    /// The first of those that is there. It may hold what seems to have no source.
    pub fn unread(&self) -> Option<String> {
        self.inputs_of(&self.stage).unread.clone()
    }

    /// The output's figures, dates and quotations, each with what it rests on.
    pub fn claims(&self) -> &[Claim] {
        self.claims
            .get_or_init(|| claims(&self.output, self.holdings()))
    }

    /// Those in some lines that no source holds, and that are not worked out.
    pub fn unsourced(&self, within: Span) -> Vec<Claim> {
        let is_wanted = |claim: &&Claim| claim.lack().is_some() && within.overlaps(claim.span);
        self.claims().iter().filter(is_wanted).cloned().collect()
    }
}
