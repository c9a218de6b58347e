// The command that makes a workspace: a few questions, then the server's `icm.init`.

import * as vscode from "vscode";
import { makeChange } from "./makeChange";
import { askInDialog, messageOf, sentence } from "./messages";
import { askText } from "./prompts";
import type { Init } from "./protocol";
import type { Server } from "./server";
import { openFile } from "./tabs";

const STARTS: (vscode.QuickPickItem & { init: Omit<Init, "uri">; named?: string })[] = [
  { label: "Pipeline", detail: "Your own stages, run in order", init: { topology: "pipeline" }, named: "stages" },
  { label: "Hub", detail: "One input, and stages that work on it independently", init: { topology: "hub" }, named: "stages" },
  { label: "Loose", detail: "Rooms with no order; files go from draft to review to final", init: { topology: "loose" }, named: "rooms" },
  { label: "Example: blog post", detail: "From a video transcript to a blog post", init: { template: "blog-post" } },
  { label: "Example: job application", detail: "From a job description to a résumé and cover letter", init: { template: "job-application" } },
  { label: "Example: code review", detail: "From a pull request's diff to a review", init: { template: "code-review" } },
];

const MAPS = [
  { label: "CLAUDE.md", detail: "For Claude Code" },
  { label: "AGENTS.md", detail: "For agents that read AGENTS.md" },
  { label: "IDENTITY.md", detail: "For several agents: the files for Claude Code, Cursor, Windsurf and Copilot are generated from it" },
];

export async function newWorkspace(server: Server): Promise<void> {
  const folder = await chooseFolder();
  if (folder === undefined || !(await mayCreateIn(server, folder))) {
    return;
  }
  const start = await askStart(server, folder.toString());
  const map = start && (await vscode.window.showQuickPick(MAPS, { title: "Which file does your agent read first?", ignoreFocusOut: true }));
  if (!start || !map || !(await makeChange(server, "icm.init", { ...start, map: map.label }))) {
    return;
  }
  if (vscode.workspace.getWorkspaceFolder(folder) === undefined) {
    await vscode.commands.executeCommand("vscode.openFolder", folder, { forceNewWindow: vscode.workspace.workspaceFolders !== undefined });
  } else {
    await openFile(vscode.Uri.joinPath(folder, map.label));
    await vscode.commands.executeCommand("icmLsp.stages.focus", { preserveFocus: true });
  }
}

async function chooseFolder(): Promise<vscode.Uri | undefined> {
  const open = (vscode.workspace.workspaceFolders ?? []).map(({ name, uri }) => ({ label: name, description: uri.fsPath, uri }));
  if (open.length > 0) {
    const choice = await vscode.window.showQuickPick([...open, { label: "Another folder…", uri: undefined }], {
      title: "Where should the workspace go?",
      ignoreFocusOut: true,
    });
    if (choice === undefined || choice.uri !== undefined) {
      return choice?.uri;
    }
  }
  const picked = await vscode.window.showOpenDialog({ canSelectFiles: false, canSelectFolders: true, openLabel: "Create Workspace Here" });
  return picked?.[0];
}

/** Says what the folder holds already, before any question is answered for nothing. */
async function mayCreateIn(server: Server, folder: vscode.Uri): Promise<boolean> {
  const { message, canCreate } = await server.run("icm.beforeInit", { uri: folder.toString() });
  if (message === null) {
    return true;
  }
  const buttons = canCreate ? ["Continue"] : [];
  return (await askInDialog(`${sentence(message)}.`, "", ...buttons)) === "Continue";
}

async function askStart(server: Server, uri: string): Promise<Init | undefined> {
  const start = await vscode.window.showQuickPick(STARTS, { title: "What kind of workspace?", ignoreFocusOut: true });
  if (start?.named === undefined) {
    return start && { ...start.init, uri };
  }
  const withNames = (names: string): Init => ({ ...start.init, uri, stages: listOf(names).join(",") });
  const names = await askText({
    title: `Name the ${start.named}`,
    prompt: "Separate them with commas.",
    value: "research, draft, review",
    // The server knows which names will do, and a dry run asks it.
    validateInput: (value) => {
      if (listOf(value).length === 0) {
        return "Give at least one name.";
      }
      return server.run("icm.init", { ...withNames(value), dryRun: true }).then(() => undefined, (error: unknown) => sentence(messageOf(error)));
    },
  });
  return names === undefined ? undefined : withNames(names);
}

function listOf(names: string): string[] {
  return names.split(",").map((name) => name.trim()).filter((name) => name !== "");
}
