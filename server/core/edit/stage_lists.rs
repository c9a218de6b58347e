//! The lists in which maps and routers name the stages: tables, bullets and the folder map.

use std::path::Path;
use std::ptr;

use itertools::Itertools;

use super::dialect::{table_row, title_of};
use super::{Plan, rows};
use crate::model::folder_map::tree_prefix;
use crate::model::{Form, StageName, Words};
use crate::path::{self, Within};
use crate::reading::{Column, Place, Role};
use crate::syntax::{Heading, Table};
use crate::text::{Span, line_spans};
use crate::workspace::{Link, Source, Stage, Workspace};

/// One stage's row, bullet or branch.
struct Line<'a> {
    stage: &'a Stage,
    link: Link<'a>,
    /// Its whole lines, with what is drawn or indented under it.
    span: Span,
}

/// A table, a list or a drawing that names most of some sibling stages.
struct StageList<'a> {
    source: &'a Source,
    /// How many headings are above it.
    section: usize,
    table: Option<&'a Table>,
    lines: Vec<Line<'a>>,
}

/// The tables, lists and drawn trees of a file that name most of a group's stages.
fn lists_in<'a>(workspace: &'a Workspace, source: &'a Source, group: &Path) -> Vec<StageList<'a>> {
    let siblings = workspace.layout.siblings(group);
    let links: Vec<Link> = source.links().collect();
    let mut lists: Vec<StageList> = Vec::new();
    for entry in links.chunk_by(|a, b| a.reference.entry == b.reference.entry) {
        let Some((stage, link)) = stage_of_entry(entry, siblings) else {
            continue;
        };
        let span = link.reference.entry;
        let row = source.outline().row_in(span);
        let table = row.map(|(table, _)| table);
        if table.is_none() && !is_drawn(link) && !is_listing_bullet(link) {
            continue;
        }
        let line = Line {
            stage,
            link,
            span: with_children(source, span, table.is_none()),
        };
        let is_above = |heading: &Heading| heading.span.start < span.start;
        let section = source.headings().partition_point(is_above);
        match lists.last_mut() {
            Some(list)
                if list.section == section
                    && list.table.map(ptr::from_ref) == table.map(ptr::from_ref)
                    && is_drawn(list.lines[0].link) == is_drawn(link) =>
            {
                let is_a_child = list.last().span.overlaps(line.span);
                if !is_a_child {
                    list.lines.push(line);
                }
            }
            _ => lists.push(StageList {
                source,
                section,
                table,
                lines: vec![line],
            }),
        }
    }
    let has_most = |list: &StageList| {
        let is_listed = |stage: &&Stage| list.lines.iter().any(|line| line.stage == *stage);
        2 * siblings.iter().filter(is_listed).count() >= siblings.len().max(1)
    };
    lists.retain(has_most);
    lists
}

fn is_drawn(link: Link) -> bool {
    link.reference.form == Form::Drawn
}

/// The stage that a row, a bullet or a branch is about, with the path that says so.
pub(super) fn stage_of_entry<'a>(
    entry: &[Link<'a>],
    siblings: &'a [Stage],
) -> Option<(&'a Stage, Link<'a>)> {
    let links = entry
        .iter()
        .filter(|link| link.reading.role != Role::Excluded);
    let pairs = links.flat_map(|link| siblings.iter().map(move |stage| (stage, *link)));
    let routed = pairs.clone().find(|(stage, link)| {
        if is_drawn(entry[0]) {
            link.to.path == stage.folder
        } else {
            link.routes_to(stage) && link.reading.role != Role::Example
        }
    });
    // A row of loads is about the latest stage that it names, and reads from the earlier ones.
    let loaded = pairs.filter(|(stage, link)| {
        link.reading.place == Place::Loads && link.to.path.is_within(&stage.folder)
    });
    routed.or_else(|| {
        let (latest, link) = loaded.max_by_key(|(stage, _)| &stage.folder)?;
        let named = later_stage_named_by_task(link, latest, siblings);
        Some((named.unwrap_or(latest), link))
    })
}

