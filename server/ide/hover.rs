//! Hover: what a path costs and who else reads it, and what a whole stage costs.

use std::collections::BTreeSet;
use std::fmt::Write;

use super::references::leads_to;
use super::state::StageStatus;
use super::{Cursor, Subject, origin};
use crate::context::{Cost, Load};
use crate::model::{Document, PartKind};
use crate::text::Span;
use crate::words::{self, thousands};
use crate::workspace::{Layer, Link, Silence, State, Unit, Verdict, Workspace, explain};

/// The most files that one layer lists.
const ROWS: usize = 12;
/// The least that the method expects a stage to load.
const USUAL_LEAST: usize = 2000;

/// Markdown, and the text that it is about.
pub fn hover(cursor: Cursor, neighbours: &dyn Fn() -> Vec<Workspace>) -> Option<(Span, String)> {
    let Cursor {
        workspace,
        source,
        offset,
    } = cursor;
    if let Some(origin) = origin::hover(cursor) {
        return Some(origin);
    }
    if let Some(unit) = super::unit_of(workspace, source) {
        let headings = source
            .outline()
            .headings
            .first()
            .map(|first| first.span)
            .into_iter();
        let inputs = source
            .meaning
            .parts
            .iter()
            .filter(|part| part.kind == PartKind::Inputs);
        let mut spans = headings.chain(inputs.map(|part| {
            Span::new(
                source.lines().around(part.title.start).start,
                part.title.end,
            )
        }));
        if let Some(span) = spans.find(|span| span.touches(offset)) {
            return Some((span, unit_hover(workspace, &unit)));
        }
    }
    if cursor.subject().is_none()
        && cursor.link().is_none()
        && let Some(task) = source
            .tasks()
            .into_iter()
            .find(|task| task.row.touches(offset))
    {
        return Some((task.row, unit_hover(workspace, &Unit::Task(task))));
    }
    let (span, link) = match cursor.subject() {
        Some(Subject::Citation(link, citation)) => (citation.span, link),
        Some(Subject::Placeholder(found)) if cursor.link().is_none() => {
            return Some((found.span, placeholder_hover(workspace, found.name)?));
        }
        _ => cursor.link().map(|link| (link.reference.span, link))?,
    };
    let is_route =
        link.to.is_known() && !link.reading.is_input() && !link.reference.path.is_empty();
    if is_route && let Some(unit) = workspace.unit_at(&link.to.path) {
        let (reading, unit) = (reading_line(workspace, link), unit_hover(workspace, &unit));
        return Some((span, format!("{unit}\n\n{reading}")));
    }
    let other = workspace.contracts.stage_at(&link.to.path).filter(|stage| {
        link.routes_to(stage) && !link.reading.is_input() && !workspace.layout.owns(&stage.folder)
    });
    match other.and_then(|stage| {
        Some((
            Workspace::around(&workspace.index, &stage.folder, Some(&workspace.project))?,
            stage,
        ))
    }) {
        Some((home, stage)) => Some((span, unit_hover(&home, &Unit::Stage(stage)))),
        None if link.to.is_sound() => Some((span, path_hover(workspace, link, &neighbours()))),
        // Words that only look like a path get no hover, unless they stand where a path would.
        None if link.verdict == Verdict::Silent(Silence::NotAPath)
            && !link.reading.is_followed() =>
        {
            None
        }
        None => Some((span, reading_line(workspace, link))),
    }
}

/// A person's text as a code span, which no markup can leave.
fn code(text: &str) -> String {
    format!(
        "`{}`",
        words::one_line(text).replace('`', "'").replace('|', "¦")
    )
}

fn estimate(workspace: &Workspace) -> String {
    format!("*{}*", crate::context::disclaimer(workspace))
}

/// What `icm-lsp why` says of a path, in a line.
fn reading_line(workspace: &Workspace, link: Link) -> String {
    let (role, evidence) = (explain::role(link), explain::evidence(link).join("; "));
    let mut line = format!(
        "Read as {role} ({evidence}), {}",
        explain::base(workspace, link)
    );
    if !link.to.is_sound() {
        let _ = write!(
            line,
            ". It leads to {}: {}",
            explain::target(workspace, link),
            explain::verdict(link)
        );
    }
    // The quoted words are a person's own, and must not become markup.
    let outside_code = |(at, part): (usize, &str)| {
        if at % 2 == 1 {
            part.to_owned()
        } else {
            part.replace('[', "\\[").replace('<', "\\<")
        }
    };
    words::one_line(&line)
        .split('`')
        .enumerate()
        .map(outside_code)
        .collect::<Vec<_>>()
        .join("`")
}

