//! Adding a stage: its folder, its contract, its routes, and new numbers for the stages after it.

use std::path::{Path, PathBuf};

use super::Plan;
use super::dialect::{Dialect, Entry, conversation, output_entry, usual_steps};
use super::relocate::{finish, relocate};
use super::roster::enter_stage;
use super::stages::{name_of, numbered_folders, slug};
use crate::error::Result;
use crate::model::{CONTEXT, StageName, pattern};
use crate::path::Within;
use crate::reading::Role;
use crate::workspace::{Link, Source, Stage, Workspace};
use crate::{path, refuse};

#[derive(Clone, Copy)]
pub enum Place<'a> {
    After(&'a Stage),
    Before(&'a Stage),
    Last,
}

pub fn add_stage(workspace: &Workspace, name: &str, place: Place, rewire: bool) -> Result<Plan> {
    let group = match (place, &workspace.layout.groups().collect::<Vec<_>>()[..]) {
        (Place::After(stage) | Place::Before(stage), _) => stage.group().to_owned(),
        (Place::Last, []) => workspace.root().join("stages"),
        (Place::Last, [only]) => only[0].group().to_owned(),
        (Place::Last, _) => refuse!(
            "this workspace has stages in several folders; name the stage that the new one follows"
        ),
    };
    let siblings = workspace.layout.siblings(&group);
    let typed = slug(name, siblings)?;
    let slug = StageName::parse(&typed)
        .filter(|name| name.label().starts_with('0') && !name.slug.is_empty())
        .map_or(&*typed, |name| name.slug);
    if let Some(twin) = siblings.iter().find(|stage| {
        stage
            .numbered()
            .map_or(stage.name(), |name| name.slug)
            .eq_ignore_ascii_case(slug)
    }) {
        refuse!(
            "`{}` already exists; choose another name",
            workspace.show(&twin.folder)
        );
    }
    let folders = numbered_folders(workspace, &group);
    let is_unordered =
        !siblings.is_empty() && siblings.iter().all(|stage| stage.numbered().is_none());
    let next_free = folders.last().map_or(1, |last| name_of(last).number + 1);
    let number = match place {
        Place::After(stage) | Place::Before(stage) if folders.contains(&stage.folder) => {
            name_of(&stage.folder).number + u32::from(matches!(place, Place::After(_)))
        }
        Place::After(stage) if stage.numbered().is_some() => {
            refuse!(
                "`{}` is numbered 99, which always runs last; add the stage before it",
                stage.name()
            )
        }
        _ => next_free,
    };
    let usual = StageName {
        prefix: "",
        number,
        width: 2,
        letter: "",
        separator: "-",
        slug,
    };
    let like = siblings
        .iter()
        .filter_map(Stage::numbered)
        .min_by_key(|name| name.number.abs_diff(number))
        .unwrap_or(usual);
    let separator = if like.separator.is_empty() {
        "-"
    } else {
        like.separator
    };
    let name = if is_unordered {
        slug.to_owned()
    } else {
        StageName {
            number,
            letter: "",
            separator,
            slug,
            ..like
        }
        .to_string()
    };
    let previous = if let (true, Place::After(stage)) = (is_unordered, place) {
        Some(stage)
    } else {
        None
    };
    let folder = group.join(name);
    scaffold(workspace, &folder, previous, None, rewire)
}

/// Creates a stage that is named somewhere, or completes one whose folder has no contract.
pub fn create_stage(workspace: &Workspace, folder: &Path, output: Option<&Path>) -> Result<Plan> {
    scaffold(workspace, folder, None, output, false)
}

fn scaffold(
    workspace: &Workspace,
    folder: &Path,
    previous: Option<&Stage>,
    output: Option<&Path>,
    rewire: bool,
) -> Result<Plan> {
    let new = Stage {
        folder: folder.to_owned(),
        contract: folder.join(CONTEXT),
    };
    let siblings = workspace.layout.siblings(new.group());
    let previous = previous.or_else(|| {
        siblings.iter().rfind(|stage| {
            stage.precedes(&new) && !stage.numbered().is_some_and(StageName::is_side_step)
        })
    });
    let mut plan = relocate(workspace, make_room(workspace, &new)?, true)?;

    let models = previous
        .into_iter()
        .chain(siblings)
        .chain(workspace.stages());
    let dialect = Dialect(
        models
            .take(8)
            .filter_map(|stage| workspace.contracts.of(stage))
            .collect(),
    );
    let output_folder = previous.or(siblings.first()).map_or_else(
        || "output".to_owned(),
        |model| path::name(&workspace.outputs.output_folder(model)).to_owned(),
    );
    let output = output.map_or_else(
        || {
            folder
                .join(&output_folder)
                .join(output_name(workspace, previous, &new))
        },
        Path::to_owned,
    );
    let written = path::relative(folder, &output);
    let inputs = previous
        .map(|previous| handoffs(workspace, previous, folder))
        .filter(|inputs| !inputs.is_empty());
    let contract = dialect.contract(
        new.name(),
        &inputs.unwrap_or_else(|| vec![conversation()]),
        &[output_entry(&written)],
        &usual_steps(&written),
    );
    plan.creates.push((
        new.contract.clone(),
        contract.replace('\n', dialect.line_end()),
    ));
    for kept in [
        "references",
        path::segments(&written).next().unwrap_or(&output_folder),
    ]
    .map(|name| folder.join(name))
    {
        if plan
            .origin(&kept)
            .is_none_or(|now| workspace.files.is_folder(&now).is_none())
        {
            plan.creates.push((kept.join(".gitkeep"), String::new()));
        }
    }
    enter_stage(workspace, folder, &mut plan);

    let next = siblings.iter().find(|stage| {
        new.precedes(&Stage {
            folder: plan.moved(&stage.folder),
            ..new.clone()
        })
    });
    if let Some((previous, (next, contract))) =
        previous.zip(next.and_then(|next| Some((next, workspace.contract_of(next)?))))
    {
        let handoff = contract.inputs().find(|input| {
            input.to.is_sound()
                && workspace.outputs.producer_of(&input.to.path).as_ref() == Some(previous)
        });
        let next = path::name(&plan.moved(&next.folder)).to_owned();
        match handoff {
            Some(handoff) if rewire => {
                plan.merge(repoint(contract, handoff, &output));
                let note = format!(
                    "`{next}` now reads the new stage's output; see that the rest of that input, such as its label \
                    and scope, still fits"
                );
                plan.notes.insert(0, note);
            }
            Some(handoff) => plan.notes.insert(
                0,
                format!(
                    "`{next}` still reads `{}`, so it skips the new stage. To repoint it, use the code action on that \
                input in an editor, or pass --rewire to `stage add`",
                    handoff.reference.path
                ),
            ),
            None => {}
        }
    }
    plan.open = Some(new.contract.clone());
    finish(
        workspace,
        plan.titled(format!("Add the stage `{}`", new.name())),
    )
}

/// Moves up by one the stages that hold the new stage's number and those that follow without a gap.
fn make_room(workspace: &Workspace, new: &Stage) -> Result<Vec<(PathBuf, PathBuf)>> {
    let exists = workspace.files.is_folder(&new.folder).is_some();
    let Some(wanted) = new
        .numbered()
        .filter(|name| !exists && !name.is_side_step())
    else {
        return Ok(Vec::new());
    };
    let (mut taken, mut moves) = (wanted.number, Vec::new());
    for folder in numbered_folders(workspace, new.group()) {
        let name = name_of(&folder);
        if (wanted.number..=taken).contains(&name.number) {
            taken = name.number + 1;
            moves.push((
                folder.clone(),
                folder.with_file_name(
                    StageName {
                        number: taken,
                        ..name
                    }
                    .to_string(),
                ),
            ));
        }
    }
    if taken == StageName::LAST && !moves.is_empty() {
        refuse!("there is no free number below 99; renumber the stages first");
    }
    Ok(moves)
}

/// The new stage's name, after the topic's blank if the stage before has one.
fn output_name(workspace: &Workspace, previous: Option<&Stage>, new: &Stage) -> String {
    let slug = new
        .numbered()
        .map(|name| name.slug)
        .filter(|slug| !slug.is_empty())
        .unwrap_or(new.name());
    let promises = previous
        .map(|previous| workspace.outputs.promises(previous))
        .unwrap_or_default();
    let blank = promises.iter().find_map(|promise| {
        Some(&promise.name()[pattern::blank(promise.name()).filter(|blank| blank.start == 0)?])
    });
    blank.filter(|blank| !blank.starts_with("{{")).map_or_else(
        || format!("{slug}.md"),
        |blank| format!("{blank}-{slug}.md"),
    )
}

fn handoffs(workspace: &Workspace, previous: &Stage, folder: &Path) -> Vec<Entry> {
    let entry = |place: &Path, is_folder: bool, is_optional: bool| Entry {
        label: "Previous stage".to_owned(),
        place: format!(
            "`{}{}`{}",
            path::relative(folder, place),
            if is_folder { "/" } else { "" },
            if is_optional { " (if present)" } else { "" }
        ),
        remark: "What this stage works from".to_owned(),
    };
    let promises = workspace.outputs.promises(previous);
    let firm = promises
        .iter()
        .filter(|promise| promise.is_firm && promise.place().is_within(&workspace.project));
    let is_sure = |promise: &&crate::workspace::Promise| {
        workspace.outputs.promise_for(promise.place()).is_some()
    };
    let mut entries: Vec<Entry> = Vec::new();
    for entry in firm
        .filter(is_sure)
        .map(|promise| entry(promise.place(), promise.is_folder, promise.is_optional))
    {
        if entries.iter().all(|known| known.place != entry.place) {
            entries.push(entry);
        }
    }
    let output = workspace.outputs.output_folder(previous);
    if entries.is_empty() && workspace.files.is_folder(&output) == Some(true) {
        entries.push(entry(&output, true, false));
    }
    entries
}

/// Points an input, and each other mention of that path in its contract, at another stage's output.
pub fn repoint(contract: &Source, input: Link, output: &Path) -> Plan {
    let is_folder = input.reference.path.ends_with('/');
    let target = if is_folder {
        path::parent(output)
    } else {
        output
    };
    let mut plan = Plan::default();
    for link in contract
        .links()
        .filter(|link| link.to.path == input.to.path && link.reading.role != Role::Excluded)
    {
        let base = if link.reference.is_bare_name() || link.reference.is_dotted() {
            contract.folder()
        } else {
            &link.to.base
        };
        let spelling = link.reference.in_style(&path::relative(base, target));
        plan.replace(
            &contract.document,
            link.reference.span,
            link.reference.respell(&contract.text, &spelling),
        );
    }
    plan
}
