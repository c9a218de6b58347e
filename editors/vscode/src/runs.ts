// The commands about a run: approving a stage's output, marking it done, tracing it, and showing reads and edits.

import * as vscode from "vscode";
import { chooseRun, chooseStage, chooseWorkspace, type Target, uriOf } from "./prompts";
import type { Server } from "./server";
import type { Stages } from "./stages";

export async function record(command: "icm.approve" | "icm.done", server: Server, stages: Stages, target: Target): Promise<void> {
  const stage = await chooseStage(stages, target);
  const choice = stage && (await chooseRun(stages, stage, target));
  if (stage !== undefined && choice !== undefined) {
    await server.run(command, { uri: stage.uri, run: choice.run });
  }
}

/** Traces the line that the cursor is on, or a whole output. */
export async function trace(server: Server, report: vscode.OutputChannel, target: Target, extent: "line" | "file"): Promise<void> {
  const uri = uriOf(target);
  if (uri === undefined) {
    throw new Error("Open one of a stage's outputs first.");
  }
  const line = extent === "line" ? vscode.window.activeTextEditor?.selection.active.line : undefined;
  report.replace(await server.run("icm.trace", { uri: uri.toString(), line }));
  report.show(true);
}

export async function showReads(server: Server, stages: Stages, report: vscode.OutputChannel, target: Target): Promise<void> {
  const stage = await chooseStage(stages, target);
  const choice = stage && (await chooseRun(stages, stage, target));
  if (stage !== undefined && choice !== undefined) {
    report.replace(await server.run("icm.reads", { uri: stage.uri, run: choice.run }));
    report.show(true);
  }
}

export async function showEdits(server: Server, stages: Stages, report: vscode.OutputChannel, target: Target): Promise<void> {
  const workspace = await chooseWorkspace(stages, target);
  if (workspace !== undefined) {
    report.replace(await server.run("icm.edits", { uri: workspace.uri }));
    report.show(true);
  }
}

/** Tells the editor's menu whether the file in front is an output, which can be traced. */
export function markOutputs(stages: Stages): vscode.Disposable {
  const update = (): void => {
    void vscode.commands.executeCommand("setContext", "icmLsp.inOutput", stages.writerOf(vscode.window.activeTextEditor?.document.uri) !== undefined);
  };
  return vscode.Disposable.from(stages.onDidChange(update), vscode.window.onDidChangeActiveTextEditor(update));
}
