// The one way in which a command has the server make a change.

import * as vscode from "vscode";
import type { Changed, Commands } from "./protocol";
import type { Server } from "./server";
import { openFile } from "./tabs";

type ChangeCommand = { [C in keyof Commands]: Commands[C]["result"] extends Changed ? C : never }[keyof Commands];

/** Opens what the change made. Undefined if it was cancelled, which needs no message. */
export async function makeChange<C extends ChangeCommand>(server: Server, command: C, argument: Commands[C]["argument"]): Promise<Changed | undefined> {
  const change = await server.run(command, argument);
  await server.caughtUp;
  if (change.open !== null) {
    await openFile(vscode.Uri.parse(change.open));
  }
  return change.applied ? change : undefined;
}