/// `Sell | 02-bake/output/` is the row of `03-sell`, although it loads nothing from that folder.
fn later_stage_named_by_task<'a>(
    link: Link,
    latest: &Stage,
    siblings: &'a [Stage],
) -> Option<&'a Stage> {
    let text = &link.source.text;
    let cells = crate::syntax::cells(text, link.reference.entry);
    let task = cells
        .first()
        .filter(|cell| !cell.covers(link.reference.span));
    let task = Words::new(&text[*task?]);
    let is_named = |stage: &&Stage| {
        let slug = Words::new(stage.slug());
        !slug.is_empty() && slug.iter().all(|word| task.has(word))
    };
    let mut from_latest = siblings
        .iter()
        .filter(|stage| *stage == latest || latest.precedes(stage));
    from_latest.find(is_named)
}

/// A rule that speaks of a stage is no entry in a list of stages.
fn is_listing_bullet(link: Link) -> bool {
    rows::marker_of(link).is_some()
        && (link.reading.is_leading() || link.reading.is_followed() || is_labelled(link))
}

/// Whether only a label stands before a path: `Draft: `, `**Draft** (` or `Draft → `.
fn is_labelled(link: Link) -> bool {
    let before = link.source.text[link.reference.sides()[0]].trim_end();
    !before.ends_with(char::is_alphanumeric)
}

fn with_children(source: &Source, entry: Span, may_nest: bool) -> Span {
    let (text, lines) = (&source.text, source.lines());
    let first = lines.around(entry.start);
    let depth = |line: Span| {
        tree_prefix(&text[line])
            .trim_end_matches('`')
            .chars()
            .count()
    };
    let below = (lines.number_at(entry.end) + 1..).map_while(|number| lines.get(number));
    let children = below.take_while(|&line| {
        may_nest && depth(line) > depth(first) && tree_prefix(&text[line]).len() < text[line].len()
    });
    let last = children.last().unwrap_or(lines.around(entry.end));
    Span::new(first.start, last.end)
}

/// Enters a stage in every list of its siblings that lacks it.
pub fn list_stage(workspace: &Workspace, stage: &Stage) -> Plan {
    let mut plan = Plan::default();
    enter_stage(workspace, stage, &mut plan);
    plan
}

/// Enters a stage, which need not exist yet, wherever its siblings are listed and it is not.
pub(super) fn enter_stage(workspace: &Workspace, new: &Stage, plan: &mut Plan) {
    let folder = &*new.folder;
    let names_it = |source: &Source, within: Span| {
        source.links().any(|link| {
            within.covers(link.reference.span)
                && link.to.path.is_within(folder)
                && plan.origin(folder).is_some()
        })
    };
    let mut additions = Plan::default();
    let mut is_routed = false;
    for source in workspace.routers() {
        for list in lists_in(workspace, source, new.group()) {
            is_routed |= !is_drawn(list.lines[0].link);
            if !names_it(source, list.span()) {
                let is_earlier = |line: &&Line| {
                    new.numbered().is_none() || plan.moved_stage(line.stage).precedes(new)
                };
                list.add(list.lines.iter().rfind(is_earlier), new, &mut additions);
            }
        }
    }
    let router = workspace
        .routers()
        .find(|source| Some(&source.path) == workspace.layout.router.as_ref());
    if let Some(router) =
        router.filter(|router| !is_routed && !names_it(router, Span::new(0, router.text.len())))
    {
        let path = path::relative(router.folder(), &new.contract);
        let route = format!("- {}: `{path}`", title_of(new.name()));
        additions.merge(Plan::appending(&router.document, &route));
    }
    plan.merge(additions);
}

/// Takes a stage out of every list of its siblings. A line that routes to others too is left, and listed.
pub(super) fn strike(workspace: &Workspace, stage: &Stage, plan: &mut Plan) {
    for source in workspace.routers() {
        for list in lists_in(workspace, source, stage.group()) {
            for (at, line) in list.lines.iter().enumerate() {
                if line.stage == stage && !list.routes_to_others(line) {
                    list.remove(at, plan);
                }
            }
        }
    }
}

