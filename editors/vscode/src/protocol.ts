// The server's own commands and messages. Generated from the Rust types by `INSTA_UPDATE=always cargo test generated`.

export interface AddRoom {
  /** `new-room` if there is none */
  name?: string | null;
  /** The map or router that gets its route. With any other path, the first that has tasks does */
  uri?: string;
}

export interface AddStage {
  /** Put it before that stage instead */
  before?: boolean;
  /** `new-stage` if there is none */
  name?: string | null;
  /** Point the next stage at the new stage's output */
  rewire?: boolean;
  /** The stage that it follows. With a workspace, or a file in no stage, it goes last */
  uri?: string | null;
}

export interface Adopt {
  /** A section that stays in the map, however long. There may be several */
  keep?: string[];
  /** The map, or its folder */
  uri?: string;
}

/** A code action that cannot be sent as an edit. */
export interface ApplyAction {
  /** The range that the action was offered for */
  range?: unknown;
  title: string;
  uri: string;
}

export interface ApprovalState {
  /** Who approved it as it stands, if that is known */
  by: string | null;
  /** It is `none` if the contract asks for no review and nobody has approved */
  state: "none" | "due" | "approved" | "lapsed";
  /** The same as a sentence */
  summary: string;
  /** When, in UTC, as RFC 3339 spells it */
  time: string | null;
}

export interface Approve {
  /** Which client or topic: the name that fills a blank such as [client] */
  run?: string | null;
  /** Which client or topic. Give several to approve them all, or none if one cannot be */
  runs?: string[] | null;
  /** The `seen` of a review of one run. If the outputs are no longer those, nothing is approved */
  seen?: string | null;
  /** The path, name or number of a stage, or one of its outputs, which also names the run */
  uri: string;
}

/** Lines and columns count from 1, and the end is exclusive. The server counts columns as its client does. */
export interface AuditRow {
  column: number;
  endColumn: number;
  endLine: number;
  /** Why it fails, or why it could not be run */
  found: string[];
  line: number;
  path: string;
  /** It is `yours` if a person has to judge it */
  result: "passes" | "fails" | "yours";
  text: string;
}

/** What does a folder hold already, that a person should know before they are asked about a new workspace? */
export interface BeforeInit {
  uri?: string;
}

/** The result of every command that changes something. */
export interface Changed {
  /** False after a dry run, and if the person cancelled */
  applied: boolean;
  /** Whether the stage after a new one could be made to read it */
  canRewire: boolean;
  /** After a dry run, the change as a unified diff */
  diff: string | null;
  /** What the person should know, or do by hand */
  notes: string[];
  /** The file to show */
  open: string | null;
}

/** One answer that a question offers. */
export interface Choice {
  /** What the questionnaire says of it */
  detail: string | null;
  /** What is filled in */
  value: string;
}

export interface CloseRun {
  /** The run's name */
  run: string;
  /** The workspace */
  uri?: string;
}

export interface Connection {
  /** The agent. Without one, it is each that the folder has a map or settings for */
  agent?: "claude" | "codex" | "gemini" | "cursor" | "copilot" | null;
  /** The folder in which the agent is started */
  uri?: string;
}

export interface ContextReport {
  /** What the contract names and the text lacks, each with the reason */
  leftOut: string[];
  /** What to know of some parts of the text */
  notes: string[];
  /** What is read only when the work calls for it, each with the reason */
  onDemand: string[];
  /** The run that the text is of */
  run: string | null;
  /** The runs to choose from, if none was named and the text lacks a run's files for that */
  runs: string[];
  text: string;
  /** Why the stage should not run yet */
  warning: string | null;
  /** Why that run was taken, if there was a choice and none was named */
  whyThisRun: string | null;
}

/** Tells a plugin what the server has written. */
export interface DidWrite {
  canUndo: boolean;
  deleted: string[];
  /** Those that were rewritten or created */
  files: string[];
  moves: Moved[];
  notes: string[];
  title: string;
  /** After an undo, the title of the change that it took back */
  undone: string | null;
}

export interface DocumentText {
  /** A Word, PDF or Excel file */
  uri?: string;
}

export interface Done {
  /** The agent has written the outputs again, so keep new copies of them */
  rerun?: boolean;
  /** Which client or topic: the name that fills a blank such as [client] */
  run?: string | null;
  /** The path, name or number of a stage, or one of its outputs, which also names the run */
  uri: string;
}

export interface Edits {
  /** A workspace, or a folder of workspaces */
  uri?: string;
}

