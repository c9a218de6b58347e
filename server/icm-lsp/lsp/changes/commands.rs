//! The commands that change a workspace. `docs/protocol.md` describes them.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use serde_json::{Value, json};
use tower_lsp::lsp_types::Url;

use super::planner::Planner;
use super::reply::Reply;
use crate::lsp::argument::Argument;
use crate::lsp::command_names::*;
use crate::lsp::convert;
use crate::lsp::session::Session;
use icm_core::edit::{self, Place, UNNAMED};
use icm_core::error::{Error, Result};
use icm_core::ide::{self, Effect};
use icm_core::runs::writer_of;
use icm_core::workspace::{Source, Workspace};
use icm_core::{path, refuse, words};

/// A file that a request was about, as it reads now.
pub(super) fn source_at(workspace: &Workspace, file: &Path) -> Result<Rc<Source>> {
    workspace.source(file).ok_or_else(|| {
        Error::new(format!(
            "`{}` cannot be read; save it first",
            workspace.show(file)
        ))
    })
}

impl Session {
    pub fn change(&mut self, command: &str, argument: Argument) -> Result<Reply> {
        let uri = argument.uri.clone();
        let planner = match command {
            UNDO => return self.undo(uri.as_ref(), argument.title.as_deref(), argument.forget),
            DONE | APPROVE => return self.record(command == DONE, argument),
            ADD_STAGE => self.add_stage(argument)?,
            ADD_ROOM => self.add_room(argument)?,
            RENAME_STAGE => {
                let (workspace, stage) = self.stage(uri.as_ref())?;
                Planner::new(workspace, move |workspace| {
                    edit::rename_stage(
                        workspace,
                        &stage,
                        argument.name.as_deref().unwrap_or_default(),
                    )
                })
            }
            MOVE_STAGE => {
                let (workspace, stage) = self.stage(uri.as_ref())?;
                let after = argument
                    .after
                    .as_ref()
                    .map(|after| self.stage(Some(after)))
                    .transpose()?
                    .map(|(_, after)| after);
                Planner::new(workspace, move |workspace| {
                    edit::move_stage(workspace, &stage, after.as_ref(), argument.force)
                })
            }
            REMOVE_STAGE => {
                let (workspace, stage) = self.stage(uri.as_ref())?;
                Planner::new(workspace, move |workspace| {
                    edit::remove_stage(workspace, &stage, argument.rewire)
                })
            }
            REWIRE => {
                let (workspace, stage) = self.stage(uri.as_ref())?;
                Planner::new(workspace, move |workspace| edit::rewire(workspace, &stage))
            }
            MOVE_SECTION => self.move_section(argument)?,
            ADOPT => {
                let (workspace, named) = self.folder_to_adopt(uri.as_ref())?;
                Planner::new(workspace, move |workspace| {
                    edit::adopt(
                        workspace,
                        &*edit::map_to_adopt(workspace, named.as_deref())?,
                        &argument.keep,
                    )
                })
            }
            SET_UP if argument.answers.is_empty() => {
                refuse!("there are no answers to fill in; give at least one")
            }
            SET_UP => Planner::new(self.locate(uri.as_ref())?.0, move |workspace| {
                edit::set_up(workspace, &argument.answers)
            }),
            APPLY_ACTION => self.apply_action(argument)?,
            _ => refuse!(
                "there is no command `{command}`; {}",
                words::suggest(
                    words::nearest(command, NAMES.iter().copied()),
                    "docs/protocol.md lists them"
                )
            ),
        };
        self.deliver(planner)
    }

    /// The server writes a record for any client: no editor should have to open and save its files.
    fn record(&mut self, is_done: bool, argument: Argument) -> Result<Reply> {
        let (workspace, holder) = self.locate(argument.uri.as_ref())?;
        let file = argument
            .uri
            .and_then(|uri| self.documents.path(&self.index, &uri))
            .unwrap_or_default();
        let Some(stage) = writer_of(&workspace, &file).or(holder) else {
            refuse!("this is not in a stage; open a stage's CONTEXT.md or one of its outputs first")
        };
        let run = argument
            .run
            .or_else(|| workspace.runs().of(&file).map(str::to_owned));
        let planner = Planner::new(workspace, move |workspace| {
            if is_done {
                edit::mark_done(workspace, &stage, run.as_deref(), false)
            } else {
                edit::approve(workspace, &stage, run.as_deref())
            }
        });
        let plan = planner.plan()?;
        self.write_after_saving(planner, &plan)
    }

    fn add_stage(&mut self, argument: Argument) -> Result<Planner> {
        let (workspace, stage) = self.locate(argument.uri.as_ref())?;
        let is_free = |name: &String| {
            !workspace
                .stages()
                .iter()
                .any(|stage| stage.name().ends_with(name))
        };
        let mut stand_ins = (1..).map(|nth| {
            if nth == 1 {
                UNNAMED.to_owned()
            } else {
                format!("{UNNAMED}-{nth}")
            }
        });
        let name = argument
            .name
            .or_else(|| stand_ins.find(is_free))
            .unwrap_or_default();
        Ok(Planner::new(workspace, move |workspace| {
            let place = stage.as_ref().map_or(
                Place::Last,
                if argument.before {
                    Place::Before
                } else {
                    Place::After
                },
            );
            edit::add_stage(workspace, &name, place, argument.rewire)
        }))
    }

