// Makes the open files agree with the disk before the server changes them there.

import { copyFile, readFile } from "node:fs/promises";
import * as vscode from "vscode";
import { plain, showError } from "./messages";
import { afterMoves, isWithin, type Move } from "./uris";

/** How long VS Code gets to notice by itself that a file has changed. */
const WATCHER_PATIENCE_MS = 1500;

export class Unsaved implements vscode.Disposable {
  /** Each document's text when it last matched the disk. VS Code forgets this when a folder moves. */
  private readonly bases = new Map<string, string>();
  /** The documents that were moved with unsaved text. VS Code would save one over a newer file without asking. */
  private readonly unguarded = new Set<string>();
  private readonly subscriptions: vscode.Disposable;

  constructor() {
    const remember = (document: vscode.TextDocument): void => {
      if (document.uri.scheme === "file" && !document.isDirty) {
        this.bases.set(document.uri.toString(), document.getText());
      }
    };
    vscode.workspace.textDocuments.forEach(remember);
    let moving: [vscode.Uri, string | undefined][] = [];
    this.subscriptions = vscode.Disposable.from(
      vscode.workspace.onDidOpenTextDocument(remember),
      vscode.workspace.onDidSaveTextDocument(remember),
      vscode.workspace.onDidCloseTextDocument(({ uri }) => this.bases.delete(uri.toString())),
      vscode.workspace.onDidChangeTextDocument(({ document }) => {
        // The first key typed arrives before the document is marked unsaved, so the disk decides.
        if (document.uri.scheme === "file" && !document.isDirty) {
          const text = document.getText();
          void diskText(document.uri).then((disk) => isSame(text, disk) && this.bases.set(document.uri.toString(), text));
        }
      }),
      vscode.workspace.onWillRenameFiles(({ files }) => {
        const moves = files.map(({ oldUri, newUri }): Move => ({ from: oldUri, to: newUri }));
        moving = documentsUnder(files.map(({ oldUri }) => oldUri))
          .filter((document) => document.isDirty)
          .map(({ uri }) => [afterMoves(uri, moves) ?? uri, this.bases.get(uri.toString())]);
      }),
      vscode.workspace.onDidRenameFiles(() => {
        for (const [uri, base] of moving.splice(0)) {
          this.bases.set(uri.toString(), base ?? "");
          this.unguarded.add(uri.toString());
        }
      }),
      vscode.workspace.onWillSaveTextDocument((event) => {
        if (this.unguarded.delete(event.document.uri.toString())) {
          event.waitUntil(this.rescueNewerFile(event.document).catch(showError));
        }
      }),
    );
  }

