// Draws the Stages view. `rows.ts` decides what is in it.

import * as vscode from "vscode";
import { type Costed, describe, isOverBudget, plain, sentence, standing, tokens } from "./messages";
import type { Workspace } from "./protocol";
import { type Row, rowsUnder, type StageRow, topRows } from "./rows";
import type { Stages } from "./stages";

const { Collapsed, Expanded, None } = vscode.TreeItemCollapsibleState;

type Looks = Partial<vscode.TreeItem>;

const icon = (name: string, colour: string): vscode.ThemeIcon => new vscode.ThemeIcon(name, new vscode.ThemeColor(colour));

const ICONS: Record<string, vscode.ThemeIcon> = {
  waiting: icon("circle-large-outline", "disabledForeground"),
  ready: icon("play-circle", "charts.blue"),
  complete: icon("pass", "charts.green"),
  stale: icon("history", "charts.yellow"),
  review: icon("eye", "charts.purple"),
  unread: icon("eye-closed", "list.warningForeground"),
};

/** A row with this URI gets a badge, which stays in sight when a narrow view cuts off its description. */
const OVER_BUDGET = vscode.Uri.parse("icm-budget:/over");

/** How long VS Code gets to draw the view once it is shown. */
const SETTLE_MS = 500;

export function stagesView(stages: Stages): vscode.Disposable {
  const redraw = new vscode.EventEmitter<void>();
  const view = vscode.window.createTreeView<Row>("icmLsp.stages", {
    treeDataProvider: {
      onDidChangeTreeData: redraw.event,
      getChildren: (row) => (row === undefined ? topRows(stages.workspaces) : rowsUnder(row)),
      getTreeItem: draw,
    },
  });
  const badges = vscode.window.registerFileDecorationProvider({
    provideFileDecoration: ({ scheme }) =>
      scheme === OVER_BUDGET.scheme ? new vscode.FileDecoration("!", "Over budget", new vscode.ThemeColor("list.warningForeground")) : undefined,
  });
  const following = stages.onDidChange(() => {
    view.title = titleOf(stages.workspaces);
    redraw.fire();
  });
  // When VS Code shows rows from its cache, it can lose the children of the second open row. Asking again fixes that.
  let timer: NodeJS.Timeout | undefined;
  const showing = view.onDidChangeVisibility(({ visible }) => {
    clearTimeout(timer);
    if (visible) {
      timer = setTimeout(() => {
        redraw.fire();
      }, SETTLE_MS);
    }
  });
  return vscode.Disposable.from(view, badges, following, showing, redraw);
}

function titleOf(workspaces: Workspace[]): string {
  if (workspaces.length === 0) {
    return "Get Started";
  }
  return workspaces.some(({ stages }) => stages.length > 0) ? "Stages" : "Rooms and Tasks";
}

function draw(row: Row): vscode.TreeItem {
  const item = new vscode.TreeItem("", rowsUnder(row).length > 0 ? Collapsed : None);
  return Object.assign(item, { contextValue: row.kind }, looks(row));
}

