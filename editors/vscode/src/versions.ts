// Bringing back an earlier version of an output.

import * as vscode from "vscode";
import { makeChange } from "./makeChange";
import { plain } from "./messages";
import { type Target, uriOf } from "./prompts";
import type { Server } from "./server";

const AUTHORS = { agent: "by the agent", person: "by you", unknown: "author unknown" };

/** The editor's menu passes a URI, and the Stages view a row. */
export async function restoreVersion(server: Server, target: Target | vscode.Uri): Promise<void> {
  const uri = (target instanceof vscode.Uri ? target : uriOf(target))?.toString();
  if (uri === undefined) {
    throw new Error("Open one of a stage's outputs first.");
  }
  const { path, versions, notes } = await server.run("icm.history", { uri });
  if (versions.length === 0) {
    throw new Error(plain(notes.join(" ")));
  }
  const choices = versions.map(({ number, by, time, current, summary }) => ({
    label: `Version ${String(number)}${current ? " (current)" : ""}`,
    description: `${AUTHORS[by]}, ${new Date(time).toLocaleString(vscode.env.language, { dateStyle: "medium", timeStyle: "short" })}`,
    // A person's `$(…)` would be drawn as an icon.
    detail: summary.replaceAll("$(", "\\$("),
    number,
  }));
  const options = { title: `Which version of ${path}?`, placeHolder: "The text that it replaces is kept too", matchOnDescription: true, matchOnDetail: true };
  const choice = await vscode.window.showQuickPick(choices.reverse(), options);
  if (choice !== undefined) {
    await makeChange(server, "icm.restore", { uri, number: choice.number });
  }
}
