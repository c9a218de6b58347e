// Copies of texts that are about to be replaced. They go in `.icm/kept`, which git ignores and no agent is given.

import { existsSync, lstatSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import * as path from "node:path";
import * as vscode from "vscode";
import { plain } from "./messages";

export function keepText(document: vscode.TextDocument): vscode.Uri {
  return keep(document.uri, "unsaved", document.getText());
}

/** Undefined when there is no such file. */
export function keepFile(uri: vscode.Uri): vscode.Uri | undefined {
  return existsSync(uri.fsPath) ? keep(uri, "saved", readFileSync(uri.fsPath)) : undefined;
}

function keep(uri: vscode.Uri, kind: "saved" | "unsaved", contents: string | Buffer): vscode.Uri {
  const home = vscode.workspace.getWorkspaceFolder(uri)?.uri.fsPath ?? path.dirname(uri.fsPath);
  const folder = path.join(home, ".icm", "kept");
  for (const place of [path.dirname(folder), folder]) {
    if (lstatSync(place, { throwIfNoEntry: false })?.isSymbolicLink()) {
      throw new Error(`${place} is a link, so no copy of your text can be kept there. Remove the link, then try again.`);
    }
  }
  mkdirSync(folder, { recursive: true });
  create(path.join(folder, ".gitignore"), "*\n");
  const time = new Date().toISOString().slice(0, 19).replaceAll(":", "");
  for (let number = 1; ; number++) {
    const copy = path.join(folder, `${time}-${String(number)}-${kind}-${path.basename(uri.fsPath)}`);
    if (create(copy, contents)) {
      return vscode.Uri.file(copy);
    }
  }
}

/** False when the name is taken. */
function create(file: string, contents: string | Buffer): boolean {
  try {
    writeFileSync(file, contents, { flag: "wx", flush: true });
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "EEXIST") {
      return false;
    }
    throw error;
  }
}

/** Says where a text is kept, and offers to show it beside `file`. */
export function announceKept(what: string, copy: vscode.Uri, file: vscode.Uri): void {
  const message = `${what} is kept in ${vscode.workspace.asRelativePath(copy)}.`;
  void vscode.window.showWarningMessage(plain(message), "Compare").then((choice) => {
    return choice && (existsSync(file.fsPath) ? vscode.commands.executeCommand("vscode.diff", copy, file) : vscode.commands.executeCommand("vscode.open", copy));
  });
}
