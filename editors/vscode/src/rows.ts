// What the Stages view lists: runs, their stages, what each stage needs, then the rooms and tasks.

import type { Room, Run, Stage, Task, Workspace } from "./protocol";

/** A row of the view. Its menus pass it to a command, which reads `uri`, `line` and `run`. */
export type Row =
  | ({ kind: "workspace" } & Workspace)
  | { kind: "setUp"; uri: string; unanswered: number }
  | { kind: "run"; uri: string; run: string; next: string; stages: StageRow[]; isOpen: boolean }
  | StageRow
  | { kind: "note"; text: string; icon: string }
  | { kind: "problem"; text: string }
  | { kind: "unread"; uri: string; run?: string; input: string }
  | { kind: "markDone"; uri: string; run?: string; isStale: boolean }
  | { kind: "start"; uri: string; run?: string }
  | { kind: "approve"; uri: string; run?: string }
  | ({ kind: "room"; tasks: Task[] } & Room)
  | { kind: "routes"; uri: string; tasks: Task[] }
  | ({ kind: "task" } & Task)
  | { kind: "output"; uri: string };

/** `isNext` marks the stage that the run is held up by, and `isLargest` a cost that is the largest run's and not its own. */
export type StageRow = { kind: "stage"; run?: string; isNext: boolean; isLargest: boolean } & Stage;

/** With more runs than this, all start folded. */
const OPEN_RUNS = 3;

export function topRows(workspaces: Workspace[]): Row[] {
  const rows = workspaces.map((workspace): Row => ({ kind: "workspace", ...workspace }));
  return rows.length === 1 ? rows.flatMap(rowsUnder) : rows;
}

export function rowsUnder(row: Row): Row[] {
  switch (row.kind) {
    case "workspace":
      return [
        ...(row.unanswered > 0 ? [{ kind: "setUp", uri: row.uri, unanswered: row.unanswered } as const] : []),
        ...row.problems.map((text): Row => ({ kind: "problem", text })),
        ...runRows(row),
        ...row.rooms.map((room): Row => ({ kind: "room", ...room, tasks: row.tasks.filter((task) => task.room === room.uri) })),
        ...ownTasks(row),
      ];
    case "run":
      return row.stages;
    case "stage":
      return details(row);
    case "room":
    case "routes":
      return row.tasks.map((task) => ({ kind: "task", ...task }));
    default:
      return [];
  }
}

/** Beside stages, a router's tasks mostly repeat them, so they are folded away. */
function ownTasks({ uri, stages, tasks }: Workspace): Row[] {
  const folder: Row = { kind: "routes", uri, tasks: tasks.filter((task) => task.room === null) };
  return stages.length > 0 && folder.tasks.length > 0 ? [folder] : rowsUnder(folder);
}

/** The stages of a run that has no name are listed bare. */
function runRows(workspace: Workspace): Row[] {
  if (workspace.runs.length === 0) {
    return stageRows(workspace);
  }
  const isOpen = workspace.runs.length <= OPEN_RUNS;
  return workspace.runs.flatMap((run): Row[] => {
    const stages = stageRows(workspace, run);
    return run.name === null ? stages : [{ kind: "run", uri: workspace.uri, run: run.name, next: run.next, stages, isOpen }];
  });
}

function stageRows(workspace: Workspace, run?: Run): StageRow[] {
  const all = workspace.stages.map((stage, index) => {
    const own = run?.stages[index];
    return { ...stage, ...own, tokens: own?.tokens ?? stage.tokens, isLargest: workspace.runs.length > 1 && typeof own?.tokens !== "number" };
  });
  const stages = all.filter((stage) => stage.inRun !== false);
  const next = stages.find(({ state, review, lacking }) => state !== "complete" || review === "due" || lacking.length > 0);
  return stages.map((stage) => ({ kind: "stage", ...stage, run: run?.name ?? undefined, isNext: stage === next }));
}

function details({ uri, run, state, reason, step, review, recorded, lacking, unread, outputs }: StageRow): Row[] {
  const note = (text: string | null | undefined, icon: string): Row[] => (text ? [{ kind: "note", text, icon }] : []);
  return [
    ...unread.map((input): Row => ({ kind: "unread", uri, run, input })),
    ...note(reason, "info"),
    ...(state === "ready" ? [{ kind: "start", uri, run } as const] : note(step, "arrow-right")),
    ...outputs.map((output): Row => ({ kind: "output", uri: output })),
    ...lacking.flatMap((name) => note(`Lacks ${name}`, "circle-slash")),
    ...(state === "stale" || (state === "complete" && !recorded) ? [{ kind: "markDone", uri, run, isStale: state === "stale" } as const] : []),
    ...(review === "due" ? [{ kind: "approve", uri, run } as const] : []),
  ];
}
