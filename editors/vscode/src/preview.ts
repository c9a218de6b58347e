// Shows a change as a diff before it is made.

import * as vscode from "vscode";
import { openFile } from "./tabs";

const PREVIEW = "icm-preview";
const diffs = new Map<string, string>();
let previewsShown = 0;

export function providePreviews(): vscode.Disposable {
  return vscode.workspace.registerTextDocumentContentProvider(PREVIEW, { provideTextDocumentContent: ({ query }) => diffs.get(query) });
}

/** Shows a diff in a tab that cannot be edited. A dialog would keep the person from scrolling it, so a notice asks. */
export async function isAccepted(diff: string): Promise<boolean> {
  const uri = vscode.Uri.from({ scheme: PREVIEW, path: "/Preview.diff", query: String(++previewsShown) });
  diffs.set(uri.query, diff);
  await openFile(uri);
  const answer = await vscode.window.showWarningMessage("This is a preview, and nothing is written yet.", "Make the Change", "Cancel");
  const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
  await vscode.window.tabGroups.close(tabs.filter(({ input }) => input instanceof vscode.TabInputText && input.uri.toString() === uri.toString()));
  diffs.delete(uri.query);
  return answer === "Make the Change";
}
