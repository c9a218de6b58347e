// The one way in which a command has the server make a change.

import * as vscode from "vscode";
import type { Change, Commands } from "./protocol";
import type { Server } from "./server";
import { openFile } from "./tabs";

type ChangeCommand = { [C in keyof Commands]: Commands[C]["result"] extends Change ? C : never }[keyof Commands];

/** Opens what the change made. One that was not applied was cancelled, and needs no message. */
export async function makeChange<C extends ChangeCommand>(server: Server, command: C, argument: Commands[C]["argument"]): Promise<Commands[C]["result"]> {
  const change = await server.run(command, argument);
  await server.caughtUp;
  if (change.applied && change.open !== null) {
    await openFile(vscode.Uri.parse(change.open));
  }
  return change;
}
