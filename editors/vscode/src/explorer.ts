// Lets a person stop a rename or a drag in the Explorer. VS Code makes the move whatever an
// extension answers, so it is moved back, and the server hears of neither move.

import * as vscode from "vscode";
import type { Middleware } from "vscode-languageclient/node";

export class ExplorerMoves {
  private state: "idle" | "planning" | "held" | "movingBack" = "idle";

  readonly middleware: Middleware["workspace"] = {
    willRenameFiles: async (event, next) => {
      if (this.state === "movingBack") {
        return null;
      }
      this.state = "planning";
      try {
        return await next(event);
      } finally {
        this.leave("planning");
      }
    },
    didRenameFiles: async (event, next) => {
      if (this.state === "held") {
        await this.moveBack(event);
      } else if (this.state !== "movingBack") {
        this.state = "idle";
        await next(event);
      }
    },
  };

  /** Holds the move under way until `consent` is given. VS Code waits only a minute for it. */
  async holdFor(consent: Promise<boolean>): Promise<boolean> {
    if (this.state !== "planning") {
      return consent;
    }
    this.state = "held";
    return (await consent) && this.leave("held");
  }

  /** False when the move is no longer in that state. */
  private leave(state: "planning" | "held"): boolean {
    const isCurrent = this.state === state;
    if (isCurrent) {
      this.state = "idle";
    }
    return isCurrent;
  }

  private async moveBack({ files }: vscode.FileRenameEvent): Promise<void> {
    this.state = "movingBack";
    const edit = new vscode.WorkspaceEdit();
    for (const { oldUri, newUri } of files) {
      edit.renameFile(newUri, oldUri);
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
