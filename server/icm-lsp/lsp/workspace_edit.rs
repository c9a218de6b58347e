//! A plan as a WorkspaceEdit.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use tower_lsp::lsp_types::*;

use super::convert;
use super::session::Session;
use icm_core::edit::{FileEdit, Plan};
use icm_core::error::{Error, Result};
use icm_core::text::Span;
use icm_core::{path, refuse};

impl Session {
    pub fn uri_of(&self, path: &Path) -> Result<Url> {
        self.documents.uri(path).ok_or_else(|| {
            Error::new(format!(
                "`{}` cannot be written as a URI; rename it",
                path.display()
            ))
        })
    }

    pub fn workspace_edit(&self, plan: &Plan) -> Result<WorkspaceEdit> {
        if !self.can_apply(plan) {
            refuse!(
                "this editor cannot create or rename files for a language server; use the `icm-lsp` command instead"
            );
        }
        self.expect_changes(plan);
        let (mut operations, mut by_uri) = (Vec::new(), HashMap::new());
        for FileEdit { document, changes } in &plan.edits {
            let convert = |(span, text): &(Span, String)| {
                let range = convert::range(document, *span, self.client.unit);
                TextEdit::new(range, text.clone())
            };
            let uri = self.uri_of(&document.path)?;
            let changes = changes.iter().map(convert).collect();
            if self.client.takes_versions {
                let version = self.documents.version(&document.path);
                operations.push(text_edit(uri, version, changes));
            } else {
                by_uri.insert(uri, changes);
            }
        }
        if !self.client.takes_versions {
            return Ok(WorkspaceEdit::new(by_uri));
        }
        operations.extend(self.send_renames(plan)?);
        operations.extend(self.creations(plan)?);
        Ok(WorkspaceEdit {
            document_changes: Some(DocumentChanges::Operations(operations)),
            ..Default::default()
        })
    }

    /// Remembers each, since some editors ask about it again.
    fn send_renames(&self, plan: &Plan) -> Result<Vec<DocumentChangeOperation>> {
        let mut operations = Vec::new();
        for (from, to) in self.rename_steps(plan) {
            let (old_uri, new_uri) = (self.uri_of(&from)?, self.uri_of(&to)?);
            operations.push(DocumentChangeOperation::Op(ResourceOp::Rename(
                RenameFile {
                    old_uri,
                    new_uri,
                    options: None,
                    annotation_id: None,
                },
            )));
            self.sent.expect_rename(from, to);
        }
        Ok(operations)
    }

    fn creations(&self, plan: &Plan) -> Result<Vec<DocumentChangeOperation>> {
        let mut operations = Vec::new();
        for (file, text) in &plan.creates {
            let uri = self.uri_of(file)?;
            let options = Some(CreateFileOptions {
                overwrite: Some(false),
                ignore_if_exists: Some(false),
            });
            operations.push(DocumentChangeOperation::Op(ResourceOp::Create(
                CreateFile {
                    uri: uri.clone(),
                    options,
                    annotation_id: None,
                },
            )));
            if !text.is_empty() {
                let whole = TextEdit::new(Range::default(), text.clone());
                operations.push(text_edit(uri, None, vec![whole]));
            }
        }
        Ok(operations)
    }

    /// Whether the client has every operation on files that a plan needs.
    pub fn can_apply(&self, plan: &Plan) -> bool {
        (plan.moves.is_empty() || self.client.renames_files)
            && (plan.creates.is_empty() || self.client.creates_files)
    }

    /// Notes what the editor may now change on the disk. An open file's edits come as changes to its text.
    fn expect_changes(&self, plan: &Plan) {
        let edited = plan.edits.iter().map(|edit| &edit.document.path);
        let closed = edited.filter(|file| self.documents.version(file).is_none());
        let moved = plan.moves.iter().flat_map(|(from, to)| [from, to]);
        let created = plan.creates.iter().map(|(file, _)| file);
        for path in closed.chain(moved).chain(created) {
            self.sent.expect_change(self.index.disk(), path);
        }
    }

    /// The moves in order. Where open files would stay behind, each is renamed too, right after its folder.
    fn rename_steps(&self, plan: &Plan) -> Vec<(PathBuf, PathBuf)> {
        // Applying a text edit opens its file.
        let edited = plan.edits.iter().map(|edit| &edit.document.path);
        let open = BTreeSet::from_iter(self.documents.files().chain(edited).cloned());
        let mut open = Vec::from_iter(open);
        let mut steps = Vec::new();
        for (from, to) in plan.moves.steps() {
            steps.push((from.clone(), to.clone()));
            for file in open
                .iter_mut()
                .filter(|file| self.client.strands_buffers && **file != from)
            {
                steps.extend(
                    path::rebase(file, &from, &to)
                        .map(|moved| (std::mem::replace(file, moved.clone()), moved)),
                );
            }
        }
        steps
    }
}

fn text_edit(uri: Url, version: Option<i32>, changes: Vec<TextEdit>) -> DocumentChangeOperation {
    let text_document = OptionalVersionedTextDocumentIdentifier { uri, version };
    DocumentChangeOperation::Edit(TextDocumentEdit {
        text_document,
        edits: changes.into_iter().map(OneOf::Left).collect(),
    })
}
