//! `icm-lsp undo`.

use std::path::{Path, PathBuf};

use super::locate::Here;
use super::writing::Writing;
use super::{Outcome, output};
use icm_core::edit::{Entry, Journal, Route, Side, Step};
use icm_core::error::{Error, Result};
use icm_core::index::Overrides;
use icm_core::workspace::search;
use icm_core::{path, refuse, words};

#[derive(clap::Args)]
pub struct Arguments {
    /// A folder of the project
    #[arg(default_value = ".")]
    path: PathBuf,
    /// List the changes that can be undone, the latest first
    #[arg(long, group = "instead")]
    list: bool,
    /// Complete a change that was left half made, in place of undoing it
    #[arg(long, group = "instead")]
    finish: bool,
    /// Keep the latest change for good, so that the one before it is next to undo
    #[arg(long, group = "instead", conflicts_with = "dry_run")]
    forget: bool,
    #[command(flatten)]
    writing: Writing,
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let here = Here::new(Overrides::default())?;
    let Some(home) = find_journal(&here, &arguments.path)? else {
        refuse!(
            "there is no change to undo at, under or above `{}`",
            arguments.path.display()
        )
    };
    if arguments.list {
        return list(&home);
    }
    let side = if arguments.finish {
        Side::After
    } else {
        Side::Before
    };
    let with_way_out = |Error { message: why, .. }| {
        Error::new(format!(
            "{why}, or keep the change with `icm-lsp undo --forget`"
        ))
    };
    if arguments.writing.dry_run {
        let entry = Entry::latest(&home)?;
        output::data(&diff(
            &entry.route(side).map_err(with_way_out)?,
            &here.folder,
        ))?;
        output::note(&format!(
            "The latest change is: {}\nThis was a dry run; nothing was written.",
            entry.change.title
        ));
        return Ok(Outcome::Fine);
    }
    let mut journal = Journal::lock(&home)?;
    let mut entry = Entry::latest(&home)?;
    let title = words::one_line(&entry.change.title);
    if arguments.forget {
        journal.forget(&entry.file)?;
        return output::data(&format!("Kept for good: {title}\n"));
    }
    entry.route(side).map_err(with_way_out)?;
    let later_uses = entry.later_uses().filter(|_| side == Side::Before);
    let route = journal.go_to(&mut entry, side)?;
    for note in [later_uses, route.note_on_spared(&here.folder)]
        .into_iter()
        .flatten()
    {
        output::note(&format!("note: {note}"));
    }
    let outcome = match (side, route.has_work()) {
        (Side::Before, true) => "Undid",
        (Side::Before, false) => "Was undone already",
        (Side::After, true) => "Finished",
        (Side::After, false) => "Was finished already",
    };
    output::data(&format!(
        "{}{outcome}: {title}\n",
        describe(&route, &here.folder)
    ))
}

/// Without a repository, a project's folder depends on where a command was run, so several may have a journal.
fn find_journal(here: &Here, typed: &Path) -> Result<Option<PathBuf>> {
    let folder = here.existing(typed)?;
    let mut homes = here.index.up_to_repository(&folder);
    if !here.index.listing(&folder).is_repository() {
        for root in search(&here.index, &folder).roots {
            homes.extend(
                root.ancestors()
                    .take_while(|above| above.starts_with(&folder))
                    .map(Path::to_owned),
            );
        }
    }
    Ok(Entry::latest_home(homes))
}

fn list(home: &Path) -> Result<Outcome> {
    let mut text = String::new();
    for file in Entry::files(home).iter().rev() {
        let line = match Entry::read(home, file) {
            Ok(entry) if entry.is_interrupted() => format!("{} (half made)", entry.change.title),
            Ok(entry) => entry.change.title,
            Err(Error { message: why, .. }) => why,
        };
        text += &format!("{}\n", words::one_line(&line));
    }
    output::data(&text)
}

fn describe(route: &Route, base: &Path) -> String {
    let show = |path: &Path| words::one_line(&path::relative(base, path));
    let mut text: String = route
        .moves()
        .iter()
        .map(|(from, to)| format!("moved   {} -> {}\n", show(from), show(to)))
        .collect();
    for step in &route.steps {
        match step {
            Step::Rewrite { file, .. } => {
                text += &format!("edited  {}\n", show(&route.moved(file)))
            }
            Step::Create(file, _) => text += &format!("created {}\n", show(file)),
            Step::Delete(file, _) => text += &format!("deleted {}\n", show(file)),
            Step::Move(..) | Step::MakeFolder(_) | Step::RemoveFolder(_) => {}
        }
    }
    text
}

fn diff(route: &Route, base: &Path) -> String {
    let mut text = describe(route, base);
    for step in &route.steps {
        if let Step::Rewrite { file, old, new, .. } = step {
            let (old, new) = (String::from_utf8_lossy(old), String::from_utf8_lossy(new));
            let names = [
                format!("a/{}", path::relative(base, file)),
                format!("b/{}", path::relative(base, &route.moved(file))),
            ];
            text += &similar::TextDiff::from_lines(&*old, &*new)
                .unified_diff()
                .header(&names[0], &names[1])
                .to_string();
        }
    }
    text
}

/// A half-made change explains findings that are better undone than fixed by hand.
pub fn warn_of_half_made(here: &Here) {
    let homes = here.index.up_to_repository(&here.folder);
    if homes.iter().any(|home| Entry::is_latest_interrupted(home)) {
        output::note(
            "warning: a change is under way or was cut off; `icm-lsp undo` takes it back, and `icm-lsp undo --finish` completes it",
        );
    }
}
