// What a review's page says, from top to bottom. `reviews.ts` keeps it up to date and does what is pressed.

import { plain, sentence } from "./messages";
import { type Action, button, checkbox, type Child, link, list, part, type Part, row, section, status, words } from "./parts";
import type { ReviewFlag, ReviewReport } from "./protocol";
import type { Place } from "./sources";
import { nameOf } from "./uris";
import { when } from "./versions";
import type { Work } from "./work";

/** More than these are only counted, beside the button. */
const NAMED = 3;
/** A change is cut off after so many characters. The comparison has all of it. */
const LONGEST_CHANGE = 240;

export interface Output {
  uri: string;
  /** Whether the person has had it in front of them. */
  wasOpened: boolean;
  /** Whether something other than this editor has written it since the review began. */
  wasRewritten: boolean;
  /** The server follows the typing in markdown alone, so in any other file it is `unchecked`. */
  typing: "saved" | "unsaved" | "unchecked";
}

export interface Checklist {
  report: ReviewReport;
  outputs: Output[];
  /** What the stage promised and has not written. */
  lacking: string[];
  ticked: ReadonlySet<string>;
  /** What else waits for a review. */
  next: Work | undefined;
  /** Another run's work that has taken the place of the output. */
  beside: Work | undefined;
  tick(box: string): void;
  /** Opens an output, to be edited. */
  edit(place: Place): unknown;
  /** Opens anything else, for a look. */
  look(place: Place): unknown;
  run(command: string, target: { uri: string; run?: string }): unknown;
  save: Action;
  approve: Action;
  startAgain: Action;
}

export function titleOf({ stage, run }: { stage: string; run?: string | null }): string {
  return `${nameOf(stage)}${run ? ` for ${run}` : ""}`;
}

export function drawChecklist(checklist: Checklist): Child[] {
  const sections = [heading, toCheck, flagged, reads, changes].map((draw) => draw(checklist));
  return [part("main", ...sections), part("footer", ...approval(checklist))];
}

export function drawRefusal(title: string, message: string): Child[] {
  return [part("main", part("h1", title), part("p", `${sentence(message).replace(/\.$/, "")}.`))];
}

function heading(checklist: Checklist): Part {
  const outputs = checklist.outputs.map(({ uri }) => link(nameOf(uri), () => checklist.edit({ path: uri })));
  return part("header", part("h1", titleOf(checklist.report)), part("nav", ...outputs));
}

/** Two rows may have the same words, and a tick must outlast an edit that moves its row. */
function boxesOf({ gate, audit }: ReviewReport): Map<object, string> {
  const rows = [...gate, ...audit.filter(({ result }) => result === "yours")];
  return new Map(rows.map((own, index) => [own, `${String(rows.slice(0, index).filter(({ text }) => text === own.text).length)} ${own.text}`]));
}

function toCheck(checklist: Checklist): Part {
  const { report, ticked } = checklist;
  const boxes = boxesOf(report);
  const box = (asked: { text: string }): Part => {
    const id = boxes.get(asked) ?? "";
    return checkbox(plain(asked.text), ticked.has(id), () => {
      checklist.tick(id);
    });
  };
  const audit = report.audit.map((asked) => {
    // What a failing row found is among the flags, just below. A row that could not be run says why here.
    const whyNotRun = asked.found.map((why) => part("span.detail", sentence(why)));
    return asked.result === "yours" ? part("div", box(asked), ...whyNotRun) : row(asked.result, plain(asked.text), " ", part("span.result", asked.result));
  });
  const first = report.gate[0] ?? report.audit[0];
  if (first === undefined) {
    return section("What to check", [], part("p.quiet", "The contract asks for nothing in particular. A Human check or an Audit there would be listed here."));
  }
  const contract = link("Contract", () => checklist.look(first), "Show where the contract asks for this");
  return section("What to check", [contract], list([...report.gate.map(box), ...audit]));
}

