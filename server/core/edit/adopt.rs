//! Turning one large map into a short one that routes to references.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use itertools::Itertools;

use super::cutting::Cut;
use super::relocate::finish;
use super::{Plan, extract, names};
use crate::error::Result;
use crate::model::{CONTEXT, MAPS, adapter, section};
use crate::syntax::Heading;
use crate::workspace::{Source, Workspace};
use crate::{path, refuse, words};

/// A shorter section costs little more than the row that would route to it.
const LONG_TOKENS: usize = 200;

/// One section of a map, and what would become of it.
pub struct Proposal {
    /// Sections of one name are told apart by a number: `Notes (1)`, `Notes (2)`.
    pub title: String,
    pub tokens: usize,
    /// Its new file, or why it stays.
    pub fate: std::result::Result<PathBuf, &'static str>,
    heading: Heading,
}

/// The largest map that a person wrote, or the one that was named.
pub fn map_to_adopt(workspace: &Workspace, named: Option<&Path>) -> Result<Rc<Source>> {
    let files = MAPS
        .iter()
        .map(|name| workspace.root().join(name))
        .filter(|file| named.is_none_or(|named| named == file));
    let mut maps = Vec::new();
    for file in files.filter(|file| workspace.files.exists(file)) {
        match workspace.files.load(&file) {
            Ok(document) if !adapter::is_generated(&document.text) => {
                maps.extend(workspace.source(&document.path))
            }
            Ok(_) => {}
            Err(why) => refuse!("`{}` {why}", workspace.show(&file)),
        }
    }
    match maps.into_iter().max_by_key(|map| map.text.len()) {
        Some(map) => Ok(map),
        None => refuse!(
            "there is no map here that you wrote yourself; choose a folder with one of {}",
            words::list(MAPS)
        ),
    }
}

/// The outermost sections below the map's title. `keep` has the titles of those that are to stay.
pub fn propose(workspace: &Workspace, map: &Source, keep: &[String]) -> Result<Vec<Proposal>> {
    let headings = map.headings();
    let title = map.outline().title();
    let has_title = title.is_some_and(|title| title.section.end == map.text.len());
    let mut sections = headings[usize::from(has_title)..].to_vec();
    sections.dedup_by(|inner, outer| outer.section.covers(inner.section));
    let plain = |heading: &Heading| section::plain(&map.text[heading.title]);
    let is_kept_by = |kept: &str, title: &str, heading: &Heading| {
        [title, &plain(heading)]
            .iter()
            .any(|name| path::same_ignoring_case(kept.trim(), name))
    };
    let mut proposals = Vec::<Proposal>::new();
    for (at, &heading) in sections.iter().enumerate() {
        let name = plain(&heading);
        let is_a_namesake = |other: &&Heading| path::same_ignoring_case(&plain(other), &name);
        let namesakes = |among: &[Heading]| among.iter().filter(is_a_namesake).count();
        let title = match namesakes(&sections) {
            1 => name.clone(),
            _ => format!("{name} ({})", namesakes(&sections[..=at])),
        };
        let tokens = workspace.tokens(&map.text[heading.section]);
        let fate = match extract::obstacle(map, heading) {
            Some(why) => Err(why),
            None if keep.iter().any(|kept| is_kept_by(kept, &title, &heading)) => {
                Err("you keep it")
            }
            None if tokens < LONG_TOKENS => Err("it is short"),
            None => {
                let wanted = extract::place_for_section(workspace, map, heading);
                let is_taken = |file: &Path| {
                    let mut planned = proposals
                        .iter()
                        .filter_map(|other| other.fate.as_deref().ok());
                    workspace.index.disk().is_taken(file) || planned.contains(file)
                };
                let stem = path::name(&wanted).trim_end_matches(".md");
                Ok(names::free_file(
                    path::parent(&wanted),
                    stem,
                    "md",
                    is_taken,
                ))
            }
        };
        proposals.push(Proposal {
            title,
            tokens,
            fate,
            heading,
        });
    }
    if let Some(unknown) = keep.iter().find(|kept| {
        proposals
            .iter()
            .all(|one| !is_kept_by(kept, &one.title, &one.heading))
    }) {
        refuse!(
            "`{}` has no section \"{unknown}\" to keep; its sections are {}",
            path::name(&map.path),
            words::list(proposals.iter().map(|one| &one.title))
        );
    }
    Ok(proposals)
}

pub fn adopt(workspace: &Workspace, map: &Source, keep: &[String]) -> Result<Plan> {
    let name = path::name(&map.path);
    let proposals = propose(workspace, map, keep)?;
    let (mut cuts, mut routes) = (Vec::new(), String::from("| Task | Read |\n|---|---|\n"));
    for proposal in &proposals {
        if let Ok(to) = &proposal.fate {
            cuts.push(Cut {
                heading: proposal.heading,
                to: to.clone(),
                leaves_heading: false,
            });
            let route = path::relative(map.folder(), to);
            routes += &format!("| {} | `{route}` |\n", proposal.title);
        }
    }
    let Some(first) = cuts.first() else {
        refuse!(
            "`{name}` has no section of {LONG_TOKENS} tokens or more that could move; put a heading above each topic of a long one"
        )
    };
    let sections = words::count(cuts.len(), "section");
    let mut plan = Plan::default().titled(format!("Move {sections} of `{name}` to references"));
    extract::cut_out(workspace, map, &cuts, &mut plan)?;

    // One route does not make a map a workspace's, and a router does.
    let router = map.folder().join(CONTEXT);
    if cuts.len() == 1 && workspace.layout.maps.is_empty() && !workspace.files.exists(&router) {
        let text = "# Router\n\nList here each stage or room that you add.\n";
        plan.creates
            .push((router, text.replace('\n', map.line_end())));
    }
    let starts = cuts[1..].iter().map(|cut| cut.heading.section.start);
    let ends = cuts.iter().map(|cut| cut.heading.section.end);
    let is_all_the_rest = ends.eq(starts.chain([map.text.len()]));
    let gap = if is_all_the_rest { "" } else { "\n" };
    let guide = format!(
        "{} Where to look\n\nBefore you start a task, read the file of each topic that it touches.\n\n{routes}{gap}",
        "#".repeat(first.heading.level)
    );
    plan.insert(&map.document, first.heading.section.start, &guide);
    plan.notes.push(format!(
        "the agent now reads a moved section only when a task needs it; list those tasks in the \
        table in `{name}`, and move back any rule that always applies"
    ));
    plan.open = Some(map.path.clone());
    finish(workspace, plan)
}
