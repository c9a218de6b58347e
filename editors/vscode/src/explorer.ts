// Lets a person stop a rename or a drag in the Explorer. VS Code makes the move whatever an
// extension answers, so it is moved back, and the server hears of neither move.

import * as vscode from "vscode";
import type { Middleware } from "vscode-languageclient/node";
import type { Move } from "./uris";

export class ExplorerMoves {
  private state: "idle" | "aboutToMove" | "movingBack" = "idle";
  /** Whether the move that VS Code is about to make may stay. */
  private consent = Promise.resolve(true);

  readonly middleware: Middleware["workspace"] = {
    willRenameFiles: async (event, next) => {
      if (this.state === "movingBack") {
        return null;
      }
      this.state = "aboutToMove";
      this.consent = Promise.resolve(true);
      return next(event);
    },
    didRenameFiles: async (event, next) => {
      if (this.state === "movingBack") {
        return;
      }
      const { consent } = this;
      this.state = "idle";
      this.consent = Promise.resolve(true);
      // VS Code waits only a minute, so the question may still be open.
      await ((await consent) ? next(event) : this.moveBack(event.files.map(({ oldUri, newUri }) => ({ from: oldUri, to: newUri }))));
    },
  };

  /** Takes the moves back unless `consent` is given. Those of Ctrl+Z are made already; any others are still to come. */
  async undoUnless(consent: Promise<boolean>, moves: Move[]): Promise<void> {
    if (this.state === "aboutToMove") {
      this.consent = consent;
    } else if (!(await consent)) {
      await this.moveBack(moves);
    }
  }

  private async moveBack(moves: Move[]): Promise<void> {
    this.state = "movingBack";
    const edit = new vscode.WorkspaceEdit();
    for (const { from, to } of moves) {
      edit.renameFile(to, from);
    }
    try {
      const isBack = await vscode.workspace.applyEdit(edit);
      void (isBack
        ? vscode.window.showInformationMessage("The move was stopped, and every file is where it was.")
        : vscode.window.showWarningMessage("The files have moved, but the paths to them were not fixed. Undo in the Explorer moves them back."));
    } finally {
      this.state = "idle";
    }
  }
}
