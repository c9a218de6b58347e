// Lets a person stop a rename or a drag in the Explorer. The server hears of such a move once it is
// made, so stopping it means moving it back, which the server is not told of.

import * as vscode from "vscode";
import type { Middleware } from "vscode-languageclient/node";
import type { Move } from "./uris";

export class ExplorerMoves {
  private isMovingBack = false;

  readonly middleware: Middleware["workspace"] = {
    willRenameFiles: async (event, next) => (this.isMovingBack ? null : next(event)),
    didRenameFiles: async (event, next) => (this.isMovingBack ? undefined : next(event)),
  };

  async moveBack(moves: Move[]): Promise<void> {
    const edit = new vscode.WorkspaceEdit();
    for (const { from, to } of moves) {
      edit.renameFile(to, from);
    }
    this.isMovingBack = true;
    try {
      const isBack = await vscode.workspace.applyEdit(edit);
      void (isBack
        ? vscode.window.showInformationMessage("The move was stopped, and every file is where it was.")
        : vscode.window.showWarningMessage("The files have moved, but the paths to them were not fixed. Undo in the Explorer moves them back."));
    } finally {
      this.isMovingBack = false;
    }
  }
}
