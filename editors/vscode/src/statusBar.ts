// The status bar item: the cost of the stage or room that the open file is in.

import * as vscode from "vscode";
import { describe, isOverBudget, tokens } from "./messages";
import type { Stages } from "./stages";

export function statusBar(stages: Stages): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("cost", vscode.StatusBarAlignment.Left);
  item.name = "ICM Cost";

  const update = (): void => {
    const costed = stages.stageOrRoomAt(vscode.window.activeTextEditor?.document.uri);
    if (costed === undefined) {
      item.hide();
      return;
    }
    item.text = `$(layers) ${costed.name}: ${tokens(costed.tokens)}`;
    // With no argument, a click would show the task under the cursor.
    item.command = { title: "Show Cost", command: "icmLsp.showCost", arguments: [{ uri: costed.uri }] };
    item.tooltip = describe(costed);
    item.backgroundColor = isOverBudget(costed) ? new vscode.ThemeColor("statusBarItem.warningBackground") : undefined;
    item.show();
  };

  return vscode.Disposable.from(item, stages.onDidChange(update), vscode.window.onDidChangeActiveTextEditor(update));
}
