// VS Code puts each reload of a file in its tab's undo history. So one Ctrl+Z too many takes out what an agent or a
// change wrote, and the next save, perhaps an automatic one, leaves that text in no file. This copies the file first.

import { createHash } from "node:crypto";
import * as vscode from "vscode";
import { announceKept, keepFile } from "./kept";
import { showError } from "./messages";

interface History {
  /** A hash of each text that a reload brought. */
  reloads: string[];
  /** The document's version when it last held one of those texts. */
  versionAtReload?: number;
  /** The first key typed looks like a reload, until the document is marked unsaved in this same version. */
  versionInDoubt?: number;
  /** The document lacks a reload that its file may still hold. */
  isUndone: boolean;
}

export class UndoneReloads implements vscode.Disposable {
  /** Kept after a tab closes, as its undo history is. */
  private readonly histories = new Map<string, History>();
  private readonly subscriptions = vscode.Disposable.from(
    vscode.workspace.onDidChangeTextDocument(this.follow.bind(this)),
    vscode.workspace.onWillSaveTextDocument(this.keepBeforeSave.bind(this)),
  );

  /** Spares the next save its copy, when the caller has made one. */
  noteAsKept(document: vscode.TextDocument): void {
    this.historyOf(document).isUndone = false;
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private historyOf({ uri }: vscode.TextDocument): History {
    const history = this.histories.get(uri.toString()) ?? { reloads: [], isUndone: false };
    this.histories.set(uri.toString(), history);
    return history;
  }

  private follow({ document, contentChanges, reason }: vscode.TextDocumentChangeEvent): void {
    const { uri, version, isDirty } = document;
    if (uri.scheme !== "file" || !/\.md$/i.test(uri.path)) {
      return;
    }
    const history = this.historyOf(document);
    if (reason !== undefined) {
      history.isUndone ||= reason === vscode.TextDocumentChangeReason.Undo && history.versionAtReload === version - 1;
      if (history.reloads.includes(hashOf(document))) {
        history.versionAtReload = version;
      }
    } else if (!isDirty && contentChanges.length > 0) {
      history.reloads.push(hashOf(document));
      history.versionAtReload = history.versionInDoubt = version;
    } else if (!isDirty) {
      history.isUndone = false;
    } else if (contentChanges.length === 0 && history.versionInDoubt === version) {
      history.reloads.pop();
      history.versionAtReload = history.versionInDoubt = undefined;
    }
  }

  private keepBeforeSave({ document }: vscode.TextDocumentWillSaveEvent): void {
    try {
      const copy = this.historyOf(document).isUndone && keepFile(document.uri);
      if (copy) {
        this.noteAsKept(document);
        const name = vscode.workspace.asRelativePath(document.uri);
        announceKept(`Undo took back a change to ${name} that you did not type. The text before this save`, copy, document.uri);
      }
    } catch (error) {
      showError(error);
    }
  }
}

function hashOf(document: vscode.TextDocument): string {
  return createHash("sha256").update(document.getText()).digest("base64");
}