function looks(row: Row): Looks {
  switch (row.kind) {
    case "workspace":
      return { id: `workspace ${row.uri}`, label: row.name, tooltip: vscode.Uri.parse(row.uri).fsPath, collapsibleState: Expanded };
    case "setUp":
      return {
        label: "Finish setting up",
        description: row.unanswered === 1 ? "1 question left" : `${String(row.unanswered)} questions left`,
        iconPath: icon("question", "list.warningForeground"),
        command: { title: "Set Up", command: "icmLsp.setUp", arguments: [row] },
      };
    case "run": {
      const missed = row.stages.find(({ unread }) => unread.length > 0);
      const description = `${missed ? "Missed an input. " : ""}${plain(row.next)}`;
      return {
        id: `run ${row.uri} ${row.run}`,
        label: row.run,
        description,
        tooltip: `${row.run}: ${description}`,
        iconPath: iconOf(missed ?? row.stages.find(({ isNext }) => isNext)),
        collapsibleState: row.isOpen ? Expanded : Collapsed,
      };
    }
    case "stage":
      return stageLooks(row);
    case "note":
      return { label: sentence(row.text), tooltip: sentence(row.text), iconPath: icon(row.icon, "descriptionForeground") };
    case "problem":
      return { label: plain(row.text), tooltip: plain(row.text), iconPath: icon("warning", "list.warningForeground") };
    case "unread":
      return {
        label: `Made without ${plain(row.input)}`,
        tooltip: `The agent had not read all of ${plain(row.input)}. Click to see what it had read`,
        iconPath: icon("warning", "list.warningForeground"),
        command: { title: "Show What Was Read", command: "icmLsp.showReads", arguments: [row] },
      };
    case "markDone":
      return {
        label: "Mark done",
        description: row.isStale ? "if it is still fine" : "before you edit it",
        tooltip: "Record what this stage read, and keep a copy of the agent's text",
        iconPath: icon("check", "textLink.foreground"),
        command: { title: "Mark Done", command: "icmLsp.markDone", arguments: [row] },
      };
    case "start":
      return {
        label: "Ask your agent to run it",
        description: "or click to copy",
        tooltip: "Click to copy all that this stage reads, to paste into any chat",
        iconPath: icon("arrow-right", "textLink.foreground"),
        command: { title: "Copy Context", command: "icmLsp.copyContext", arguments: [row] },
      };
    case "approve":
      return {
        label: "Approve",
        tooltip: "Record that you have reviewed this output",
        iconPath: icon("thumbsup", "textLink.foreground"),
        command: { title: "Approve", command: "icmLsp.approve", arguments: [row] },
      };
    case "room":
      return { ...costedLooks(row), id: `room ${row.uri}`, iconPath: new vscode.ThemeIcon("home"), command: open(row.contract) };
    case "routes":
      return { id: `tasks ${row.uri}`, label: "Tasks", description: String(row.tasks.length), iconPath: new vscode.ThemeIcon("checklist") };
    case "task":
      // A task has no id: its line changes with every edit above it, and its name may repeat.
      return { ...costedLooks(row), iconPath: new vscode.ThemeIcon("checklist"), command: open(row.uri, { selection: new vscode.Range(row.line, 0, row.line, 0) }) };
    case "output":
      return { label: undefined, resourceUri: vscode.Uri.parse(row.uri), command: open(row.uri) };
  }
}

function stageLooks(stage: StageRow): Looks {
  const isOpen = (stage.isNext || stage.unread.length > 0) && rowsUnder(stage).length > 0;
  return {
    ...costedLooks(stage),
    // VS Code keeps a row folded or not by its id, so the id changes when the stage becomes the next.
    id: `stage ${stage.uri} ${stage.run ?? ""} ${String(isOpen)}`,
    ...(isOpen ? { collapsibleState: Expanded } : {}),
    description: `${standing(stage)} · ${stage.isLargest ? "up to " : ""}${costOf(stage)}`,
    iconPath: iconOf(stage),
    contextValue: `stage${stage.ordered ? ".ordered" : ""}${stage.review === "due" ? ".due" : ""}${stage.outputs.length > 0 ? ".written" : ""}`,
    command: open(stage.contract),
  };
}

function costedLooks(costed: Costed): Looks {
  return { label: costed.name, description: costOf(costed), tooltip: describe(costed), resourceUri: isOverBudget(costed) ? OVER_BUDGET : undefined };
}

function iconOf(stage: StageRow | undefined): vscode.ThemeIcon | undefined {
  if (stage?.state === "complete" && stage.unread.length > 0) {
    return ICONS.unread;
  }
  return stage?.state === "complete" && stage.review === "due" ? ICONS.review : ICONS[stage?.state ?? "complete"];
}

function costOf(costed: Costed): string {
  return `${tokens(costed.tokens)}${isOverBudget(costed) ? " · over budget" : ""}`;
}

function open(uri: string, options: vscode.TextDocumentShowOptions = {}): vscode.Command {
  return { title: "Open", command: "vscode.open", arguments: [vscode.Uri.parse(uri), options] };
}