    fn add_room(&mut self, argument: Argument) -> Result<Planner> {
        let (workspace, _) = self.locate(argument.uri.as_ref())?;
        let file = argument
            .uri
            .and_then(|uri| self.documents.path(&self.index, &uri));
        Ok(Planner::new(workspace, move |workspace| {
            let asked_in = workspace
                .routers()
                .find(|router| Some(&router.path) == file.as_ref());
            let with_tasks = || {
                workspace
                    .routers()
                    .find(|router| !router.tasks().is_empty())
            };
            let Some(router) = asked_in
                .or_else(with_tasks)
                .or_else(|| workspace.routers().next())
            else {
                refuse!("a room needs a map or a router to lead to it; create a CLAUDE.md first")
            };
            edit::add_room(
                workspace,
                router,
                argument.name.as_deref().unwrap_or("new-room"),
            )
        }))
    }

    fn markdown_file(&mut self, uri: Option<&Url>) -> Result<(Rc<Workspace>, Rc<Source>)> {
        uri.and_then(|uri| self.source(uri)).ok_or_else(|| {
            Error::new("this is not a markdown file of an ICM workspace; open one first".to_owned())
        })
    }

    fn move_section(&mut self, argument: Argument) -> Result<Planner> {
        let (workspace, source) = self.markdown_file(argument.uri.as_ref())?;
        let line = argument.line.and_then(|line| source.lines().get(line));
        let Some(at) = line.and_then(|line| {
            source
                .headings()
                .iter()
                .rposition(|heading| heading.span.start <= line.end)
        }) else {
            refuse!("there is no section here; put the cursor on a heading")
        };
        let (file, title) = (
            source.path.clone(),
            source.text[source.headings()[at].title].to_owned(),
        );
        Ok(Planner::new(workspace, move |workspace| {
            let source = source_at(workspace, &file)?;
            let Some(&heading) = source
                .headings()
                .get(at)
                .filter(|heading| source.text[heading.title] == title)
            else {
                refuse!(
                    "`{}` has changed meanwhile; try again",
                    workspace.show(&file)
                )
            };
            let to = match argument
                .name
                .as_deref()
                .map(|name| name.trim().replace('\\', "/"))
            {
                Some(name) if path::extension(&name).is_none() => {
                    path::join(workspace.root(), &format!("{name}.md"))
                }
                Some(name) => path::join(workspace.root(), &name),
                None => edit::place_for_section(workspace, &source, heading),
            };
            edit::move_section(workspace, &source, heading, &to)
        }))
    }

    /// A code action is found again by its title, since saving may have changed its file.
    fn apply_action(&mut self, argument: Argument) -> Result<Planner> {
        let (workspace, source) = self.markdown_file(argument.uri.as_ref())?;
        let (file, unit, range) = (
            source.path.clone(),
            self.client.unit,
            argument.range.unwrap_or_default(),
        );
        Ok(Planner::new(workspace, move |workspace| {
            let source = source_at(workspace, &file)?;
            let (actions, _) = ide::actions(
                workspace,
                &source,
                convert::span(&source, range, unit),
                false,
            );
            match actions
                .into_iter()
                .find(|action| Some(&action.title) == argument.title.as_ref())
                .map(|action| action.effect)
            {
                Some(Effect::Edit(plan)) => Ok(plan.resting_on(&file)),
                _ => refuse!(
                    "`{}` has changed meanwhile; try again",
                    workspace.show(&file)
                ),
            }
        }))
    }

    /// The folder at a URI, and the map if the URI is one.
    fn folder_to_adopt(&mut self, uri: Option<&Url>) -> Result<(Rc<Workspace>, Option<PathBuf>)> {
        let given = uri.and_then(|uri| self.documents.path(&self.index, uri));
        let Some(given) = given.or_else(|| self.documents.roots.keys().next().cloned()) else {
            refuse!("there is no folder open; open the one that holds your CLAUDE.md")
        };
        let (folder, named) = if given.is_dir() {
            (given, None)
        } else {
            (path::parent(&given).to_owned(), Some(given))
        };
        Ok((
            Rc::new(edit::workspace_to_adopt(
                &self.index,
                &folder,
                self.documents.root_of(&folder),
            )),
            named,
        ))
    }

    pub fn sections(&mut self, uri: Option<&Url>) -> Result<Value> {
        let (workspace, named) = self.folder_to_adopt(uri)?;
        let map = edit::map_to_adopt(&workspace, named.as_deref())?;
        let mut sections = Vec::new();
        for proposal in edit::propose(&workspace, &map, &[])? {
            let to = proposal.fate.as_ref().ok().map(|file| workspace.show(file));
            sections.push(
                json!({ "title": proposal.title, "tokens": proposal.tokens, "to": to, "reason": proposal.fate.err() }),
            );
        }
        Ok(json!({ "map": self.documents.uri(&map.path), "sections": sections }))
    }
}
