// Wording that several parts of the extension share.

import * as vscode from "vscode";
import { MissingBinary } from "./binary";
import type { Costed, Stage } from "./protocol";

export function tokens(count: number): string {
  return `${count.toLocaleString("en-US")} tokens`;
}

export function isOverBudget(costed: Costed): boolean {
  return costed.tokens > costed.budget;
}

/** The tooltip of a stage, a room or a task. It is plain text, because it holds the user's file names. */
export function describe(costed: Stage | Costed): string {
  const cost = `${tokens(costed.tokens)}, ${isOverBudget(costed) ? "over" : "within"} the budget of ${tokens(costed.budget)}`;
  if (!("state" in costed)) {
    return `${costed.name}\n${cost}`;
  }
  const state = costed.reason === null ? costed.state : `${costed.state}: ${costed.reason}`;
  return `${costed.name} is ${state}\n${cost}`;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function showError(error: unknown): void {
  const actions = error instanceof MissingBinary ? ["Open Settings"] : [];
  void vscode.window.showErrorMessage(`ICM: ${messageOf(error)}`, ...actions).then((action) => {
    if (action !== undefined) {
      void vscode.commands.executeCommand("workbench.action.openSettings", "icm.path");
    }
  });
}
