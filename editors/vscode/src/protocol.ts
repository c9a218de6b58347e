// The server's own commands and their shapes, as docs/protocol.md gives them.

export type State = "waiting" | "ready" | "complete" | "stale";

/** What stages, rooms and tasks have in common. */
export interface Costed {
  uri: string;
  name: string;
  tokens: number;
  budget: number;
}

/** Where a stage stands in one run. */
export interface Standing {
  uri: string;
  state: State;
  reason: string | null;
  step: string | null;
  review: "due" | "approved" | null;
  lacking: string[];
  recorded: boolean;
  outputs: string[];
}

export interface Stage extends Costed, Standing {
  contract: string;
  ordered: boolean;
}

export interface Run {
  /** Null in a workspace whose paths have no blanks. */
  name: string | null;
  next: string;
  /** In the order of the workspace's stages. Among many runs, none has tokens of its own. */
  stages: (Standing & { inRun?: boolean; tokens?: number })[];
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
  runs: Run[];
  /** The records and outputs that were passed over, as sentences. */
  problems: string[];
  /** How many set-up questions are left. */
  unanswered: number;
}

/** Names a stage or a room by any file in it, and a task by its file and line. */
export interface Place {
  uri: string;
  line?: number;
  run?: string;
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

export interface Sections {
  map: string;
  /** `to` is the file that a section would move to; `reason` says why one stays. */
  sections: { title: string; tokens: number; to: string | null; reason: string | null }[];
}

export interface Question {
  name: string;
  question: string | null;
  isYesOrNo: boolean;
  files: string[];
}

export interface WillWrite {
  title: string;
  uris: string[];
  editorMoves?: { from: string; to: string }[];
}

export interface DidWrite {
  title: string;
  moves: { from: string; to: string }[];
  files: string[];
  deleted: string[];
  notes: string[];
  canUndo: boolean;
  undone: string | null;
}

export interface Commands {
  "icm.stages": { argument: { uri?: string }; result: { workspaces: Workspace[] } };
  "icm.cost": { argument: Place; result: string };
  "icm.context": { argument: Place; result: { text: string; leftOut: string[]; onDemand: string[]; run: string | null; warning: string | null } };
  "icm.graph": { argument: { uri?: string }; result: string };
  "icm.addStage": { argument: AddStage; result: Change & { canRewire?: boolean } };
  "icm.rewire": { argument: { uri: string }; result: Change };
  "icm.addRoom": { argument: { uri: string; name: string }; result: Change };
  "icm.renameStage": { argument: { uri: string; name: string }; result: Change };
  "icm.moveStage": { argument: { uri: string; after?: string; force?: boolean }; result: Change };
  "icm.removeStage": { argument: { uri: string; rewire: boolean }; result: Change };
  "icm.moveSection": { argument: { uri: string; line: number; name: string }; result: Change };
  "icm.sections": { argument: { uri: string }; result: Sections };
  "icm.adopt": { argument: { uri: string; keep: string[] }; result: Change };
  "icm.questions": { argument: { uri: string }; result: Question[] };
  "icm.setup": { argument: { uri: string; answers: Record<string, string> }; result: Change };
  "icm.undo": { argument: { uri?: string; title?: string; forget?: boolean }; result: Change };
  "icm.approve": { argument: Place; result: Change };
  "icm.done": { argument: Place; result: Change };
  "icm.trace": { argument: Place; result: string };
  "icm.edits": { argument: { uri: string }; result: string };
}