fn path_hover(workspace: &Workspace, link: Link, neighbours: &[Workspace]) -> String {
    let (target, layer) = (&link.to.path, workspace.layer(&link.to.path));
    let mut parts = vec![format!(
        "{} · Layer {} ({})",
        code(&workspace.show(target)),
        layer as usize,
        layer.name()
    )];
    parts.push(reading_line(workspace, link));
    let cost = Cost::of(workspace, Load::of_links(workspace, [link]));
    let whole: usize = cost
        .items
        .iter()
        .filter_map(|(item, _)| workspace.tokens(&item.document.text))
        .sum();
    let total = format!("**{}**", words::count(cost.total, "token"));
    match &cost.items[..] {
        [] => {}
        [(item, _)] if item.sections.is_some() => {
            let titles: Vec<String> = item.titles().iter().map(|title| code(title)).collect();
            parts.push(format!(
                "{total} in {}, of {} in the whole file",
                titles.join(", "),
                thousands(whole)
            ));
        }
        [_] if link.to.state == State::File && link.reference.citations.is_empty() => {
            parts.push(format!("{total}, the whole file"))
        }
        [_] if link.to.state == State::File => parts.push(format!(
            "{total} at most: the scope fits no heading of the file, so this is the whole file"
        )),
        items => parts.push(format!("{total} in {}", words::count(items.len(), "file"))),
    }
    if let [(item, _)] = &cost.items[..] {
        parts.extend(section_sizes(workspace, &item.document));
        parts.extend(item.note.iter().map(|note| code(note)));
    }
    parts.extend(
        cost.uncounted
            .iter()
            .take(ROWS)
            .map(|left| format!("Not counted: {} ({})", code(&left.text), left.reason)),
    );
    parts.extend(
        workspace
            .outputs
            .producer_of(target)
            .map(|writer| format!("Written by {}", code(writer.name()))),
    );

    let mut readers = BTreeSet::new();
    for home in [workspace].into_iter().chain(neighbours) {
        let others = home
            .stage_sources()
            .filter(|(_, contract)| contract.path != link.source.path);
        let reading = others
            .filter(|(_, contract)| contract.inputs().any(|input| leads_to(home, input, target)));
        readers.extend(reading.map(|(stage, _)| {
            if home.root() == workspace.root() {
                stage.name().to_owned()
            } else {
                workspace.show(&stage.folder)
            }
        }));
    }
    parts.push(match (readers.is_empty(), link.reading.is_input()) {
        (true, true) => "No other stage reads it".to_owned(),
        (true, false) => "No stage has it in its Inputs".to_owned(),
        (false, is_input) => format!(
            "{} by {}",
            if is_input { "Also read" } else { "Read" },
            words::list(readers.iter().map(|name| name.replace('`', "'")))
        ),
    });
    parts.extend((!cost.items.is_empty()).then(|| estimate(workspace)));
    parts.join("\n\n")
}

fn section_sizes(workspace: &Workspace, document: &Document) -> Option<String> {
    let mut lines = Vec::new();
    for (title, span) in super::sections::of(document) {
        lines.push(format!(
            "- {} · {}",
            thousands(workspace.tokens(&document.text[span])?),
            code(&title)
        ));
    }
    (!lines.is_empty()).then(|| format!("Sections:\n{}", lines.join("\n")))
}

fn unit_hover(workspace: &Workspace, unit: &Unit) -> String {
    let (cost, budget) = (
        Cost::of_unit(workspace, unit),
        workspace.config.settings.budgets.stage,
    );
    let range = if budget > USUAL_LEAST {
        format!("{} to {}", thousands(USUAL_LEAST), thousands(budget))
    } else {
        thousands(budget)
    };
    let verdict = match cost.total {
        total if total > budget => format!("{} over", thousands(total - budget)),
        total if total < USUAL_LEAST && budget > USUAL_LEAST => "under".to_owned(),
        _ => "within".to_owned(),
    };
    let mut text = format!(
        "{} loads **{}**, {verdict} the budget of {range}\n\n",
        code(unit.name()),
        words::count(cost.total, "token")
    );
    if let Unit::Stage(stage) = unit
        && let Some(status) = StageStatus::of(workspace, stage)
    {
        let (state, rest) = status.words.split_at(
            status
                .words
                .find([' ', ':', ','])
                .unwrap_or(status.words.len()),
        );
        let _ = write!(text, "State: **{state}**{rest}\n\n");
    }
    for layer in Layer::ALL {
        let items: Vec<_> = cost
            .items
            .iter()
            .filter(|(item, _)| item.layer == layer)
            .collect();
        let name = |item: &crate::context::Item| {
            let note = item
                .note
                .as_ref()
                .map(|note| format!(" ({})", code(note)))
                .unwrap_or_default();
            code(&item.label(&workspace.show(&item.path))) + &note
        };
        let heading = format!(
            "- Layer {} ({}): {}",
            layer as usize,
            layer.name(),
            thousands(cost.in_layer(layer))
        );
        let _ = match items[..] {
            [] => continue,
            [(only, _)] => writeln!(text, "{heading} · {}", name(only)),
            _ => writeln!(text, "{heading}").and_then(|()| {
                items.iter().take(ROWS).try_for_each(|(item, tokens)| {
                    writeln!(text, "  - {} · {}", thousands(*tokens), name(item))
                })
            }),
        };
        if items.len() > ROWS {
            let _ = writeln!(text, "  - and {} more", items.len() - ROWS);
        }
    }
    if !cost.on_demand.is_empty() {
        text += "\nOn demand:\n";
    }
    for entry in cost.on_demand.iter().take(ROWS) {
        let size = entry
            .tokens(workspace)
            .map_or_else(|| words::count(entry.files.len(), "file"), thousands);
        let _ = writeln!(text, "- {size} · {}", code(&workspace.show(&entry.path)));
    }
    if !cost.uncounted.is_empty() {
        text += "\nNot counted:\n";
        text.extend(
            cost.uncounted
                .iter()
                .take(ROWS)
                .map(|left| format!("- {} ({})\n", code(&left.text), left.reason)),
        );
    }
    format!("{text}\n{}", estimate(workspace))
}

fn placeholder_hover(workspace: &Workspace, name: &str) -> Option<String> {
    let (questionnaire, span) = super::definition::question(workspace, name)?.within?;
    let question = questionnaire
        .outline()
        .headings
        .iter()
        .rfind(|heading| heading.span.start <= span.start)?;
    Some(format!(
        "Filled in at set-up, from the question {}",
        code(&questionnaire.text[question.title])
    ))
}
