// Knows which open files have changed on disk since their tabs read them. VS Code does not tell an extension.

import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import * as vscode from "vscode";
import { announceKept, keepFile } from "./kept";
import { showError } from "./messages";
import { afterMoves } from "./uris";

/** The file's bytes when a document last read or wrote them. */
interface Seen {
  hash: string | undefined;
  /** The version that seemed to be a reload, and the hash before it. */
  reload?: { version: number; hashBefore: string | undefined };
}

export class NewerFiles implements vscode.Disposable {
  private readonly seen = new Map<string, Seen>();
  /** The documents that VS Code would save over a newer file without asking, as it does once they have moved. */
  private readonly unguarded = new Set<string>();
  private readonly subscriptions = vscode.Disposable.from(
    vscode.workspace.onDidOpenTextDocument(this.noteAsRead.bind(this)),
    vscode.workspace.onDidSaveTextDocument(this.noteAsRead.bind(this)),
    vscode.workspace.onDidChangeTextDocument(this.noteReload.bind(this)),
    vscode.workspace.onDidRenameFiles(this.followMoves.bind(this)),
    vscode.workspace.onWillSaveTextDocument(this.keepNewerFile.bind(this)),
  );

  constructor() {
    vscode.workspace.textDocuments.forEach(this.noteAsRead.bind(this));
  }

  /** False for unsaved text that VS Code brought back after a restart. It guards the saving of that by itself. */
  has({ uri }: vscode.TextDocument): boolean {
    const seen = this.seen.get(uri.toString());
    const hash = seen && hashOf(uri);
    return hash !== undefined && hash !== seen?.hash;
  }

  noteAsRead({ uri, isDirty }: vscode.TextDocument): void {
    if (uri.scheme === "file" && !isDirty) {
      this.seen.set(uri.toString(), { hash: hashOf(uri) });
      this.unguarded.delete(uri.toString());
    }
  }

  /** Makes the next save of a document keep a copy of the file, if that is newer. */
  guard({ uri }: vscode.TextDocument): void {
    this.unguarded.add(uri.toString());
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private noteReload({ document, contentChanges, reason }: vscode.TextDocumentChangeEvent): void {
    const { uri, version, isDirty } = document;
    const seen = this.seen.get(uri.toString());
    if (isDirty && seen?.reload?.version === version) {
      // The first key typed looks like a reload, until the document is marked unsaved.
      this.seen.set(uri.toString(), { hash: seen.reload.hashBefore });
    } else if (uri.scheme === "file" && !isDirty && contentChanges.length > 0 && reason === undefined) {
      this.seen.set(uri.toString(), { hash: hashOf(uri), reload: { version, hashBefore: seen?.hash } });
    }
  }

  private followMoves({ files }: vscode.FileRenameEvent): void {
    const movesBack = files.map(({ oldUri, newUri }) => ({ from: newUri, to: oldUri }));
    for (const document of vscode.workspace.textDocuments.filter(({ isDirty }) => isDirty)) {
      const old = afterMoves(document.uri, movesBack);
      if (old !== undefined) {
        this.seen.set(document.uri.toString(), { hash: this.seen.get(old.toString())?.hash });
        this.guard(document);
      }
    }
  }

  /** An extension cannot stop a save, so the text that it would destroy is copied first. */
  private keepNewerFile({ document }: vscode.TextDocumentWillSaveEvent): void {
    try {
      const copy = this.unguarded.has(document.uri.toString()) && this.has(document) && keepFile(document.uri);
      if (copy) {
        announceKept(`${vscode.workspace.asRelativePath(document.uri)} had changed on disk before you saved it. That text`, copy, document.uri);
      }
    } catch (error) {
      showError(error);
    }
  }
}

/** Undefined when there is no such file. */
function hashOf(uri: vscode.Uri): string | undefined {
  try {
    return createHash("sha256").update(readFileSync(uri.fsPath)).digest("base64");
  } catch {
    return undefined;
  }
}
