//! How was each path of a file read, and why was it reported, or not?

use std::fmt::Write;
use std::path::Path;
use std::rc::Rc;

use schemars::JsonSchema;
use serde::Serialize;

use super::{Question, VERSION, line_or_all};
use crate::locate::no_workspace;
use crate::report::record::Record;
use crate::report::{BOLD, DIM, paint};
use crate::{Snapshot, Target};
use icm_core::error::{Error, Result};
use icm_core::model::{Part, PartKind};
use icm_core::reading::gate::{Gate, gate};
use icm_core::reading::{Confidence, Cue, Need, Place, Role};
use icm_core::rules::{self, Finding, Options};
use icm_core::text::{Span, Unit};
use icm_core::workspace::{FileKind, Link, Source, State, Verdict, Workspace, Zone, explain};
use icm_core::{path, refuse, words};

pub struct Why {
    pub file: Target,
    /// Counted from 0.
    pub line: Option<usize>,
}

#[derive(Serialize, JsonSchema)]
pub struct WhyReport {
    version: u32,
    path: String,
    /// What the file was taken for
    kind: &'static str,
    /// `live`, `template`, `archive` or `submodule`
    #[schemars(with = "String")]
    zone: Zone,
    /// The headings that were read as Inputs, Outputs and the like
    parts: Vec<PartHeading>,
    /// The words by which a contract asks for a person's review. Null if it has none
    gate: Option<GateReading>,
    paths: Vec<PathReading>,
}

#[derive(Serialize, JsonSchema)]
struct GateReading {
    text: String,
    line: usize,
    /// Why these words are a gate
    reason: &'static str,
}

#[derive(Serialize, JsonSchema)]
struct PartHeading {
    kind: String,
    text: String,
    line: usize,
}

#[derive(Serialize, JsonSchema)]
struct PathReading {
    text: String,
    line: usize,
    column: usize,
    /// `inputs`, `outputs`, `routes`, `loads`, `file-list`, `step`, `prose` or `code`
    #[schemars(with = "String")]
    place: Place,
    /// `input`, `route`, `output`, `excluded`, `mention` or `example`
    #[schemars(with = "String")]
    role: Role,
    /// `always`, `on-demand`, `optional`, `one-of`, `supplied-later`, `external` or `on-revision`
    #[schemars(with = "String")]
    need: Need,
    /// `declared` or `guessed`, of the role
    #[schemars(with = "String")]
    confidence: Confidence,
    /// The words that decided
    evidence: Vec<Evidence>,
    /// `file`, `folder`, `pattern`, `unwritten`, `wrong-case`, `wrong-depth`, `outside` or `missing`
    state: &'static str,
    target: String,
    /// The folder that it was followed from. Null if it was found by its name
    base: Option<String>,
    /// `sound`, `silent`, or the severity of its finding
    outcome: &'static str,
    reason: String,
    /// Those of `check --hints` on the path or its sections
    findings: Vec<Record>,
}

#[derive(Serialize, JsonSchema)]
struct Evidence {
    #[schemars(with = "String")]
    cue: Cue,
    text: String,
    #[schemars(with = "String")]
    confidence: Confidence,
}

impl Question for Why {
    type Answer = WhyReport;

    fn answer(&self, snapshot: &Snapshot) -> Result<WhyReport> {
        Ok(Explanation::new(snapshot, self)?.report())
    }

    fn text(&self, snapshot: &Snapshot) -> Result<String> {
        let explanation = Explanation::new(snapshot, self)?;
        let paths = explanation.text();
        Ok(match self.line {
            Some(_) => (explanation.gate_text() + &paths).trim_start().to_owned(),
            None if paths.is_empty() => explanation.summary() + "\nIt names no path.\n",
            None => explanation.summary() + &paths,
        })
    }
}