/** Why something was refused, for a program to react to. */
export type ErrorKind = "badArgument" | "noWorkspace" | "notFound" | "ambiguous" | "badSettings" | "needsForce" | "needsPlace" | "changedSince" | "refused";

export interface FlagSource {
  line: number;
  path: string;
}

/** Lines and columns count from 1, and the end is exclusive. The server counts columns as its client does. */
export interface GateWords {
  column: number;
  endColumn: number;
  endLine: number;
  line: number;
  path: string;
  text: string;
}

export interface Graph {
  /** Which client or topic: the name that fills a blank such as [client] */
  run?: string | null;
  /** A workspace, or a folder of workspaces */
  uri?: string;
}

/** The stage or room that a file is in, or that wrote it. */
export interface Here {
  budget: number;
  name: string;
  /** With several runs: the file's own, or else that of the last file in front that has one */
  run: string | null;
  /** Null for a room, and where there are several runs and none is meant */
  standing: Standing | null;
  tokens: number;
  /** Its folder */
  uri: string;
}

export interface History {
  /** Give the text of this version */
  show?: number | null;
  /** An output, which may have been deleted */
  uri: string;
}

export interface HistoryReport {
  /** What is not kept and why, as sentences */
  notes: string[];
  /** What a person's changes are measured against. Null if no earlier text is kept */
  original: Original | null;
  path: string;
  /** With `show`, the text of that version */
  text?: string | null;
  version: number;
  /** The oldest first */
  versions: KeptVersion[];
}

export interface Init {
  /** Rules that every stage follows, in a sentence */
  conventions?: string | null;
  /** The map's file name. IDENTITY.md comes with adapters for other agents [default: CLAUDE.md] */
  map?: string | null;
  /** The workspace's title [default: the folder's name] */
  name?: string | null;
  /** The stages' names, in order [default: research,draft,review] */
  stages?: string | null;
  /** Start from a complete example: blog-post, job-application or code-review */
  template?: string | null;
  /** [default: pipeline] */
  topology?: Topology | null;
  /** The workspace's folder, which is made if it is missing */
  uri: string;
  /** How the writing should sound, in a sentence */
  voice?: string | null;
}

export interface KeptVersion {
  /** The same in words, such as `5 minutes ago` */
  age: string;
  /** Whether it has the text that was last approved */
  approved: boolean;
  /** It is `unknown` unless the agent's hook or an editor saw it made */
  by: "agent" | "person" | "unknown";
  /** Whether the file now holds just this */
  current: boolean;
  /** From 1. A version keeps its number, so one that was dropped leaves a gap */
  number: number;
  /** How its lines differ from those of the version before, and the first new one */
  summary: string;
  /** When it was saved, in UTC, as RFC 3339 spells it */
  time: string;
}

export interface MoveSection {
  /** A line of the section, counted from 0 */
  line: number;
  /** The new file, from the workspace's folder. With none, it is named after the heading */
  name?: string | null;
  /** What a code action proposes for `name`. It is for a prompt, and changes nothing */
  suggestedName?: string | null;
  uri: string;
}

export interface MoveStage {
  /** The stage that it should follow */
  after?: string | null;
  /** Move it even if a stage would then read from a later one */
  force?: boolean;
  uri: string;
}

export interface Moved {
  from: string;
  to: string;
}

export interface NewRun {
  /** The files to copy, from anywhere. A folder stands for the files in it */
  files?: string[];
  /** The run's name, such as a client's */
  name: string;
  /** Where each file goes, in the order of the files: a path that was offered, or a part of one. An empty one is left to icm-lsp */
  places?: string[];
  /** The workspace, or a stage of the pipeline */
  uri?: string;
}

export interface OpenQuestion {
  default: string | null;
  example: string | null;
  /** Where it stands */
  files: string[];
  /** Whether its question has other placeholders too, so that an option or the default is an answer to all of them */
  isShared: boolean;
  /** Whether it is a block, which stays for yes and goes for no */
  isYesOrNo: boolean;
  /** The first line that it stands in, or the first line of its block */
  line: string;
  /** The placeholder's */
  name: string;
  /** All else that the questionnaire says under the question */
  notes: string[];
  /** Any other answer will do too */
  options: Choice[];
  question: string;
}

export interface Origin {
  line: number;
  path: string;
  section: string | null;
  /** The words that the two have in common */
  shared: string;
}

/** An output before a person's edits. */
export interface Original {
  /** It is `unknown` unless the agent's hook saw it written */
  by: "agent" | "person" | "unknown";
  text: string;
}