  /** Saves or reloads each document at or under `places`. Returns false if the person would rather stop. */
  async settle(title: string, places: vscode.Uri[]): Promise<boolean> {
    const documents = documentsUnder(places);
    // Every question comes before the first save, so that Cancel leaves all as it was.
    const conflicts = new Map<vscode.TextDocument, Choice>();
    for (const document of documents) {
      if (await this.isInConflict(document)) {
        const choice = await ask(title, document);
        if (choice === undefined) {
          return false;
        }
        conflicts.set(document, choice);
      }
    }
    for (const document of documents) {
      const choice = conflicts.get(document);
      if (choice !== undefined) {
        const mine = document.getText();
        this.unguarded.delete(document.uri.toString());
        // VS Code will not save over a newer file that it has not read.
        await revert(document);
        if (choice === KEEP_MINE) {
          await setText(document, mine);
        }
      }
      await save(document);
    }
    await reload(documents);
    return true;
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  /** An extension cannot stop a save, so the text that it would destroy is copied first. */
  private async rescueNewerFile(document: vscode.TextDocument): Promise<void> {
    if (!(await this.isInConflict(document))) {
      return;
    }
    const copy = vscode.Uri.file(`${document.uri.fsPath}.${String(Date.now())}~`);
    await copyFile(document.uri.fsPath, copy.fsPath);
    const [name, kept] = [vscode.workspace.asRelativePath(document.uri), vscode.workspace.asRelativePath(copy)];
    void vscode.window.showWarningMessage(`${name} had changed on disk before you saved it. That text is kept in ${kept}.`, COMPARE).then((choice) => {
      return choice && vscode.commands.executeCommand("vscode.diff", copy, document.uri);
    });
  }

  private async isInConflict(document: vscode.TextDocument): Promise<boolean> {
    const disk = document.isDirty ? await diskText(document.uri) : undefined;
    // Unsaved text that VS Code brought back after a restart has no base. Saving it is guarded by VS Code itself.
    const base = this.bases.get(document.uri.toString());
    return disk !== undefined && base !== undefined && !isSame(base, disk);
  }
}

const KEEP_MINE = "Keep Mine";
const TAKE_DISK = "Take the Newer File";
const COMPARE = "Compare";
type Choice = typeof KEEP_MINE | typeof TAKE_DISK;

async function ask(title: string, document: vscode.TextDocument): Promise<Choice | undefined> {
  const name = vscode.workspace.asRelativePath(document.uri);
  const detail = `Only one of the two texts can be kept. Compare shows both, and stops this change: ${plain(title)}.`;
  // The first button is the one that Enter presses, so it is the one that loses nothing.
  const choice = await vscode.window.showWarningMessage(
    `${name} has changed on disk, and you have unsaved text in it.`,
    { modal: true, detail },
    COMPARE,
    KEEP_MINE,
    TAKE_DISK,
  );
  if (choice === COMPARE) {
    await vscode.commands.executeCommand("workbench.files.action.compareWithSaved", document.uri);
    return undefined;
  }
  return choice;
}

/** Every document was saved before the change, so one that is unsaved after it holds text that the change did not see. */
export function warnOfTyping(document: vscode.TextDocument, moves: Move[]): void {
  if (!document.isDirty) {
    return;
  }
  const name = vscode.workspace.asRelativePath(document.uri);
  const to = afterMoves(document.uri, moves);
  const outcome = to
    ? `That text is only in the old tab. Copy it to ${vscode.workspace.asRelativePath(to)}, then close that tab without saving.`
    : "Its tab may lack the change, so compare it with the file before you save.";
  void vscode.window.showWarningMessage(`You typed in ${name} while the change was written. ${outcome}`, COMPARE).then((choice) => {
    if (choice === undefined) {
      return undefined;
    }
    return to
      ? vscode.commands.executeCommand("vscode.diff", document.uri, to)
      : vscode.commands.executeCommand("workbench.files.action.compareWithSaved", document.uri);
  });
}

export function documentsUnder(places: vscode.Uri[]): vscode.TextDocument[] {
  return vscode.workspace.textDocuments.filter((document) => places.some((place) => isWithin(document.uri, place)));
}

export async function save(document: vscode.TextDocument): Promise<void> {
  if (document.isDirty && !(await document.save())) {
    throw new Error(`${vscode.workspace.asRelativePath(document.uri)} could not be saved, or was typed in meanwhile, so nothing was changed. Save or close it, then try again.`);
  }
}

/** Replaces the text from the first line that differs. */
export async function setText(document: vscode.TextDocument, text: string): Promise<void> {
  const old = document.getText();
  const shorter = Math.min(old.length, text.length);
  let head = 0;
  while (head < shorter && old[head] === text[head]) {
    head++;
  }
  // From the start of a line, since an edit cannot begin inside a line end or a character.
  head = old.slice(0, head).lastIndexOf("\n") + 1;
  const edit = new vscode.WorkspaceEdit();
  edit.replace(document.uri, new vscode.Range(document.positionAt(head), document.positionAt(old.length)), text.slice(head));
  if (old !== text && !(await vscode.workspace.applyEdit(edit))) {
    throw new Error(`${vscode.workspace.asRelativePath(document.uri)} could not be edited, so nothing was changed. Try again.`);
  }
}

/** Brings saved documents up to date with the disk. VS Code does it alone wherever its file watcher works. */
export async function reload(documents: vscode.TextDocument[]): Promise<void> {
  const deadline = Date.now() + WATCHER_PATIENCE_MS;
  for (const document of documents) {
    while (await isBehind(document)) {
      if (Date.now() > deadline) {
        await revert(document);
        break;
      }
      await new Promise((resolve) => setTimeout(resolve, 50));
    }
  }
}

async function isBehind(document: vscode.TextDocument): Promise<boolean> {
  const disk = await diskText(document.uri);
  return !document.isDirty && !document.isClosed && disk !== undefined && !isSame(document.getText(), disk);
}

/** VS Code can revert only the active editor, so the document is shown for a moment. */
async function revert(document: vscode.TextDocument): Promise<void> {
  const wasDirty = document.isDirty;
  const front = vscode.window.activeTextEditor;
  await vscode.window.showTextDocument(document, { preview: false });
  if (vscode.window.activeTextEditor?.document === document && document.isDirty === wasDirty) {
    await vscode.commands.executeCommand("workbench.action.files.revert");
  }
  if (front !== undefined && front.document !== document) {
    await vscode.window.showTextDocument(front.document, front.viewColumn);
  }
}

/** Undefined when there is no such file. */
function diskText(uri: vscode.Uri): Promise<string | undefined> {
  return readFile(uri.fsPath).then(
    (bytes) => new TextDecoder(bytes[0] === 0xff ? "utf-16le" : "utf-8").decode(bytes),
    () => undefined,
  );
}

/** VS Code gives a document one kind of line end, whatever its file has. */
function isSame(text: string, disk: string | undefined): boolean {
  return text.replace(/\r\n?/g, "\n") === disk?.replace(/\r\n?/g, "\n");
}
