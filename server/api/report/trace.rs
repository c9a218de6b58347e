//! Where the lines of an output come from, for people and as data.

use std::fmt::Write;
use std::path::Path;

use serde_json::{Value, json};

use super::{BOLD, DIM, paint};
use icm_core::error::Result;
use icm_core::text::{Span, line_spans};
use icm_core::trace::{CAVEAT, Claim, Step, Tracer};
use icm_core::{path, refuse, words};

/// One line of an output, or all of them, traced.
pub struct Traced<'a> {
    tracer: &'a Tracer,
    /// Each line that has a source, or the one that was asked for.
    lines: Vec<(Span, Vec<Step>)>,
    untraced: usize,
    unsourced: Vec<Claim>,
}

impl<'a> Traced<'a> {
    /// `line` counts from 1.
    pub fn new(tracer: &'a Tracer, line: Option<usize>) -> Result<Self> {
        let output = &tracer.output;
        let count = output.lines().count();
        let within = match line {
            None => Span::new(0, output.text.len()),
            Some(line) => match output
                .lines()
                .get(line.wrapping_sub(1))
                .filter(|_| line <= count)
            {
                Some(span) => span,
                None => refuse!(
                    "`{}` has {}; give a line from 1 to {count}",
                    path::name(&output.path),
                    words::count(count, "line")
                ),
            },
        };
        let spans = line_spans(&output.text).filter(|span| {
            within.covers(*span)
                && (line.is_some() || output.text[*span].contains(char::is_alphanumeric))
        });
        let mut lines: Vec<(Span, Vec<Step>)> =
            spans.map(|span| (span, tracer.trace(span))).collect();
        let all = lines.len();
        lines.retain(|(_, steps)| line.is_some() || !steps.is_empty());
        Ok(Self {
            tracer,
            untraced: all - lines.len(),
            lines,
            unsourced: tracer.unsourced(within),
        })
    }

    fn number_of(&self, span: Span) -> usize {
        self.tracer.output.lines().number_at(span.start) + 1
    }

    pub fn draw(&self, base: &Path) -> String {
        let Tracer {
            output,
            stage,
            workspace,
            ..
        } = self.tracer;
        let run = workspace
            .run
            .as_ref()
            .map(|run| format!(", run {run}"))
            .unwrap_or_default();
        let mut text = format!(
            "{} {}\n",
            paint(BOLD, path::relative(base, &output.path)),
            paint(DIM, format!("({}{run})", stage.name()))
        );
        for (line, steps) in &self.lines {
            let _ = writeln!(
                text,
                "\n{:>5}  {}",
                self.number_of(*line),
                words::excerpt(&output.text[*line])
            );
            text += &draw_steps(steps, base);
        }
        if self.untraced > 0 {
            let _ = writeln!(
                text,
                "\nThe wording of {} first appears here.",
                words::count(self.untraced, "other line")
            );
        }
        if !self.unsourced.is_empty() {
            let _ = writeln!(
                text,
                "\n{}",
                paint(
                    BOLD,
                    "In no source, so worked out, made up, or from elsewhere:"
                )
            );
        }
        for claim in &self.unsourced {
            let _ = writeln!(
                text,
                "{:>5}  {}",
                self.number_of(claim.span),
                words::excerpt(&output.text[claim.span])
            );
        }
        text += "\n";
        for left in self.tracer.left_out() {
            let _ = writeln!(text, "Not searched: {}", words::one_line(&left));
        }
        text + &paint(DIM, CAVEAT) + "\n"
    }

    pub fn json(&self, base: &Path) -> String {
        let Tracer {
            output,
            stage,
            workspace,
            ..
        } = self.tracer;
        let source = |step: &Step| {
            json!({
                "path": path::relative(base, &step.path),
                "line": step.line(),
                "section": step.section,
                "shared": &step.document.text[step.shared],
            })
        };
        let line = |(line, steps): &(Span, Vec<Step>)| json!({ "line": self.number_of(*line), "text": &output.text[*line], "sources": steps.iter().map(source).collect::<Vec<Value>>() });
        let claim = |claim: &Claim| json!({ "text": &output.text[claim.span], "line": self.number_of(claim.span), "kind": claim.kind });
        super::json(&json!({
            "version": super::VERSION,
            "path": path::relative(base, &output.path),
            "stage": path::relative(base, &stage.folder),
            "run": workspace.run,
            "lines": self.lines.iter().map(line).collect::<Vec<Value>>(),
            "unsourced": self.unsourced.iter().map(claim).collect::<Vec<Value>>(),
            "unsearched": self.tracer.left_out(),
            "note": CAVEAT,
        }))
    }
}

fn draw_steps(steps: &[Step], base: &Path) -> String {
    const INDENT: &str = "       ";
    if steps.is_empty() {
        return format!(
            "{INDENT}first appears here: nothing that the stage read shares its wording or figures\n"
        );
    }
    let mut text = String::new();
    for (at, step) in steps.iter().enumerate() {
        let how = if at + 1 == steps.len() {
            "first appears in"
        } else {
            "comes through"
        };
        let mut place = format!("{}:{}", path::relative(base, &step.path), step.line());
        if let Some(section) = &step.section {
            place += &format!(" § {section}");
        }
        let shared = words::excerpt(&step.document.text[step.shared]);
        let _ = writeln!(text, "{INDENT}{how} {}: \"{shared}\"", paint(BOLD, place));
    }
    text
}
