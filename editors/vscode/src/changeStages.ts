// The commands that add, rename and move a stage, and add a room.

import * as vscode from "vscode";
import { messageOf } from "./messages";
import { askText, chooseStage, chooseWorkspace, type Target, uriOf } from "./prompts";
import type { AddStage, Change } from "./protocol";
import type { Server } from "./server";
import type { Stages } from "./stages";
import { innermost, parentOf } from "./uris";

const STAGE_NUMBER = /^(stage[-_])?\d+[a-z]?[-_]/i;

export async function addStage(server: Server, stages: Stages, target: Partial<AddStage> | undefined): Promise<void> {
  const workspace = await chooseWorkspace(stages, target);
  if (workspace === undefined) {
    return;
  }
  const neighbour = stages.stageAt(uriOf(target));
  const { before = false, rewire = false } = target ?? {};
  const place = neighbour ? `${before ? "before" : "after"} ${neighbour.name}` : `to ${workspace.name}`;
  const name = await askText({ title: `Add a stage ${place}`, prompt: "Its name, without a number.", placeHolder: "fact-check" });
  if (name !== undefined) {
    await finish(await server.run("icm.addStage", { uri: (neighbour ?? workspace).uri, name, before, rewire }));
  }
}

export async function addRoom(server: Server, stages: Stages, target: Target): Promise<void> {
  const workspace = await chooseWorkspace(stages, target);
  if (workspace === undefined) {
    return;
  }
  // The server puts a new room inside the room that it is asked from.
  const uri = target?.uri ?? workspace.uri;
  const parent = innermost(workspace.rooms, vscode.Uri.parse(uri)) ?? workspace;
  const name = await askText({ title: `Add a room to ${parent.name}`, prompt: "The name of its folder.", placeHolder: "community" });
  if (name !== undefined) {
    await finish(await server.run("icm.addRoom", { uri, name }));
  }
}

export async function renameStage(server: Server, stages: Stages, target: Target): Promise<void> {
  const stage = await chooseStage(stages, target);
  if (stage === undefined) {
    return;
  }
  const oldName = stage.name.replace(STAGE_NUMBER, "");
  const name = await askText({ title: `Rename ${stage.name}`, prompt: "Its new name, without a number.", value: oldName });
  if (name !== undefined && name !== oldName) {
    await finish(await server.run("icm.renameStage", { uri: stage.uri, name }));
  }
}

export async function moveStage(server: Server, stages: Stages, target: Target): Promise<void> {
  const stage = await chooseStage(stages, target);
  if (stage === undefined) {
    return;
  }
  const siblings = stages.all.filter((other) => other.ordered && parentOf(other.uri) === parentOf(stage.uri));
  if (!stage.ordered || siblings.length < 2) {
    throw new Error(`${stage.name} is not one of several numbered stages, so it has no order to change.`);
  }
  const current = siblings.findIndex((other) => other.uri === stage.uri);
  const places = [{ label: "First", after: undefined }, ...siblings.map((other) => ({ label: `After ${other.name}`, after: other.uri }))];
  // Just before itself and just after itself are both where it is now.
  places.splice(current, 2);
  const place = await vscode.window.showQuickPick(places, { title: `Move ${stage.name}` });
  if (place === undefined) {
    return;
  }
  const move = (force: boolean): Promise<Change> => server.run("icm.moveStage", { uri: stage.uri, after: place.after, force });
  const change = await move(false).catch(async (error: unknown) => {
    const options = { modal: true, detail: messageOf(error) };
    const insisted = await vscode.window.showWarningMessage(`${stage.name} was not moved.`, options, "Move Anyway");
    return insisted && move(true);
  });
  if (change !== undefined) {
    await finish(change);
  }
}

async function finish(change: Change): Promise<void> {
  if (!change.applied) {
    throw new Error("The editor did not apply the change, perhaps because a file changed meanwhile. Try again.");
  }
  if (change.open !== null) {
    await vscode.window.showTextDocument(vscode.Uri.parse(change.open), { preview: false });
  }
}
