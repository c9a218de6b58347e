// The server's own commands and their shapes, as docs/protocol.md gives them.

export type State = "waiting" | "ready" | "complete" | "stale";

/** What stages, rooms and tasks have in common. */
export interface Costed {
  uri: string;
  name: string;
  tokens: number;
  budget: number;
}

export interface Stage extends Costed {
  contract: string;
  ordered: boolean;
  state: State;
  reason: string | null;
  outputs: string[];
}

export interface Room extends Costed {
  contract: string;
}

/** A row of a routing or load table. Its `uri` is the file that holds the row. */
export interface Task extends Costed {
  /** Counted from 0. */
  line: number;
  /** The room's folder, or null for a row of the workspace's map or router. */
  room: string | null;
}

export interface Workspace {
  uri: string;
  name: string;
  stages: Stage[];
  rooms: Room[];
  tasks: Task[];
}

/** An older server sends no rooms and no tasks. */
export type ReportedWorkspace = Omit<Workspace, "rooms" | "tasks"> & Partial<Workspace>;

/** Names a stage or a room by any file in it, and a task by its file and line. */
export interface Place {
  uri: string;
  line?: number;
}

export interface Change {
  applied: boolean;
  open: string | null;
  notes: string[];
}

export interface AddStage {
  uri: string;
  name?: string;
  before?: boolean;
  rewire?: boolean;
}

export interface Commands {
  "icm.stages": { argument: { uri?: string }; result: { workspaces: ReportedWorkspace[] } };
  "icm.cost": { argument: Place; result: string };
  "icm.context": { argument: Place; result: { text: string; leftOut: string[]; onDemand?: string[] } };
  "icm.graph": { argument: { uri?: string }; result: string };
  "icm.addStage": { argument: AddStage; result: Change };
  "icm.addRoom": { argument: { uri: string; name: string }; result: Change };
  "icm.renameStage": { argument: { uri: string; name: string }; result: Change };
  "icm.moveStage": { argument: { uri: string; after?: string; force?: boolean }; result: Change };
}
