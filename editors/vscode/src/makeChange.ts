// The one way in which a command has the server make a change, after showing it if the person wants that.

import * as vscode from "vscode";
import type { Changed, Commands } from "./protocol";
import type { Server } from "./server";
import { openFile } from "./tabs";

type ChangeCommand = { [C in keyof Commands]: Commands[C]["result"] extends Changed ? C : never }[keyof Commands];

const PREVIEW = "icm-preview";
const diffs = new Map<string, string>();
let previewsShown = 0;

export function providePreviews(): vscode.Disposable {
  return vscode.workspace.registerTextDocumentContentProvider(PREVIEW, { provideTextDocumentContent: ({ query }) => diffs.get(query) });
}

/** Opens what the change made. Undefined if it was cancelled, which needs no message. */
export async function makeChange<C extends ChangeCommand>(server: Server, command: C, argument: Commands[C]["argument"]): Promise<Changed | undefined> {
  // Files can change while a preview is read, so the change is made only once it is still the one that was accepted.
  let accepted: string | undefined;
  while (vscode.workspace.getConfiguration("icm").get<boolean>("previewChanges")) {
    const { diff } = await server.run(command, { ...argument, dryRun: true });
    if (!diff || diff === accepted) {
      break;
    }
    const question = accepted === undefined ? "This is a preview, and nothing is written yet." : "Files have changed, so this is a new preview. Nothing is written yet.";
    if (!(await isAccepted(diff, question))) {
      return undefined;
    }
    accepted = diff;
  }
  const change = await server.run(command, argument);
  await server.caughtUp;
  if (change.open !== null) {
    await openFile(vscode.Uri.parse(change.open));
  }
  return change.applied ? change : undefined;
}

/** Shows a diff in a tab that cannot be edited. A dialog would keep the person from scrolling it, so a notice asks. */
async function isAccepted(diff: string, question: string): Promise<boolean> {
  const uri = vscode.Uri.from({ scheme: PREVIEW, path: "/Preview.diff", query: String(++previewsShown) });
  diffs.set(uri.query, diff);
  await openFile(uri);
  const answer = await vscode.window.showWarningMessage(question, "Make the Change", "Cancel");
  const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
  await vscode.window.tabGroups.close(tabs.filter(({ input }) => input instanceof vscode.TabInputText && input.uri.toString() === uri.toString()));
  diffs.delete(uri.query);
  return answer === "Make the Change";
}
