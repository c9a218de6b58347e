// Connect My Agent: has the server add icm-lsp to the project's settings for one agent.

import * as vscode from "vscode";
import { makeChange } from "./makeChange";
import { chooseWorkspace, type Target } from "./prompts";
import type { Server } from "./server";
import type { Stages } from "./stages";

const TOOLS = "It gets tools to ask for a stage's inputs, the status and a check.";
const AGENTS = [
  { label: "Claude Code", agent: "claude", detail: "You see what it read. It stops at gates, and asks before it writes over your edits." },
  { label: "Codex", agent: "codex", detail: TOOLS },
  { label: "Gemini CLI", agent: "gemini", detail: TOOLS },
  { label: "Cursor", agent: "cursor", detail: TOOLS },
  { label: "Copilot", agent: "copilot", detail: TOOLS },
] as const;

export async function connect(server: Server, stages: Stages, target: Target): Promise<void> {
  const workspace = await chooseWorkspace(stages, target);
  const choice = workspace && (await vscode.window.showQuickPick(AGENTS, { title: "Which agent do you use?" }));
  if (workspace !== undefined && choice !== undefined) {
    // An agent inside the editor starts in the open folder, which may hold several workspaces.
    const folder = vscode.workspace.getWorkspaceFolder(vscode.Uri.parse(workspace.uri));
    await makeChange(server, "icm.connect", { uri: folder?.uri.toString() ?? workspace.uri, agent: choice.agent });
  }
}
