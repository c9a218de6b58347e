// Shows a change as a diff before it is made.

import * as vscode from "vscode";
import { openFile } from "./tabs";

const PREVIEW = "icm-preview";
const ADVICE = 'This is a preview. Press "Make the Change" at the top right, or close this tab to cancel.';
let previewsShown = 0;
let shown: { diff: string; answer: (isAccepted: boolean) => void } | undefined;

export function providePreviews(): vscode.Disposable {
  return vscode.Disposable.from(
    vscode.workspace.registerTextDocumentContentProvider(PREVIEW, { provideTextDocumentContent: () => shown && `${ADVICE}\n\n${shown.diff}` }),
    vscode.commands.registerCommand("icmLsp.acceptPreview", () => shown?.answer(true)),
  );
}

/**
 * Shows a diff in a tab that cannot be edited. The button is the tab's own, since a dialog would keep the person from
 * scrolling, and a notice fades while they read. Closing the tab cancels, and so does a newer preview.
 */
export async function isAccepted(diff: string): Promise<boolean> {
  const uri = vscode.Uri.from({ scheme: PREVIEW, path: "/Preview.diff", query: String(++previewsShown) });
  const { tabGroups } = vscode.window;
  const ownTabs = (): vscode.Tab[] =>
    tabGroups.all.flatMap(({ tabs }) => tabs).filter(({ input }) => input instanceof vscode.TabInputText && input.uri.toString() === uri.toString());
  const listeners: vscode.Disposable[] = [];
  shown?.answer(false);
  try {
    return await new Promise<boolean>((answer, fail) => {
      shown = { diff, answer };
      let hasOpened = false;
      const cancelIfClosed = (): void => {
        if (ownTabs().length > 0) {
          hasOpened = true;
        } else if (hasOpened) {
          answer(false);
        }
      };
      listeners.push(tabGroups.onDidChangeTabs(cancelIfClosed), tabGroups.onDidChangeTabGroups(cancelIfClosed));
      openFile(uri).catch(fail);
    });
  } finally {
    vscode.Disposable.from(...listeners).dispose();
    await tabGroups.close(ownTabs());
  }
}
