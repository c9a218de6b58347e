// The commands that split a file: moving one section out, and adopting one large map.

import * as vscode from "vscode";
import { makeChange } from "./makeChange";
import { plain, tokens } from "./messages";
import { askText, type Target, uriOf } from "./prompts";
import type { Server } from "./server";
import { adoptable } from "./stages";
import { openFile } from "./tabs";

const HEADING = /^ {0,3}#{1,6}\s+(.*?)[\s#]*$/;

export async function moveSection(server: Server, target: Target): Promise<void> {
  const place = target?.uri !== undefined && target.line !== undefined ? target : await actionAtCursor();
  const uri = uriOf(place);
  const document = vscode.workspace.textDocuments.find((open) => open.uri.toString() === uri?.toString());
  if (uri === undefined || place?.line === undefined) {
    throw new Error("Put the cursor in the section that you want to move, in a file of a workspace.");
  }
  const heading = HEADING.exec(document?.lineAt(place.line).text ?? "")?.[1];
  const name = await askText({
    title: `Move ${heading === undefined ? "the section" : `"${heading}"`} to its own file`,
    prompt: "The new file, from the workspace's folder.",
    value: place.suggestedName,
  });
  if (name !== undefined) {
    await makeChange(server, "icm.moveSection", { uri: uri.toString(), line: place.line, name });
  }
}

/** The argument of the server's own action on the nearest heading above the cursor, which has a name to suggest. */
async function actionAtCursor(): Promise<Target> {
  const editor = vscode.window.activeTextEditor;
  for (let line = editor?.selection.active.line ?? -1; editor !== undefined && line >= 0; line--) {
    if (HEADING.test(editor.document.lineAt(line).text)) {
      const { uri } = editor.document;
      const actions = await vscode.commands.executeCommand<vscode.CodeAction[]>("vscode.executeCodeActionProvider", uri, new vscode.Range(line, 0, line, 0));
      const action = actions.find(({ command }) => command?.command === "icm.moveSection");
      return (action?.command?.arguments?.[0] as Target) ?? { uri: uri.toString(), line };
    }
  }
  return undefined;
}

export async function adopt(server: Server, target: Target): Promise<void> {
  const uri = await chooseMap(server, target);
  if (uri === undefined) {
    return;
  }
  const { map, sections } = await server.run("icm.sections", { uri });
  const name = vscode.workspace.asRelativePath(vscode.Uri.parse(map));
  const items = sections.flatMap(({ title, tokens: count, to }) =>
    to === null ? [] : [{ label: title, description: tokens(count), detail: `Moves to ${to}`, picked: true }],
  );
  if (items.length === 0) {
    throw new Error(`${name} has no section that is long enough to be worth a file of its own.`);
  }
  const staying = sections.filter(({ to }) => to === null);
  const total = sections.reduce((sum, section) => sum + section.tokens, 0);
  const moved = await vscode.window.showQuickPick(
    [...items, ...staying.map((section) => ({ label: section.title, description: tokens(section.tokens), detail: plain(`Stays either way: ${section.reason ?? "it is short"}`), picked: false }))],
    {
      title: `Split ${name}, which loads ${tokens(total)} in every conversation`,
      placeHolder: "Untick a section that the agent should always read",
      canPickMany: true,
      ignoreFocusOut: true,
    },
  );
  const keep = items.filter((item) => !moved?.includes(item)).map(({ label }) => label);
  if (keep.length < items.length) {
    const change = await makeChange(server, "icm.adopt", { uri: map, keep });
    if (change?.open === null) {
      await openFile(vscode.Uri.parse(map));
    }
  }
}

async function chooseMap(server: Server, target: Target): Promise<string | undefined> {
  const front = uriOf(target);
  if (front !== undefined && /\/(CLAUDE|AGENTS|IDENTITY)\.md$/.test(front.path)) {
    return front.toString();
  }
  const maps = (await adoptable(server)).map(({ map }) => ({ label: vscode.workspace.asRelativePath(vscode.Uri.parse(map)), map }));
  if (maps.length === 0) {
    throw new Error("There is no long CLAUDE.md or AGENTS.md at the top of this folder. Open the one that you want to split, then try again.");
  }
  return (maps.length === 1 ? maps[0] : await vscode.window.showQuickPick(maps, { title: "Which map?" }))?.map;
}
