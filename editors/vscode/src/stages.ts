// The workspaces, with their stages, rooms and tasks, as the server last reported them.

import * as vscode from "vscode";
import type { Room, Stage, Task, Workspace } from "./protocol";
import type { Server } from "./server";
import { innermost, pathWithin } from "./uris";

/** Typing causes a recheck per key; the views need not follow each one. */
const REFRESH_DELAY_MS = 150;

export class Stages implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  private readonly subscription: vscode.Disposable;
  private timer: NodeJS.Timeout | undefined;

  workspaces: Workspace[] = [];
  readonly onDidChange = this.changed.event;

  constructor(private readonly server: Server) {
    this.subscription = server.onDidChange(() => {
      this.timer ??= setTimeout(() => {
        this.timer = undefined;
        this.refresh().catch(() => {
          this.update([]);
        });
      }, REFRESH_DELAY_MS);
    });
  }

  get all(): Stage[] {
    return this.workspaces.flatMap((workspace) => workspace.stages);
  }

  stageAt(uri: vscode.Uri | undefined): Stage | undefined {
    return uri && innermost(this.all, uri);
  }

  /** The nearest stage or room that holds `uri`. */
  stageOrRoomAt(uri: vscode.Uri | undefined): Stage | Room | undefined {
    const rooms = this.workspaces.flatMap((workspace) => workspace.rooms);
    return uri && innermost([...this.all, ...rooms], uri);
  }

  taskAt(uri: vscode.Uri | undefined, line: number | undefined): Task | undefined {
    const tasks = this.workspaces.flatMap((workspace) => workspace.tasks);
    return uri && tasks.find((task) => task.line === line && pathWithin(uri, vscode.Uri.parse(task.uri)) === "");
  }

  workspaceAt(uri: vscode.Uri | undefined): Workspace | undefined {
    return uri && innermost(this.workspaces, uri);
  }

  async refresh(): Promise<void> {
    const { workspaces } = await this.server.run("icm.stages", {});
    this.update(workspaces.map((workspace) => ({ ...workspace, rooms: workspace.rooms ?? [], tasks: workspace.tasks ?? [] })));
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.subscription.dispose();
    this.changed.dispose();
  }

  private update(workspaces: Workspace[]): void {
    if (JSON.stringify(workspaces) !== JSON.stringify(this.workspaces)) {
      this.workspaces = workspaces;
      void vscode.commands.executeCommand("setContext", "icmLsp.hasWorkspace", workspaces.length > 0);
      this.changed.fire();
    }
  }
}