export interface Overview {
  workspaces: Workspace[];
}

export interface Place {
  /** A file or folder. With none, every workspace is meant */
  uri?: string;
}

export interface PlaceChoice {
  place: string;
  /** The stage that reads it. Null if the file would only be kept with the run */
  stage: string | null;
}

/** What a person has to choose before a run can start. */
export interface PlaceQuestion {
  choices: PlaceChoice[];
  /** The name of the file that needs a place. Null if there are no files, and the choice is of a pipeline */
  file: string | null;
  /** Where the answer goes in `places`, counted from 0 */
  position: number;
}

export interface Reads {
  /** Which client or topic. Without it, the one that the agent last wrote for */
  run?: string | null;
  /** The path, name or number of a stage, or one of its outputs, which also names the run */
  uri?: string;
}

export interface RemoveStage {
  /** Point the stages that read from it at what it read */
  rewire?: boolean;
  uri: string;
}

export interface RenameStage {
  /** Without a number */
  name: string;
  uri: string;
}

export interface ReopenRun {
  /** The closed run's name */
  run: string;
  /** The workspace */
  uri?: string;
}

export interface Restore {
  /** The version, as `history` numbers it */
  number: number;
  /** An output, which may have been deleted */
  uri: string;
}

export type Review = "due" | "approved";

/** It lies in an output, or in the contract if a row of the Audit names a file that is not there. */
export interface ReviewFlag {
  column: number;
  endColumn: number;
  endLine: number;
  /** `unsourced`, `other-run`, `placeholder` or `audit` */
  kind: string;
  line: number;
  /** What is wrong, then what to do */
  message: string;
  /** Whether it is of a sort that is most often harmless, such as a bare number */
  minor: boolean;
  path: string;
  /** What to compare it with: an input, another run's file, or the row of the Audit */
  source: FlagSource | null;
  text: string;
}

export interface ReviewReport {
  /** That of the whole stage in this run */
  approval: ApprovalState;
  audit: AuditRow[];
  flags: ReviewFlag[];
  /** What the gate asks, in the contract's words */
  gate: GateWords[];
  /** Whether an agent has been seen to write any output of the workspace */
  has_receipts: boolean;
  /** The other runs' files that the agent had read. What it took from one in its own words has no flag */
  of_other_runs: string[];
  outputs: ReviewedOutput[];
  run: string | null;
  /** Stands for all of the stage's outputs in this run, as they were reviewed. `icm.approve` takes it */
  seen: string;
  stage: string;
  /** If the stage is stale in this run: why, and what to do */
  stale: string | null;
  /** From the server only: the report as a terminal shows it */
  text?: string | null;
  /** The required inputs that the agent had not read when it wrote the outputs */
  unread: UnreadInput[];
  /** The inputs and outputs that could not be searched, each with the reason */
  unsearched: string[];
  version: number;
  /** Whether anybody saw what the agent read. If not, `unread` is empty */
  watched: boolean;
}

export interface ReviewedOutput {
  /** How it differs from the original */
  changes: WordChange[];
  /** Null if no earlier text is kept */
  original: Original | null;
  path: string;
}

export interface Rewire {
  /** The stage whose output the next one should read */
  uri: string;
}

export interface Room {
  budget: number;
  contract: string;
  name: string;
  tokens: number;
  /** Its folder, or the file that holds a task's row */
  uri: string;
}

export interface Run {
  /** Null where the paths have no blank */
  name: string | null;
  /** The next step, or why there is none */
  next: string;
  /** In the order of the workspace's stages */
  stages: StageInRun[];
}

export interface Section {
  /** Why it would stay */
  reason: string | null;
  title: string;
  /** The file that it would move to */
  to: string | null;
  tokens: number;
}

export interface Sections {
  map: string;
  sections: Section[];
}

/** Names a stage, a room or a task, and perhaps a run. */
export interface Selection {
  /** The line of a task's row in the file, counted from 0 */
  line?: number | null;
  /** Which client or topic: the name that fills a blank such as [client] */
  run?: string | null;
  /** A task in a table of what to load: some words of its first cell */
  task?: string | null;
  /** A stage or a room (its path, name or number), or an output, which also names its run. For a cost, also a workspace */
  uri?: string;
}

export interface SetUp {
  /** Each placeholder's value by its name; `yes` or `no` for a block */
  answers?: Record<string, string>;
  uri?: string;
}

