// Wording that several parts of the extension share, and the notices. Every notice goes through this file, which makes it plain.

import * as vscode from "vscode";
import { MissingBinary } from "./binary";
import type { Room, Stage, Standing, Task } from "./protocol";

export type Costed = Stage | Room | Task;

export function tokens(count: number): string {
  return `${count.toLocaleString("en-US")} tokens`;
}

export function isOverBudget(costed: Pick<Costed, "tokens" | "budget">): boolean {
  return costed.tokens > costed.budget;
}

/** The tooltip of a stage, a room or a task. It is not markdown, because it holds the user's file names. */
export function describe(costed: Pick<Costed, "name" | "tokens" | "budget">, stage?: Standing): string {
  const cost = `${tokens(costed.tokens)}, ${isOverBudget(costed) ? "over" : "within"} the budget of ${tokens(costed.budget)}`;
  const lines = stage ? [`${costed.name}: ${standing(stage)}`, stage.reason, stage.step, cost] : [costed.name, cost];
  return lines.filter(Boolean).join("\n");
}

export function standing({ state, review, unread }: Standing): string {
  const missed = unread.length === 1 ? "missed an input" : `missed ${String(unread.length)} inputs`;
  return [state, ...(unread.length > 0 ? [missed] : []), ...(review ? [review === "due" ? "to review" : "approved"] : [])].join(", ");
}

/** The server puts names in backticks, which notices and views would show as they are. A notice would also turn a workspace's `[text](command:…)` into a link. */
export function plain(text: string): string {
  return text.replaceAll("`", "").replaceAll("](", "] (");
}

/** Starts with a capital, unless it starts with a name. */
export function sentence(text: string): string {
  return plain(text.charAt(0).toUpperCase() + text.slice(1));
}

/** A refusal of the server's has its names `marked` with backticks, by which `sentence` knows them. */
export function messageOf(error: unknown): string {
  return error instanceof Error ? ((error as { marked?: string }).marked ?? error.message) : String(error);
}

/** Gives the button that was pressed. */
export function inform<Button extends string>(message: string, ...buttons: Button[]): Thenable<Button | undefined> {
  return vscode.window.showInformationMessage(plain(message), ...buttons);
}

export function warn<Button extends string>(message: string, ...buttons: Button[]): Thenable<Button | undefined> {
  return vscode.window.showWarningMessage(plain(message), ...buttons);
}

/** Enter presses the first button. */
export function askInDialog<Button extends string>(message: string, detail: string, ...buttons: Button[]): Thenable<Button | undefined> {
  return vscode.window.showWarningMessage(plain(message), { modal: true, detail: plain(detail) }, ...buttons);
}

export function showError(error: unknown): void {
  const actions = error instanceof MissingBinary ? [error.remedy] : [];
  void vscode.window.showErrorMessage(`ICM: ${plain(messageOf(error))}`, ...actions).then((action) => {
    if (action !== undefined) {
      void vscode.commands.executeCommand(action.command, ...action.arguments);
    }
  });
}
