//! How the paths of a file were read, as text and as data.

use std::fmt::Write;
use std::path::Path;

use serde_json::{Value, json};

use super::record::Record;
use super::{BOLD, DIM, paint};
use icm_core::model::PartKind;
use icm_core::rules::{self, Counting, Finding, Options};
use icm_core::text::{Span, Unit};
use icm_core::workspace::{FileKind, Link, Source, State, Verdict, Workspace, Zone, explain};
use icm_core::{path, words};

/// The paths of a file, or of one of its lines, with the findings on them.
pub struct Why<'a> {
    workspace: &'a Workspace,
    source: &'a Source,
    pub links: Vec<Link<'a>>,
    findings: Vec<Finding>,
    /// The folder that paths are shown from.
    base: &'a Path,
}

impl<'a> Why<'a> {
    pub fn new(workspace: &'a Workspace, source: &'a Source, within: Span, base: &'a Path) -> Self {
        let options = Options {
            hints: true,
            counting: Counting::Never,
            ..Options::default()
        };
        let mut findings = rules::check(workspace, &options).findings;
        findings.retain(|finding| finding.document.path == source.path);
        let links = source
            .links()
            .filter(|link| within.touches(link.reference.span.start))
            .collect();
        Self {
            workspace,
            source,
            links,
            findings,
            base,
        }
    }

    /// The findings on a path, or on a section that it cites.
    fn findings_on(&self, link: Link) -> impl Iterator<Item = &Finding> {
        let cited = link
            .reference
            .citations
            .iter()
            .map(|citation| citation.span);
        let spans: Vec<Span> = cited.chain([link.reference.span]).collect();
        self.findings
            .iter()
            .filter(move |finding| spans.contains(&finding.span))
    }

    /// The verdict, unless a comment, a setting or another rule has had the last word.
    fn outcome(&self, link: Link) -> (&'static str, String) {
        let mut findings = self.findings_on(link);
        let own = findings.find(|finding| ["broken-path", "path-case"].contains(&finding.rule));
        match (link.verdict, own) {
            (Verdict::Sound, _) => match self.findings_on(link).max_by_key(|finding| finding.level)
            {
                Some(other) => (
                    other.level.name(),
                    format!("the path can be followed, but `{}` objects", other.rule),
                ),
                None => ("sound", "the path is fine".to_owned()),
            },
            (Verdict::Silent(_), _) => ("silent", explain::verdict(link)),
            (_, Some(finding)) => (finding.level.name(), explain::verdict(link)),
            (_, None) => {
                let why = "an `icm-ignore` comment, a setting or a finding of another rule stands in its place";
                (
                    "silent",
                    format!(
                        "not reported, since {why}; it would be {}",
                        explain::verdict(link)
                    ),
                )
            }
        }
    }

    /// What the file as a whole was taken for.
    pub fn summary(&self) -> String {
        let Source {
            kind,
            zone,
            meaning,
            ..
        } = self.source;
        let mut text = format!(
            "{} is read as a {}",
            paint(BOLD, path::relative(self.base, &self.source.path)),
            kind.name()
        );
        text += match zone {
            Zone::Live => ".\n",
            Zone::Template => " in a template.\n",
            Zone::Archive => " in an archive.\n",
            Zone::Submodule => " in a submodule.\n",
        };
        for part in &meaning.parts {
            let line = self.source.position(part.title.start, Unit::Char).line + 1;
            let title = words::excerpt(&self.source.text[part.title]);
            let _ = writeln!(text, "  {}: \"{title}\", line {line}", part.kind.name());
        }
        if let Some(stage) = &self.source.stage
            && self.source.hands_over
            && let Some(contract) = self.workspace.contracts.of(stage)
        {
            let _ = writeln!(
                text,
                "  It hands over to `{}`.",
                words::one_line(path::name(&contract.file))
            );
        } else if *kind == FileKind::Contract && meaning.part(PartKind::Inputs).is_none() {
            text += "  No Inputs could be read. If it has some, name their heading under `[words]` in `icm.toml`.\n";
        }
        text
    }

    pub fn text(&self) -> String {
        let mut text = String::new();
        for &link in &self.links {
            let at = self.source.position(link.reference.span.start, Unit::Char);
            let place = format!(
                "{}:{}:{}",
                path::relative(self.base, &self.source.path),
                at.line + 1,
                at.column + 1
            );
            let _ = writeln!(
                text,
                "\n{}  {}",
                paint(BOLD, &self.source.text[link.reference.span]),
                paint(DIM, place)
            );
            let mut rows = vec![
                ("read as", explain::role(link)),
                ("because", explain::evidence(link).join("; ")),
                ("leads to", explain::target(self.workspace, link)),
                ("followed", explain::base(self.workspace, link)),
                ("outcome", self.outcome(link).1),
            ];
            for finding in self.findings_on(link) {
                rows.push((
                    finding.level.name(),
                    format!("[{}] {}", finding.rule, finding.message),
                ));
            }
            for (label, words) in rows {
                let _ = writeln!(
                    text,
                    "  {} {}",
                    paint(DIM, format!("{label:9}")),
                    words::one_line(&words)
                );
            }
        }
        text
    }

    pub fn json(&self) -> String {
        let Source {
            kind,
            zone,
            meaning,
            ..
        } = self.source;
        let part = |part: &icm_core::model::Part| {
            json!({
                "kind": part.kind.name().to_lowercase(),
                "text": &self.source.text[part.title],
                "line": self.source.position(part.title.start, Unit::Char).line + 1,
            })
        };
        super::json(&json!({
            "version": super::VERSION,
            "path": path::relative(self.base, &self.source.path),
            "kind": kind.name(),
            "zone": zone,
            "parts": meaning.parts.iter().map(part).collect::<Vec<_>>(),
            "paths": self.links.iter().map(|&link| self.link_json(link)).collect::<Vec<_>>(),
        }))
    }

    fn link_json(&self, link: Link) -> Value {
        let Link {
            reference,
            reading,
            to,
            ..
        } = link;
        let at = self.source.position(reference.span.start, Unit::Char);
        let evidence = explain::deciding_signals(link).map(|signal| {
            json!({ "cue": signal.cue, "text": &self.source.text[signal.span], "confidence": signal.confidence })
        });
        let findings = self
            .findings_on(link)
            .map(|finding| Record::new(finding, self.base));
        let (outcome, reason) = self.outcome(link);
        json!({
            "text": &self.source.text[reference.span],
            "line": at.line + 1,
            "column": at.column + 1,
            "place": reading.place,
            "role": reading.role,
            "need": reading.need,
            "confidence": reading.confidence,
            "evidence": evidence.collect::<Vec<_>>(),
            "state": state_name(&to.state),
            "target": path::relative(self.base, &to.path),
            "base": if to.by_name { None } else { Some(path::relative(self.base, &to.base)) },
            "outcome": outcome,
            "reason": reason,
            "findings": findings.collect::<Vec<_>>(),
        })
    }
}

fn state_name(state: &State) -> &'static str {
    match state {
        State::File => "file",
        State::Folder => "folder",
        State::Pattern => "pattern",
        State::Unwritten => "unwritten",
        State::WrongCase(_) => "wrong-case",
        State::WrongDepth(_) => "wrong-depth",
        State::Outside => "outside",
        State::Missing => "missing",
    }
}
