// The Stages view: each stage's state, cost and outputs, then the rooms and tasks with their costs.

import * as vscode from "vscode";
import { describe, isOverBudget, tokens } from "./messages";
import type { Costed, Room, Stage, State, Task, Workspace } from "./protocol";
import type { Stages } from "./stages";

const { Collapsed, Expanded, None } = vscode.TreeItemCollapsibleState;

const ICONS: Record<State, vscode.ThemeIcon> = {
  waiting: new vscode.ThemeIcon("circle-large-outline", new vscode.ThemeColor("disabledForeground")),
  ready: new vscode.ThemeIcon("play-circle", new vscode.ThemeColor("charts.blue")),
  complete: new vscode.ThemeIcon("pass", new vscode.ThemeColor("charts.green")),
  stale: new vscode.ThemeIcon("history", new vscode.ThemeColor("charts.yellow")),
};

/** A row of the view. Its menus pass it to a command, which reads `uri` and `line`. */
type Row =
  | ({ kind: "workspace" } & Workspace)
  | ({ kind: "stage" } & Stage)
  | ({ kind: "room"; tasks: Task[] } & Room)
  | ({ kind: "task" } & Task)
  | { kind: "output"; uri: string };

export function stagesView(stages: Stages, memory: vscode.Memento): vscode.Disposable {
  const view = vscode.window.createTreeView<Row>("icmLsp.stages", {
    treeDataProvider: {
      onDidChangeTreeData: stages.onDidChange,
      getChildren: (row) => (row === undefined ? topRows(stages.workspaces) : rowsUnder(row)),
      getTreeItem: draw,
    },
  });
  // The Explorer starts an extension's view folded, where nobody would find it. Unfold it once per folder.
  const introduction = stages.onDidChange(() => {
    if (stages.workspaces.length > 0 && memory.get("introduced") === undefined) {
      void memory.update("introduced", true);
      void vscode.commands.executeCommand("icmLsp.stages.focus", { preserveFocus: true });
    }
  });
  const retitling = stages.onDidChange(() => {
    view.title = titleOf(stages.workspaces);
  });
  return vscode.Disposable.from(view, introduction, retitling);
}

function titleOf(workspaces: Workspace[]): string {
  const hasStages = workspaces.some(({ stages }) => stages.length > 0);
  return hasStages ? "Stages" : "Rooms and Tasks";
}

function topRows(workspaces: Workspace[]): Row[] {
  const rows = workspaces.map((workspace): Row => ({ kind: "workspace", ...workspace }));
  return rows.length === 1 ? rows.flatMap(rowsUnder) : rows;
}

function rowsUnder(row: Row): Row[] {
  switch (row.kind) {
    case "workspace":
      return [
        ...row.stages.map((stage): Row => ({ kind: "stage", ...stage })),
        ...row.rooms.map((room): Row => ({ kind: "room", ...room, tasks: row.tasks.filter((task) => task.room === room.uri) })),
        ...row.tasks.filter((task) => task.room === null).map((task): Row => ({ kind: "task", ...task })),
      ];
    case "stage":
      return row.outputs.map((uri) => ({ kind: "output", uri }));
    case "room":
      return row.tasks.map((task) => ({ kind: "task", ...task }));
    case "task":
    case "output":
      return [];
  }
}

function draw(row: Row): vscode.TreeItem {
  switch (row.kind) {
    case "workspace":
      return drawWorkspace(row);
    case "stage":
      return drawStage(row);
    case "room":
      return drawRoom(row, row.tasks);
    case "task":
      return drawTask(row);
    case "output":
      return drawOutput(row.uri);
  }
}

function drawWorkspace(workspace: Workspace): vscode.TreeItem {
  const item = new vscode.TreeItem(workspace.name, Expanded);
  item.id = `workspace ${workspace.uri}`;
  item.tooltip = vscode.Uri.parse(workspace.uri).fsPath;
  item.contextValue = "workspace";
  return item;
}

function drawStage(stage: Stage): vscode.TreeItem {
  const item = new vscode.TreeItem(stage.name, stage.outputs.length > 0 ? Collapsed : None);
  item.id = `stage ${stage.uri}`;
  item.description = `${stage.state} · ${costOf(stage)}`;
  item.tooltip = describe(stage);
  item.iconPath = ICONS[stage.state];
  item.contextValue = stage.ordered ? "stage.ordered" : "stage";
  item.command = open(stage.contract);
  return item;
}

function drawRoom(room: Room, tasks: Task[]): vscode.TreeItem {
  const item = new vscode.TreeItem(room.name, tasks.length > 0 ? Collapsed : None);
  item.id = `room ${room.uri}`;
  item.description = costOf(room);
  item.tooltip = describe(room);
  item.iconPath = new vscode.ThemeIcon("home");
  item.contextValue = "room";
  item.command = open(room.contract);
  return item;
}

/** A task has no id: its line changes with every edit above it, and its name may repeat. */
function drawTask(task: Task): vscode.TreeItem {
  const item = new vscode.TreeItem(task.name, None);
  item.description = costOf(task);
  item.tooltip = describe(task);
  item.iconPath = new vscode.ThemeIcon("checklist");
  item.contextValue = "task";
  item.command = open(task.uri, { selection: new vscode.Range(task.line, 0, task.line, 0) });
  return item;
}

function drawOutput(uri: string): vscode.TreeItem {
  const item = new vscode.TreeItem(vscode.Uri.parse(uri));
  item.command = open(uri);
  return item;
}

function costOf(costed: Costed): string {
  return `${tokens(costed.tokens)}${isOverBudget(costed) ? " · over budget" : ""}`;
}

function open(uri: string, options: vscode.TextDocumentShowOptions = {}): vscode.Command {
  return { title: "Open", command: "vscode.open", arguments: [vscode.Uri.parse(uri), options] };
}
