//! `icm-lsp why`.

use std::path::Path;

use super::Outcome;
use super::locate::{Here, no_workspace};
use super::output::{self, Format};
use icm_api::report::why::Why;
use icm_core::error::{Error, Result};
use icm_core::index::Overrides;
use icm_core::text::{Span, Unit};
use icm_core::workspace::{Source, home_of};
use icm_core::{path, refuse, words};

#[derive(clap::Args)]
pub struct Arguments {
    /// A markdown file, or one of its lines
    #[arg(value_name = "FILE[:LINE]")]
    place: String,
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let here = Here::new(Overrides::default())?;
    let (typed, line) = split_line(&arguments.place);
    here.existing(typed.as_ref())?;
    // A link is read from its own folder, as the agent reads it.
    let mut file = here.absolute(typed.as_ref());
    // Windows and macOS open `context.md` for `CONTEXT.md`, and only the second is a contract.
    let (listing, name) = (here.index.listing(path::parent(&file)), path::name(&file));
    if let Some(entry) = listing
        .get(name)
        .or_else(|| listing.ignoring_case(name).next())
    {
        file = file.with_file_name(&*entry.name);
    }
    if file.is_dir() || !path::is_markdown(path::name(&file)) {
        refuse!(
            "`{typed}` is not a markdown file; name a map, a router or a contract, such as `CONTEXT.md`"
        );
    }
    let root = home_of(&here.index, path::parent(&file));
    let workspace = root
        .map(|root| here.open(&root, &file))
        .transpose()?
        .flatten();
    let workspace = workspace.ok_or_else(|| no_workspace(Path::new(typed)))?;
    let unreadable = |why| Error::new(format!("`{typed}` {why}"));
    workspace.files.load(&file).map_err(unreadable)?;
    let Some(source) = workspace.source(&file) else {
        refuse!("`{typed}` changed while it was read; try again")
    };

    let within = match line {
        Some(number) => line_of(&source, typed, number)?,
        None => Span::new(0, source.text.len()),
    };
    let why = Why::new(&workspace, &source, within, &here.folder);
    if let Some(number) = line
        && why.links.is_empty()
    {
        return Err(no_path_on_line(&source, typed, number, within));
    }
    match arguments.format {
        Format::Json => output::data(&why.json()),
        Format::Text if line.is_some() => output::styled(why.text().trim_start()),
        Format::Text if why.links.is_empty() => {
            output::styled(&(why.summary() + "\nIt names no path.\n"))
        }
        Format::Text => output::styled(&(why.summary() + &why.text())),
    }
}

/// `FILE`, `FILE:LINE`, or `FILE:LINE:COLUMN` as a finding prints it.
fn split_line(place: &str) -> (&str, Option<usize>) {
    let (mut file, mut line) = (place.trim_end_matches(':'), None);
    for _ in ["column", "line"] {
        if let Some((before, digits)) = file.rsplit_once(':')
            && let Ok(number) = digits.parse()
        {
            (file, line) = (before, Some(number));
        }
    }
    (file, line)
}

fn line_of(source: &Source, typed: &str, number: usize) -> Result<Span> {
    let line = number
        .checked_sub(1)
        .and_then(|from_zero| source.lines().get(from_zero));
    let last = source.lines().count();
    line.ok_or_else(|| {
        Error::new(format!(
            "`{typed}` has no line {number}; give one from 1 to {last}"
        ))
    })
}

fn no_path_on_line(source: &Source, typed: &str, number: usize, line: Span) -> Error {
    let is_input = source
        .meaning
        .pathless_inputs
        .iter()
        .any(|words| words.overlaps(line));
    let what = if is_input {
        "is an input in words, which is neither checked nor counted"
    } else {
        "has no path"
    };
    let lines = source
        .links()
        .map(|link| source.position(link.reference.span.start, Unit::Char).line + 1);
    let advice = match lines.min_by_key(|other| other.abs_diff(number)) {
        Some(nearest) => {
            format!("the nearest path is on line {nearest}, or leave the line out to see them all")
        }
        None => "the file names no path at all".to_owned(),
    };
    Error::new(format!(
        "line {number} of `{}` {what}; {advice}",
        words::one_line(typed)
    ))
}
