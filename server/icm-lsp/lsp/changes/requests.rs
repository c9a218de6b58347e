//! The standard requests that change a workspace: rename, and the code actions.

use serde_json::{Value, json};
use tower_lsp::lsp_types::{
    CodeAction, CodeActionKind, CodeActionParams, CodeActionResponse, Command, Range, RenameParams,
    Url, WorkspaceEdit,
};

use super::delivery::is_one_edit;
use super::reply::Reply;
use crate::lsp::session::Session;
use crate::lsp::{convert, protocol};
use icm_api::changes::Rename;
use icm_core::error::Result;
use icm_core::ide::{self, Action, ActionKind, Effect};
use icm_core::workspace::Workspace;
use icm_core::{rules, words};

impl Session {
    pub fn rename(&mut self, params: RenameParams) -> Result<Reply> {
        let place = params.text_document_position;
        let Some((_, source)) = self.source(&place.text_document.uri) else {
            return Ok(Reply::Value(Value::Null));
        };
        let snapshot = self.snapshot(Some(&source.path));
        let planned = snapshot.plan(Rename {
            file: source.path.clone(),
            position: convert::from_position(place.position),
            unit: self.client.unit,
            name: params.new_name,
        })?;
        if self.client.lets_server_write && !is_one_edit(&planned.plan) {
            return self.write_after_saving(snapshot.host(), planned);
        }
        self.edit_for_client(planned)
    }

    /// Whether a diagnostic was published for the lines at which actions are asked for.
    pub fn has_finding_at(&self, uri: &Url, range: Range) -> bool {
        let file = self.documents.path(&self.index, uri);
        file.is_some_and(|file| {
            self.ledger
                .has_on(&file, &(range.start.line..=range.end.line))
        })
    }

    /// Those that this client can take, in a form that it understands.
    pub fn code_actions(
        &mut self,
        params: &CodeActionParams,
        has_finding: bool,
    ) -> Option<CodeActionResponse> {
        let (workspace, source) = self.source(&params.text_document.uri)?;
        // An editor asks at each move of the cursor. A slow rule has a fix only where it has a finding.
        let skips_slow_rules = (workspace.layout.is_large()
            || icm_core::receipts::are_many(&workspace.index, workspace.root()))
            && !has_finding;
        let (actions, findings) = ide::actions(
            &workspace,
            &source,
            convert::span(&source, params.range, self.client.unit),
            skips_slow_rules,
        );
        let mut response = Vec::new();
        for action in &actions {
            let kind = match action.kind {
                ActionKind::QuickFix => CodeActionKind::QUICKFIX,
                ActionKind::FixAll => CodeActionKind::SOURCE_FIX_ALL,
                ActionKind::Refactor => CodeActionKind::REFACTOR,
            };
            let is_wanted = params.context.only.as_ref().is_none_or(|only| {
                only.iter()
                    .any(|wanted| kind.as_str().starts_with(wanted.as_str()))
            });
            if !is_wanted {
                continue;
            }
            let edit = self.as_own_edit(&workspace, action);
            let command = match edit {
                Some(_) => None,
                None => self.as_command(&workspace, action, params),
            };
            if !self.client.takes_action_literals {
                response.extend(command.map(Into::into));
            } else if edit.is_some() || command.is_some() {
                let answered = |at: usize| convert::diagnostic(&findings[at], self.client.unit);
                let literal = CodeAction {
                    title: words::plain(&action.title),
                    kind: Some(kind),
                    diagnostics: action.answers.map(|at| vec![answered(at)]),
                    edit,
                    command,
                    is_preferred: action.is_preferred.then_some(true),
                    ..Default::default()
                };
                response.push(literal.into());
            }
        }
        Some(response)
    }

    /// A client never says which action's edit it took, so one that belongs in the journal is a command if it can be.
    fn as_own_edit(&self, workspace: &Workspace, action: &Action) -> Option<WorkspaceEdit> {
        let Effect::Edit(plan) = &action.effect else {
            return None;
        };
        // With bad settings, no other file may be changed.
        let is_the_only_way = !self.client.takes_changes_from_commands()
            && rules::settings_problems(&workspace.config).is_empty();
        if !self.client.takes_action_literals || !(is_one_edit(plan) || is_the_only_way) {
            return None;
        }
        plan.check(&workspace.index, workspace.root()).ok()?;
        self.workspace_edit(plan).ok()
    }

    /// `None` if this client could not carry it out.
    fn as_command(
        &self,
        workspace: &Workspace,
        action: &Action,
        params: &CodeActionParams,
    ) -> Option<Command> {
        if !self.client.takes_changes_from_commands() {
            return None;
        }
        let uri = &params.text_document.uri;
        let (name, argument) = match &action.effect {
            Effect::Edit(plan) if !self.client.lets_server_write && !self.can_apply(plan) => {
                return None;
            }
            Effect::Edit(plan) => {
                plan.check(&workspace.index, workspace.root()).ok()?;
                (
                    protocol::APPLY_ACTION,
                    json!({ "uri": uri, "range": params.range, "title": action.title }),
                )
            }
            Effect::AddRoom(router) => (
                protocol::ADD_ROOM,
                json!({ "uri": self.documents.uri(router)? }),
            ),
            Effect::AddStage {
                beside,
                before,
                rewire,
            } => (
                protocol::ADD_STAGE,
                json!({ "uri": self.documents.uri(beside)?, "before": before, "rewire": rewire }),
            ),
            Effect::RemoveStage(folder) => (
                protocol::REMOVE_STAGE,
                json!({ "uri": self.documents.uri(folder)?, "rewire": true }),
            ),
            Effect::MoveSection { line, to } => (
                protocol::MOVE_SECTION,
                json!({ "uri": uri, "line": line, "suggestedName": workspace.show(to) }),
            ),
            // Only a plugin can ask the questions.
            Effect::SetUp if !self.client.lets_server_write => return None,
            Effect::SetUp => (protocol::SET_UP, json!({ "uri": uri })),
        };
        let title = words::plain(&action.title);
        Some(Command::new(title, name.to_owned(), Some(vec![argument])))
    }
}