impl StageList<'_> {
    fn last(&self) -> &Line<'_> {
        &self.lines[self.lines.len() - 1]
    }

    /// All the rows of its table, or else its lines and the one after them.
    fn span(&self) -> Span {
        if let Some(Table { rows, .. }) = self.table {
            return Span::new(rows[0].span.start, rows[rows.len() - 1].span.end);
        }
        let after = self.source.text.len().min(self.last().span.end + 2);
        Span::new(
            self.lines[0].span.start,
            self.source.lines().around(after).end,
        )
    }

    /// Whether the cell or bullet that names a stage sends the agent to another stage as well.
    fn routes_to_others(&self, line: &Line) -> bool {
        let reference = line.link.reference;
        let cells = self
            .table
            .map(|_| crate::syntax::cells(&self.source.text, reference.entry))
            .unwrap_or_default();
        let within = cells
            .into_iter()
            .find(|cell| cell.covers(reference.span))
            .unwrap_or(reference.entry);
        let others = self.lines.iter().filter(|other| other.stage != line.stage);
        let mut links = self.source.links_in(within);
        links.any(|link| others.clone().any(|other| link.routes_to(other.stage)))
    }

    fn remove(&self, at: usize, plan: &mut Plan) {
        let (document, line) = (&self.source.document, &self.lines[at]);
        plan.remove_lines(document, line.span);
        let was_last_branch = tree_prefix(&document.text[line.span]).contains('└');
        if let Some(above) = self.lines[..at].last().filter(|above| {
            was_last_branch
                && document.text[above.span.end..line.span.start]
                    .trim_matches(['│', ' ', '\r', '\n'])
                    .is_empty()
        }) {
            redraw_branch(self.source, above.span, true, plan);
        }
        for (span, number) in self.lines[at + 1..]
            .iter()
            .filter_map(|later| self.number_of(later))
            .filter(|_| self.number_of(line).is_some())
        {
            plan.replace(document, span, number.saturating_sub(1).max(1).to_string());
        }
    }

    fn opening(&self, line: &Line) -> &str {
        &self.source.text[line.span.start..line.link.reference.entry.start]
    }

    /// The number of an item in a numbered list.
    fn number_of(&self, line: &Line) -> Option<(Span, u32)> {
        let digits = self
            .opening(line)
            .trim_matches(|c: char| !c.is_ascii_digit());
        Some((Span::of(digits, &self.source.text), digits.parse().ok()?))
    }

    fn add(&self, after: Option<&Line>, new: &Stage, plan: &mut Plan) {
        let model = after.unwrap_or(&self.lines[0]);
        let (document, text) = (&self.source.document, &self.source.text);
        let (opening, route) = (self.opening(model), route(model, new));
        let reference = model.link.reference;
        let line = match self.table {
            Some(table) => format!("{opening}{}", self.row(table, model, new)),
            None if is_drawn(model.link) => {
                let prefix = &text[model.span.start..reference.span.start];
                if after.is_some() {
                    redraw_branch(self.source, model.span, false, plan);
                    format!("{prefix}{route}")
                } else {
                    prefix.replace('└', "├").replace("`-", "|-") + &route
                }
            }
            None => {
                let marker = self.make_place(model, after.is_some(), plan);
                if reference.outer.start > reference.entry.start {
                    format!("{marker}{}: {route}", title_of(new.name()))
                } else {
                    marker + &route
                }
            }
        };
        match after {
            Some(after) => plan.insert_below(document, after.span.end, &line),
            None => plan.insert_above(document, model.span.start, &line),
        }
    }

    /// The marker of a bullet beside the model's. In a numbered list, the later items move up by one.
    fn make_place(&self, model: &Line, is_after: bool, plan: &mut Plan) -> String {
        let Some((digits, own)) = self.number_of(model) else {
            return self.opening(model).to_owned();
        };
        let new = own + u32::from(is_after);
        let numbers = self.lines.iter().filter_map(|line| self.number_of(line));
        for (span, later) in numbers.filter(|(_, later)| *later >= new) {
            plan.replace(&self.source.document, span, (later + 1).to_string());
        }
        self.opening(model)
            .replacen(&self.source.text[digits], &new.to_string(), 1)
    }

    fn row(&self, table: &Table, model: &Line, new: &Stage) -> String {
        let text = &self.source.text;
        let cells = crate::syntax::cells(text, model.link.reference.entry);
        let mut title = Some(title_of(new.name()));
        let cell = |(&cell, column): (&Span, Column)| {
            let routes = self.source.links().find(|link| {
                cell.covers(link.reference.span)
                    && link.routes_to(model.stage)
                    && link.reading.role != Role::Example
            });
            match (routes, new.numbered()) {
                _ if column == Column::Skipped => "Other stages' references".to_owned(),
                (Some(link), _) => route(&Line { link, ..*model }, new),
                _ if cell.covers(model.link.reference.span) => {
                    format!("`{}`", path::relative(self.source.folder(), &new.contract))
                }
                (_, Some(name)) if text[cell].trim().parse::<u32>().is_ok() => {
                    name.label_of_width(text[cell].trim().len())
                }
                _ if matches!(column, Column::Paths(Place::Outputs | Place::Loads)) => {
                    String::new()
                }
                _ => title.take().unwrap_or_default(),
            }
        };
        let columns = self.source.columns(table, Place::Prose);
        table_row(cells.iter().zip(columns).map(cell))
    }
}

