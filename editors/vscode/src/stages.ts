// The workspaces, with their stages, rooms and tasks, as the server last reported them.

import * as vscode from "vscode";
import type { Room, Sections, Stage, Task, Workspace } from "./protocol";
import type { Server } from "./server";
import { innermost, isSameFile } from "./uris";

/** Typing causes a recheck per key; the views need not follow each one. */
const REFRESH_DELAY_MS = 150;

/** What the open folders hold: a workspace, a long map that could become one, or neither. The view's welcome text goes by it. */
export type Found = "workspace" | "map" | "nothing" | "noServer";

export class Stages implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  private readonly subscription: vscode.Disposable;
  private timer: NodeJS.Timeout | undefined;

  workspaces: Workspace[] = [];
  found: Found | undefined;
  readonly onDidChange = this.changed.event;

  constructor(private readonly server: Server) {
    this.subscription = server.onDidChange(() => {
      this.timer ??= setTimeout(() => {
        this.timer = undefined;
        this.refresh().catch(() => {
          this.update([], "noServer");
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

  /** The stage that wrote an output, which may be kept outside its folder, and the run that it belongs to. */
  writerOf(uri: vscode.Uri | undefined): { stage: Stage | undefined; run: string | undefined } | undefined {
    for (const run of this.workspaces.flatMap(({ runs }) => runs)) {
      const writer = uri && run.stages.find(({ outputs }) => outputs.some((output) => isSameFile(uri, output)));
      if (writer !== undefined) {
        return { stage: this.all.find((stage) => stage.uri === writer.uri), run: run.name ?? undefined };
      }
    }
    return undefined;
  }

  /** The nearest stage or room that holds `uri`. */
  stageOrRoomAt(uri: vscode.Uri | undefined): Stage | Room | undefined {
    const rooms = this.workspaces.flatMap((workspace) => workspace.rooms);
    return uri && innermost([...this.all, ...rooms], uri);
  }

  taskAt(uri: vscode.Uri | undefined, line: number | undefined): Task | undefined {
    const tasks = this.workspaces.flatMap((workspace) => workspace.tasks);
    return uri && tasks.find((task) => task.line === line && isSameFile(uri, task.uri));
  }

  workspaceAt(uri: vscode.Uri | undefined): Workspace | undefined {
    return uri && innermost(this.workspaces, uri);
  }

  async refresh(): Promise<void> {
    const { workspaces } = await this.server.run("icm.stages", {});
    if (workspaces.length > 0) {
      const nameOf = ({ name, uri }: { name: string; uri: string }): string => {
        const hasNamesake = workspaces.some((other) => other.name === name && other.uri !== uri);
        return hasNamesake ? vscode.workspace.asRelativePath(vscode.Uri.parse(uri)) : name;
      };
      this.update(workspaces.map((workspace) => ({ ...workspace, name: nameOf(workspace) })), "workspace");
      return;
    }
    this.update([], this.found === "map" ? "map" : "nothing");
    const maps = await adoptable(this.server);
    if (this.workspaces.length === 0) {
      this.update([], maps.length > 0 ? "map" : "nothing");
    }
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.subscription.dispose();
    this.changed.dispose();
  }

  private update(workspaces: Workspace[], found: Found): void {
    if (found !== this.found || JSON.stringify(workspaces) !== JSON.stringify(this.workspaces)) {
      this.workspaces = workspaces;
      this.found = found;
      void vscode.commands.executeCommand("setContext", "icmLsp.found", found);
      this.changed.fire();
    }
  }
}

/** The open folders whose map has a section that is worth moving out. */
export async function adoptable(server: Server): Promise<Sections[]> {
  const folders = vscode.workspace.workspaceFolders ?? [];
  // The server refuses a folder with no map.
  const answers = await Promise.all(folders.map(({ uri }) => server.run("icm.sections", { uri: uri.toString() }).catch(() => [])));
  return answers.flat().filter(({ sections }) => sections.some(({ to }) => to !== null));
}