function flagged(checklist: Checklist): Part {
  const { flags, unsearched, outputs } = checklist.report;
  const draw = (flag: ReviewFlag): Part => {
    const { source } = flag;
    const isInOutput = outputs.some(({ path }) => path === flag.path);
    const place = `${outputs.length > 1 || !isInOutput ? `${nameOf(flag.path)}, ` : ""}line ${String(flag.line)}`;
    // A `$` typed over a selection in markdown wraps it in two, so a price is selected without its sign.
    const column = flag.column + (flag.kind !== "audit" && flag.text.startsWith("$") ? 1 : 0);
    const select = (): unknown => (isInOutput ? checklist.edit({ ...flag, column }) : checklist.look(flag));
    if (flag.kind === "audit") {
      return row("fails", words(select, plain(flag.text), " ", part("span.quiet", place)));
    }
    return row(
      "doubtful",
      words(select, part("mark", flag.text), " ", part("span.quiet", place), part("span.detail", sentence(flag.message))),
      ...(source === null ? [] : [link(`See ${nameOf(source.path)}`, () => checklist.look(source))]),
    );
  };
  const [likely, minor] = [flags.filter((flag) => !flag.minor), flags.filter((flag) => flag.minor)];
  const none = unsearched.length > 0 ? "No flags, but not everything could be searched." : "Nothing is flagged.";
  return section(
    flags.length > 0 ? `Flagged (${String(flags.length)})` : "Flagged",
    [],
    list(flags.length > 0 ? likely.map(draw) : [part("span.quiet", none)]),
    ...(minor.length > 0 ? [part("h3", "Less likely to matter"), list(minor.map(draw))] : []),
    list(unsearched.map((why) => part("span.quiet", `Not searched: ${plain(why)}`))),
  );
}

function reads(checklist: Checklist): Part {
  const { stage, run, watched, unread, outputs, has_receipts: isConnected, of_other_runs: ofOtherRuns } = checklist.report;
  const missed = unread.map(({ path, read, sections }) => {
    const within = sections.length > 0 ? ` (missed: ${sections.join(", ")})` : "";
    return row("doubtful", read === "part" ? "It read only a part of " : "It did not read ", link(nameOf(path), () => checklist.look({ path })), within);
  });
  const connect = link("Connect your agent", () => checklist.run("icmLsp.connect", { uri: stage }));
  const whyUnknown = isConnected ? ["No connected agent was seen to write this text."] : [connect, " to see it next time."];
  const otherwise = watched ? row("passes", "It read every input that it must.") : part("span.quiet", "This is not known. ", ...whyUnknown);
  const strays = ofOtherRuns.map((path) =>
    row("doubtful", "It also read ", link(nameOf(path), () => checklist.look({ path })), ", which is another run's", part("span.detail", "Check that nothing of it is here in other words")),
  );
  const traces = outputs.map(({ path }) => link(outputs.length > 1 ? `Sources of ${nameOf(path)}` : "Where each line comes from", () => checklist.run("icmLsp.traceOutput", { uri: path })));
  const details = link("Details", () => checklist.run("icmLsp.showReads", { uri: stage, run: run ?? undefined }));
  return section("What the agent read", watched ? [details] : [], list([...(missed.length > 0 ? missed : [otherwise]), ...strays]), part("nav", ...traces));
}

function changes(checklist: Checklist): Part {
  const { outputs } = checklist.report;
  const changed = outputs.filter((output) => output.changes.length > 0);
  const groups = changed.map(({ path, original, changes: all }) => {
    const items = all.map((change) => {
      const [removed, added] = [marked("del", change.removed), marked("ins", change.added)];
      return words(() => checklist.edit(change), part("span.quiet", change.before), ...removed, ...added, part("span.quiet", change.after));
    });
    const compare = link(original?.by === "agent" ? "Compare with the agent's text" : "Compare with the earlier text", () => checklist.run("icmLsp.compareWithOriginal", { uri: path }));
    const versions = link("All versions", () => checklist.run("icmLsp.compareVersions", { uri: path }));
    return part("div", ...(outputs.length > 1 ? [part("h3", nameOf(path))] : []), list(items), part("nav", compare, versions));
  });
  const count = changed.reduce((sum, output) => sum + output.changes.length, 0);
  // Without a hook, an agent's own second try looks like anybody's edit.
  const areYours = changed.every((output) => output.changes.every(({ by }) => by === "person"));
  const title = `${areYours ? "What you changed" : "What has changed"}${count > 0 ? ` (${String(count)})` : ""}`;
  return section(title, [], ...(count > 0 ? groups : [part("p.quiet", "Nothing so far. Correct the text as you read, and each change shows here.")]));
}