/// The model's path and marks, leading to the new stage instead.
fn route(model: &Line, new: &Stage) -> String {
    let reference = model.link.reference;
    let path = match reference.path.rsplit_once(model.stage.name()) {
        Some((before, after)) => format!("{before}{new}{after}"),
        None if reference.path == model.stage.slug() => new.slug().to_owned(),
        None => path::relative(model.link.source.folder(), &new.contract),
    };
    let path = reference.respell(&model.link.source.text, &path);
    match reference.form {
        Form::Code => format!("`{path}`"),
        Form::Link => format!("[{}]({})", title_of(new.name()), path.replace(' ', "%20")),
        Form::Wikilink => format!("[[{path}]]"),
        Form::Bare | Form::Import | Form::Drawn | Form::Quoted => path,
    }
}

/// Redraws a tree's branch as the last of its siblings, or as one that others follow.
fn redraw_branch(source: &Source, branch: Span, is_last: bool, plan: &mut Plan) {
    let block = &source.text[branch];
    for (span, glyph) in branch_glyphs(block, is_last) {
        let span = Span::of(&block[span], &source.text);
        plan.replace(&source.document, span, glyph);
    }
}

/// The glyphs down the left of a drawn branch, as they must be when it is the last of its siblings or is not.
fn branch_glyphs(block: &str, is_last: bool) -> Vec<(Span, &'static str)> {
    let first = tree_prefix(block.lines().next().unwrap_or_default());
    let Some(at) = first.rfind(['├', '└']) else {
        return Vec::new();
    };
    let column = first[..at].chars().count();
    let glyph = |(number, line): (usize, Span)| {
        let (at, old) = tree_prefix(&block[line]).char_indices().nth(column)?;
        let new = [["├", "└"], ["│", " "]][number.min(1)][usize::from(is_last)];
        let start = line.start + at;
        Some((Span::new(start, start + old.len_utf8()), new))
    };
    line_spans(block).enumerate().filter_map(glyph).collect()
}

/// Sorts each list of a group's stages by their new numbers, if it was sorted by the old ones.
pub(super) fn reorder(workspace: &Workspace, group: &Path, plan: &mut Plan) {
    for source in workspace.routers() {
        for StageList { lines, .. } in lists_in(workspace, source, group) {
            let order = |folder: &Path| {
                StageName::parse(path::name(folder))
                    .map(|name| (name.number, name.letter.to_owned()))
            };
            let first = source.text[lines[0].span].trim_start();
            let is_numbered_list = first.starts_with(|c: char| c.is_ascii_digit());
            if is_numbered_list || !lines.is_sorted_by_key(|line| order(&line.stage.folder)) {
                continue;
            }
            let sorted = lines
                .iter()
                .sorted_by_key(|line| order(&plan.moved(&line.stage.folder)))
                .map(|line| plan.text_of(source, line.span))
                .collect_vec();
            for (slot, mut block) in lines.iter().zip(sorted) {
                let is_last =
                    tree_prefix(source.text[slot.span].lines().next().unwrap_or_default())
                        .contains('└');
                for (span, glyph) in branch_glyphs(&block, is_last).into_iter().rev() {
                    block.replace_range(span.start..span.end, glyph);
                }
                plan.supersede(&source.document, slot.span, block);
            }
        }
    }
}