/// A markdown file under the name that it was given by: a link is read from its own folder, as the agent reads it.
fn open(snapshot: &Snapshot, typed: &Path) -> Result<(Workspace, Rc<Source>)> {
    snapshot.existing(typed)?;
    let (mut file, shown) = (snapshot.absolute(typed), typed.display());
    // Windows and macOS open `context.md` for `CONTEXT.md`, and only the second is a contract.
    let listing = snapshot.index.listing(path::parent(&file));
    let name = path::name(&file);
    if let Some(entry) = listing
        .get(name)
        .or_else(|| listing.ignoring_case(name).next())
    {
        file = file.with_file_name(&*entry.name);
    }
    if snapshot.disk().is_folder(&file) || !path::is_markdown(path::name(&file)) {
        refuse!(
            "`{shown}` is not a markdown file; name a map, a router or a contract, such as `CONTEXT.md`"
        );
    }
    let workspace = snapshot.around(&file)?.ok_or_else(|| no_workspace(typed))?;
    let unreadable = |why| Error::new(format!("`{shown}` {why}"));
    workspace.files.load(&file).map_err(unreadable)?;
    match workspace.source(&file) {
        Some(source) => Ok((workspace, source)),
        None => refuse!("`{shown}` changed while it was read; try again"),
    }
}

fn no_path_on_line(source: &Source, typed: &Path, number: usize, line: Span) -> Error {
    let mut in_words = source.meaning.pathless_inputs.iter();
    let what = if in_words.any(|words| words.overlaps(line)) {
        "describes an input without a path, so that is not checked or counted"
    } else {
        "has no path"
    };
    let lines = source
        .links()
        .map(|link| source.line_number(link.reference.span.start));
    let advice = match lines.min_by_key(|other| other.abs_diff(number)) {
        Some(nearest) => {
            format!("the nearest path is on line {nearest}, or leave the line out to see them all")
        }
        None => "the file names no path at all".to_owned(),
    };
    Error::new(format!(
        "line {number} of `{}` {what}; {advice}",
        typed.display()
    ))
}

/// The paths of a file, or of one of its lines, with the findings on them.
struct Explanation<'a> {
    workspace: Workspace,
    source: Rc<Source>,
    within: Span,
    findings: Vec<Finding>,
    /// The folder that paths are shown from.
    base: &'a Path,
}

impl<'a> Explanation<'a> {
    fn new(snapshot: &'a Snapshot, why: &Why) -> Result<Self> {
        let (workspace, source) = open(snapshot, &why.file)?;
        let options = Options {
            hints: true,
            ..Options::default()
        };
        let mut findings = rules::check(&workspace, &options).findings;
        findings.retain(|finding| finding.document.path == source.path);
        let within = line_or_all(&source, why.line)?;
        let made = Self {
            workspace,
            source,
            within,
            findings,
            base: &snapshot.folder,
        };
        match why
            .line
            .filter(|_| made.links().next().is_none() && made.gate().is_none())
        {
            Some(line) => Err(no_path_on_line(&made.source, &why.file, line + 1, within)),
            None => Ok(made),
        }
    }