function marked(tag: "del" | "ins", text: string): Part[] {
  const letters = Array.from(text);
  return text.trim() === "" ? [] : [part(tag, letters.length > LONGEST_CHANGE ? `${letters.slice(0, LONGEST_CHANGE).join("")}…` : text)];
}

function approval(checklist: Checklist): Part[] {
  const { report, outputs, next, beside } = checklist;
  if (beside !== undefined) {
    const other = { uri: beside.stage.uri, run: beside.run };
    const back = outputs.slice(0, 1).map(({ uri }) => link(`Back to ${nameOf(uri)}`, () => checklist.edit({ path: uri })));
    return [status(row("doubtful", "The text beside this checklist is another run's. ", ...back)), button(`Review ${titleOf({ stage: other.uri, run: other.run })}`, () => checklist.run("icm.openReview", other))];
  }
  const names = (some: Output[]): string => inBrief(some.map(({ uri }) => nameOf(uri)));
  const rewritten = outputs.filter(({ wasRewritten }) => wasRewritten);
  if (rewritten.length > 0) {
    return [status(row("fails", `Your agent or another program changed ${names(rewritten)} during this review. Read the new text before you approve it.`)), button("Review the New Text", checklist.startAgain)];
  }
  const unchecked = outputs.filter(({ typing }) => typing === "unchecked");
  if (unchecked.length > 0) {
    return [status(row("doubtful", `Save ${names(unchecked)}, so that your changes can be checked.`)), button("Save", checklist.save)];
  }
  const { state, by, time, summary } = report.approval;
  const isUnsaved = outputs.some(({ typing }) => typing === "unsaved");
  const worstFirst = [...report.flags].sort((a, b) => Number(a.minor) - Number(b.minor));
  const stillFlagged = worstFirst.length > 0 ? [row("doubtful", `Still flagged: ${inBrief([...new Set(worstFirst.map(({ text }) => text))])}`)] : [];
  const stale = report.stale === null ? [] : [row("doubtful", plain(report.stale))];
  if (state === "approved" && !isUnsaved) {
    const signed = row("passes", part("strong", "Approved"), `${by === null ? "" : ` by ${by}`}${time === null ? "" : ` on ${when(time)}`}`);
    const onward = next && button(`Next: ${titleOf({ stage: next.stage.uri, run: next.run })}`, () => checklist.run("icm.openReview", { uri: next.stage.uri, run: next.run }));
    return [status(signed, ...stale, ...stillFlagged), ...(onward ? [onward] : [])];
  }
  const unticked = [...boxesOf(report).values()].filter((id) => !checklist.ticked.has(id)).length;
  const unopened = outputs.filter(({ wasOpened }) => !wasOpened);
  const left = [
    // Why a stage is stale includes why its approval has lapsed.
    ...(state === "lapsed" && report.stale === null ? [row("doubtful", plain(summary))] : []),
    ...stale,
    ...stillFlagged,
    ...(report.unsearched.length > 0 ? [row("doubtful", "Not everything could be searched")] : []),
    ...(checklist.lacking.length > 0 ? [row("doubtful", `Not written yet: ${plain(inBrief(checklist.lacking))}`)] : []),
    ...(unticked > 0 ? [row("doubtful", unticked === 1 ? "1 box is not ticked" : `${String(unticked)} boxes are not ticked`)] : []),
    ...unopened.slice(0, NAMED).map(({ uri }) => row("doubtful", "You have not opened ", link(nameOf(uri), () => checklist.edit({ path: uri })))),
    ...(unopened.length > NAMED ? [row("doubtful", `You have not opened ${String(unopened.length - NAMED)} more`)] : []),
  ];
  return [
    status(...(left.length > 0 ? left : [row("passes", "Nothing is flagged or left to tick")])),
    button(`${isUnsaved ? "Save and " : ""}Approve${report.run === null ? "" : ` for ${report.run}`}`, checklist.approve),
  ];
}

function inBrief(texts: string[]): string {
  const rest = texts.length - NAMED;
  return `${texts.slice(0, NAMED).join("; ")}${rest > 0 ? `; and ${String(rest)} more` : ""}`;
}
