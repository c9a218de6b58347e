// Copies of texts that are about to be replaced. They go in `.icm/kept`, which git ignores and no agent is given.

import { cpSync, existsSync, lstatSync, mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import * as path from "node:path";
import * as vscode from "vscode";
import { warn } from "./messages";

/** Only the person may read a copy, since that may be so of its file. */
const NEW_FILE = { flag: "wx", flush: true, mode: 0o600 };

export function keepText(document: vscode.TextDocument): vscode.Uri {
  const copy = placeFor(document.uri, "unsaved");
  writeFileSync(copy.fsPath, document.getText(), NEW_FILE);
  return copy;
}

/** Copies a file or a folder. Undefined when there is none. */
export function keepFile(uri: vscode.Uri): vscode.Uri | undefined {
  if (!existsSync(uri.fsPath)) {
    return undefined;
  }
  const copy = placeFor(uri, "saved");
  if (statSync(uri.fsPath).isDirectory()) {
    cpSync(uri.fsPath, copy.fsPath, { recursive: true });
  } else {
    writeFileSync(copy.fsPath, readFileSync(uri.fsPath), NEW_FILE);
  }
  return copy;
}

/** A name that is free, in a folder that exists. */
function placeFor(uri: vscode.Uri, kind: "saved" | "unsaved"): vscode.Uri {
  const home = vscode.workspace.getWorkspaceFolder(uri)?.uri.fsPath ?? path.dirname(uri.fsPath);
  const folder = path.join(home, ".icm", "kept");
  for (const place of [path.dirname(folder), folder]) {
    if (lstatSync(place, { throwIfNoEntry: false })?.isSymbolicLink()) {
      throw new Error(`${place} is a link, so no copy of your text can be kept there. Remove the link, then try again.`);
    }
  }
  mkdirSync(folder, { recursive: true });
  const gitignore = path.join(folder, ".gitignore");
  if (isFree(gitignore)) {
    writeFileSync(gitignore, "*\n");
  }
  const time = new Date().toISOString().slice(0, 19).replaceAll(":", "");
  for (let number = 1; ; number++) {
    const copy = path.join(folder, `${time}-${String(number)}-${kind}-${path.basename(uri.fsPath)}`);
    if (isFree(copy)) {
      return vscode.Uri.file(copy);
    }
  }
}

function isFree(file: string): boolean {
  return lstatSync(file, { throwIfNoEntry: false }) === undefined;
}

/** Says where a text is kept, and offers to show it beside `file`. */
export function announceKept(what: string, copy: vscode.Uri, file: vscode.Uri): void {
  const message = `${what} is kept in ${vscode.workspace.asRelativePath(copy)}.`;
  void warn(message, ...(statSync(copy.fsPath).isFile() ? ["Compare"] : [])).then((choice) => {
    return choice && (existsSync(file.fsPath) ? vscode.commands.executeCommand("vscode.diff", copy, file) : vscode.commands.executeCommand("vscode.open", copy));
  });
}