export interface Site {
  canCreate: boolean;
  /** Says which map or router the folder has, and what to do */
  message: string | null;
}

export interface Stage {
  /** When, in UTC, as RFC 3339 spells it */
  approvedAt: string | null;
  /** Who approved it as it stands, if that is known */
  approvedBy: string | null;
  budget: number;
  contract: string;
  /** What it promised and has not written, once it has written something */
  lacking: string[];
  name: string;
  /** Whether it has a number */
  ordered: boolean;
  outputs: string[];
  /** Why it is waiting or stale */
  reason: string | null;
  /** Whether a record decides if it is stale */
  recorded: boolean;
  /** Null if it has no gate, or nothing to review */
  review: Review | null;
  state: StageState;
  /** What to do about it */
  step: string | null;
  tokens: number;
  /** The required inputs that the agent had not read when it wrote the outputs */
  unread: string[];
  /** Its folder, or the file that holds a task's row */
  uri: string;
}

export interface StageInRun {
  /** When, in UTC, as RFC 3339 spells it */
  approvedAt: string | null;
  /** Who approved it as it stands, if that is known */
  approvedBy: string | null;
  /** Whether the run goes through it */
  inRun: boolean;
  /** What it promised and has not written, once it has written something */
  lacking: string[];
  outputs: string[];
  /** Why it is waiting or stale */
  reason: string | null;
  /** Whether a record decides if it is stale */
  recorded: boolean;
  /** Null if it has no gate, or nothing to review */
  review: Review | null;
  state: StageState;
  /** What to do about it */
  step: string | null;
  /** The run's own, if there are at most 20 runs */
  tokens?: number | null;
  /** The required inputs that the agent had not read when it wrote the outputs */
  unread: string[];
  uri: string;
}

export type StageState = "waiting" | "ready" | "complete" | "stale";

export interface Standing {
  /** When, in UTC, as RFC 3339 spells it */
  approvedAt: string | null;
  /** Who approved it as it stands, if that is known */
  approvedBy: string | null;
  /** What it promised and has not written, once it has written something */
  lacking: string[];
  outputs: string[];
  /** Why it is waiting or stale */
  reason: string | null;
  /** Whether a record decides if it is stale */
  recorded: boolean;
  /** Null if it has no gate, or nothing to review */
  review: Review | null;
  state: StageState;
  /** What to do about it */
  step: string | null;
  /** The required inputs that the agent had not read when it wrote the outputs */
  unread: string[];
}

export interface Status {
  /** Which client or topic: the name that fills a blank such as [client] */
  run?: string | null;
  /** A workspace, or a folder of workspaces */
  uri?: string;
}

export interface Task {
  budget: number;
  /** Counted from 0 */
  line: number;
  name: string;
  /** Null for a row of the workspace's map or router */
  room: string | null;
  tokens: number;
  /** Its folder, or the file that holds a task's row */
  uri: string;
}

export interface ToReview {
  /** Which client or topic: the name that fills a blank such as [client] */
  run?: string | null;
  /** A stage (its path, name or number), or one of its outputs, which also names the run */
  uri?: string;
}

/** How the work of a workspace is ordered. */
export type Topology = "pipeline" | "hub" | "loose";

export interface Trace {
  /** One line of it, counted from 0 */
  line?: number | null;
  /** An output of a stage */
  uri?: string;
}

export interface TraceReport {
  /** Each line that has a source, or the one that was asked for */
  lines: TracedLine[];
  note: string;
  path: string;
  run: string | null;
  stage: string;
  /** The inputs that could not be searched */
  unsearched: string[];
  /** The figures, dates and quotations that no source holds */
  unsourced: Unsourced[];
  version: number;
  /** The figures that no source holds, and that follow from some that do */
  worked_out: WorkedOut[];
}

export interface TracedLine {
  line: number;
  /** The nearest first */
  sources: Origin[];
  text: string;
}

export interface Undo {
  /** Complete a change that was left half made, in place of undoing it */
  finish?: boolean;
  /** Keep the latest change for good, so that the one before it is next to undo */
  forget?: boolean;
  /** Refuse if the latest change has another title, so that a button on an old notice undoes no later change */
  title?: string | null;
  /** A folder of the project */
  uri?: string;
}

export interface UnreadInput {
  path: string;
  /** `no` or `part` */
  read: string;
  /** The titles of the sections that were missed, unless all of it was */
  sections: string[];
}

export interface Unsourced {
  kind: string;
  line: number;
  text: string;
}

