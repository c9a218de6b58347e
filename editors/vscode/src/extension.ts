// The entry point: connects the server, the views and the commands.

import * as vscode from "vscode";
import { addRoom, addStage, moveStage, renameStage } from "./changeStages";
import { showError } from "./messages";
import { newWorkspace } from "./newWorkspace";
import { showPipeline } from "./pipelinePage";
import type { Target } from "./prompts";
import { copyContext, showCost } from "./readStages";
import { Server } from "./server";
import { Stages } from "./stages";
import { stagesView } from "./stagesView";
import { statusBar } from "./statusBar";
import { suggestWhileTyping } from "./suggest";

let activeServer: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const server = new Server(context);
  const stages = new Stages(server);
  const costReport = vscode.window.createOutputChannel("ICM Cost");

  // The prefix is not `icm.`, because the language client registers the server's commands under that.
  const commands: Record<string, (target: Target) => Promise<void>> = {
    "icmLsp.newWorkspace": () => newWorkspace(server),
    "icmLsp.addStage": (target) => addStage(server, stages, target),
    "icmLsp.addRoom": (target) => addRoom(server, stages, target),
    "icmLsp.renameStage": (target) => renameStage(server, stages, target),
    "icmLsp.moveStage": (target) => moveStage(server, stages, target),
    "icmLsp.copyContext": (target) => copyContext(server, stages, target),
    "icmLsp.showCost": (target) => showCost(server, stages, costReport, target),
    "icmLsp.showPipeline": (target) => showPipeline(server, stages, target),
    "icmLsp.restart": () => server.restart(),
  };

  context.subscriptions.push(
    stages,
    costReport,
    stagesView(stages, context.workspaceState),
    statusBar(stages),
    suggestWhileTyping(server, stages),
    ...Object.entries(commands).map(([id, run]) => vscode.commands.registerCommand(id, (target: Target) => run(target).catch(showError))),
  );

  activeServer = server;
  server.restart().catch(showError);
}

export async function deactivate(): Promise<void> {
  await activeServer?.stop();
}