    fn links(&self) -> impl Iterator<Item = Link<'_>> {
        self.source
            .links()
            .filter(|link| self.within.touches(link.reference.span.start))
    }

    /// The gate of a contract, if it is in the lines that were asked about.
    fn gate(&self) -> Option<GateReading> {
        let source = &self.source;
        let stage = source
            .stage
            .as_ref()
            .filter(|_| source.kind == FileKind::Contract)?;
        let number = stage.numbered().map(|name| name.number);
        let Gate { span, form } = gate(&source.meaning, number)?;
        span.overlaps(self.within).then(|| GateReading {
            text: source.text[span].to_owned(),
            line: source.line_number(span.start),
            reason: form.explanation(),
        })
    }

    fn gate_text(&self) -> String {
        self.gate()
            .map_or_else(String::new, |GateReading { text, line, reason }| {
                format!(
                    "  Gate: \"{}\", line {line}, because {reason}\n",
                    words::excerpt(&text)
                )
            })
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
                    format!(
                        "the file exists, but the rule `{}` reports this line",
                        other.rule
                    ),
                ),
                None => ("sound", "the path is fine".to_owned()),
            },
            (Verdict::Silent(_), _) => ("silent", explain::verdict(link)),
            (_, Some(finding)) => (finding.level.name(), explain::verdict(link)),
            (_, None) => {
                let why = "an `icm-ignore` comment, a setting or another finding hides it";
                let verdict = explain::verdict(link);
                let reason =
                    format!("not reported, because {why}. Otherwise it would be {verdict}");
                ("silent", reason)
            }
        }
    }

    /// What the file as a whole was taken for.
    fn summary(&self) -> String {
        let (kind, meaning) = (self.source.kind, &self.source.meaning);
        let file = paint(BOLD, path::relative(self.base, &self.source.path));
        let mut text = format!("{file} is read as a {}", kind.name());
        text += match self.source.zone {
            Zone::Live => ".\n",
            Zone::Template => " in a template.\n",
            Zone::Archive => " in an archive.\n",
            Zone::Submodule => " in a submodule.\n",
        };
        for part in &meaning.parts {
            let line = self.source.line_number(part.title.start);
            let title = words::excerpt(&self.source.text[part.title]);
            let _ = writeln!(text, "  {}: \"{title}\", line {line}", part.kind);
        }
        text += &self.gate_text();
        if kind == FileKind::Contract && !self.source.hands_over && self.gate().is_none() {
            text += "  No gate was found. If it asks for a review, add its words under `[words]` in `icm.toml`.\n";
        }
        if let Some(stage) = &self.source.stage
            && self.source.hands_over
            && let Some(contract) = self.workspace.contracts.of(stage)
        {
            let file = words::one_line(path::name(&contract.file));
            let _ = writeln!(text, "  It hands over to `{file}`.");
        } else if kind == FileKind::Contract && meaning.part(PartKind::Inputs).is_none() {
            text += "  No Inputs were found. If it has some, add their heading under `[words]` in `icm.toml`.\n";
        }
        text
    }

    fn text(&self) -> String {
        let mut text = String::new();
        let file = path::relative(self.base, &self.source.path);
        for link in self.links() {
            let at = self.source.position(link.reference.span.start, Unit::Char);
            let place = paint(DIM, format!("{file}:{}:{}", at.line + 1, at.column + 1));
            let written = paint(BOLD, &self.source.text[link.reference.span]);
            let _ = writeln!(text, "\n{written}  {place}");
            let mut rows = vec![
                ("read as", explain::role(link)),
                ("because", explain::evidence(link).join("; ")),
                ("leads to", explain::target(&self.workspace, link)),
                ("followed", explain::base(&self.workspace, link)),
                ("outcome", self.outcome(link).1),
            ];
            for finding in self.findings_on(link) {
                let words = format!("[{}] {}", finding.rule, finding.message);
                rows.push((finding.level.name(), words));
            }
            for (label, words) in rows {
                let label = paint(DIM, format!("{label:9}"));
                let _ = writeln!(text, "  {label} {}", words::one_line(&words));
            }
        }
        text
    }

    fn report(&self) -> WhyReport {
        let source = &self.source;
        let heading = |part: &Part| PartHeading {
            kind: part.kind.to_string().to_lowercase(),
            text: source.text[part.title].to_owned(),
            line: source.line_number(part.title.start),
        };
        WhyReport {
            version: VERSION,
            path: path::relative(self.base, &source.path),
            kind: source.kind.name(),
            zone: source.zone,
            parts: source.meaning.parts.iter().map(heading).collect(),
            gate: self.gate(),
            paths: self.links().map(|link| self.describe(link)).collect(),
        }
    }

    fn describe(&self, link: Link) -> PathReading {
        let (span, reading, to) = (link.reference.span, link.reading, link.to);
        let at = self.source.position(span.start, Unit::Char);
        let evidence = explain::deciding_signals(link).map(|signal| Evidence {
            cue: signal.cue,
            text: self.source.text[signal.span].to_owned(),
            confidence: signal.confidence,
        });
        let findings = self
            .findings_on(link)
            .map(|finding| Record::new(finding, self.base));
        let (outcome, reason) = self.outcome(link);
        PathReading {
            text: self.source.text[span].to_owned(),
            line: at.line + 1,
            column: at.column + 1,
            place: reading.place,
            role: reading.role,
            need: reading.need,
            confidence: reading.confidence,
            evidence: evidence.collect(),
            state: state_name(&to.state),
            target: path::relative(self.base, &to.path),
            base: (!to.by_name).then(|| path::relative(self.base, &to.base)),
            outcome,
            reason,
            findings: findings.collect(),
        }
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
