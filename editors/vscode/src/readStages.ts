// The commands that copy the context of a stage, a room or a task, and show its cost.

import * as vscode from "vscode";
import { chooseCosted, type Target } from "./prompts";
import type { Place } from "./protocol";
import type { Server } from "./server";
import type { Stages } from "./stages";

export async function copyContext(server: Server, stages: Stages, target: Target): Promise<void> {
  const costed = await chooseCosted(stages, target);
  if (costed === undefined) {
    return;
  }
  const { text, leftOut, onDemand = [] } = await server.run("icm.context", placeOf(costed));
  await vscode.env.clipboard.writeText(text);
  const sentences = [`Copied the context of ${costed.name}.`];
  if (leftOut.length > 0) {
    sentences.push(`Left out: ${leftOut.join("; ")}.`);
  }
  if (onDemand.length > 0) {
    sentences.push(`Read on demand, so not copied: ${onDemand.join("; ")}.`);
  }
  void vscode.window.showInformationMessage(sentences.join(" "));
}

export async function showCost(server: Server, stages: Stages, report: vscode.OutputChannel, target: Target): Promise<void> {
  const costed = await chooseCosted(stages, target);
  if (costed !== undefined) {
    report.replace(await server.run("icm.cost", placeOf(costed)));
    report.show(true);
  }
}

/** Keeps only the fields that the server's commands take. */
function placeOf({ uri, line }: Place): Place {
  return { uri, line };
}