/** Asks a plugin to save what is unsaved where the server is about to write. */
export interface WillWrite {
  /** With `previewChanges`, the change as a unified diff, to be shown and agreed to before anything is saved */
  diff: string | null;
  /** The moves that the editor itself makes, and takes back if the person declines */
  editorMoves: Moved[];
  /** Why the paths cannot be fixed after `editorMoves`. A plugin that can take those back shows this, and declines */
  refusal: string | null;
  title: string;
  /** Files and folders */
  uris: string[];
}

/** Lines and columns count from 1, and the end is exclusive. The server counts columns as its client does. */
export interface WordChange {
  added: string;
  /** A few words that stand after it */
  after: string;
  /** A few words that stand before it on its line */
  before: string;
  /** It is `unknown` unless an editor saw a person type it */
  by: "agent" | "person" | "unknown";
  column: number;
  endColumn: number;
  endLine: number;
  line: number;
  path: string;
  removed: string;
}

export interface WorkedOut {
  /** Such as `12 × $85` */
  arithmetic: string;
  line: number;
  text: string;
}

export interface Workspace {
  /** Whether its paths have a blank for the run, so that one can be started */
  canHaveRuns: boolean;
  closedRuns: string[];
  name: string;
  /** A fault in the settings, and the records and outputs that were passed over, as sentences */
  problems: string[];
  rooms: Room[];
  runs: Run[];
  /** Each over all of its runs */
  stages: Stage[];
  tasks: Task[];
  /** How many questions set-up has left */
  unanswered: number;
  uri: string;
}

export interface Commands {
  "icm.stages": { argument: Place; result: Overview };
  "icm.here": { argument: Place; result: Here | null };
  "icm.status": { argument: Status; result: string };
  "icm.cost": { argument: Selection; result: string };
  "icm.trace": { argument: Trace; result: string };
  "icm.sources": { argument: Trace; result: TraceReport };
  "icm.document": { argument: DocumentText; result: string };
  "icm.edits": { argument: Edits; result: string };
  "icm.reads": { argument: Reads; result: string };
  "icm.review": { argument: ToReview; result: ReviewReport };
  "icm.context": { argument: Selection; result: ContextReport };
  "icm.history": { argument: History; result: HistoryReport };
  "icm.graph": { argument: Graph; result: string };
  "icm.showCost": { argument: Selection; result: null };
  "icm.showReview": { argument: ToReview; result: null };
  "icm.sections": { argument: Adopt; result: Sections };
  "icm.questions": { argument: SetUp; result: OpenQuestion[] };
  "icm.beforeInit": { argument: BeforeInit; result: Site };
  "icm.beforeNewRun": { argument: NewRun; result: PlaceQuestion | null };
  "icm.init": { argument: Init & { dryRun?: boolean }; result: Changed };
  "icm.newRun": { argument: NewRun & { dryRun?: boolean }; result: Changed };
  "icm.closeRun": { argument: CloseRun & { dryRun?: boolean }; result: Changed };
  "icm.reopenRun": { argument: ReopenRun & { dryRun?: boolean }; result: Changed };
  "icm.addStage": { argument: AddStage & { dryRun?: boolean }; result: Changed };
  "icm.renameStage": { argument: RenameStage & { dryRun?: boolean }; result: Changed };
  "icm.moveStage": { argument: MoveStage & { dryRun?: boolean }; result: Changed };
  "icm.removeStage": { argument: RemoveStage & { dryRun?: boolean }; result: Changed };
  "icm.rewire": { argument: Rewire & { dryRun?: boolean }; result: Changed };
  "icm.addRoom": { argument: AddRoom & { dryRun?: boolean }; result: Changed };
  "icm.moveSection": { argument: MoveSection & { dryRun?: boolean }; result: Changed };
  "icm.adopt": { argument: Adopt & { dryRun?: boolean }; result: Changed };
  "icm.connect": { argument: Connection & { dryRun?: boolean }; result: Changed };
  "icm.setup": { argument: SetUp & { dryRun?: boolean }; result: Changed };
  "icm.done": { argument: Done & { dryRun?: boolean }; result: Changed };
  "icm.approve": { argument: Approve & { dryRun?: boolean }; result: Changed };
  "icm.restore": { argument: Restore & { dryRun?: boolean }; result: Changed };
  "icm.applyAction": { argument: ApplyAction & { dryRun?: boolean }; result: Changed };
  "icm.undo": { argument: Undo & { dryRun?: boolean }; result: Changed };
}
