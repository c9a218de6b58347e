// What every editor's tests share about fixtures/tables.

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync } from "node:fs";
import { join } from "node:path";
import { binary, eventually, Folder } from "./project.js";

export const RESEARCH = "stages/01-research/CONTEXT.md";
export const DRAFT = "stages/02-draft/CONTEXT.md";
export const PUBLISH = "stages/03-publish/CONTEXT.md";
export const UNSAVED = "A thought not yet saved.";

export const NOTES = "stages/01-research/output/tides-notes.md";
export const AGENTS_TEXT = "The agent wrote this later.";

export const ROOM = "writing/CONTEXT.md";

/** Takes the journal's lock, so that the next change waits between the editor's saving and its own writing. */
export async function holdChanges(workspace) {
  workspace.write(".icm/undo/lock", "");
  const holder = spawn("flock", [join(workspace.root, ".icm/undo/lock"), "-c", "echo held; timeout 60 cat"]);
  await once(holder.stdout, "data");
  return () => holder.stdin.end();
}

/** A program that answers as an icm-lsp of version 0.0.1 would, and does nothing. */
export function oldServer(scratch) {
  scratch.write("old/icm-lsp", `#!${process.execPath}
    process.stdin.on("data", (messages) => {
      for (const [, id] of String(messages).matchAll(/"id": ?(\\d+)/g)) {
        const answer = JSON.stringify({ jsonrpc: "2.0", id: Number(id), result: { capabilities: {}, serverInfo: { name: "icm-lsp", version: "0.0.1" } } });
        process.stdout.write("Content-Length: " + answer.length + "\\r\\n\\r\\n" + answer);
      }
    });`);
  chmodSync(scratch.path("old/icm-lsp"), 0o755);
  return scratch.path("old/icm-lsp");
}

/** A workspace with no stages: the room `writing`, which has the tasks "Draft a post" and "Edit a post". */
export function roomsWorkspace(scratch, name = "studio") {
  const workspace = new Folder(scratch.path(name));
  workspace.write("CLAUDE.md", "# Studio\n\nA place to write. Start at `CONTEXT.md`.\n");
  workspace.write("CONTEXT.md", "# Routing\n\n| Task | Go to |\n|---|---|\n| Write something | `writing/CONTEXT.md` |\n");
  workspace.write(ROOM, [
    "# Writing",
    "",
    "Posts are written here.",
    "",
    "## What to Load",
    "",
    "| Task | Load |",
    "|---|---|",
    "| Draft a post | `docs/voice.md` |",
    "| Edit a post | `docs/checklist.md` |",
    "",
  ].join("\n"));
  workspace.write("writing/docs/voice.md", "# Voice\n\nWrite as you speak.\n");
  workspace.write("writing/docs/checklist.md", "# Checklist\n\nCut every third word.\n");
  return workspace;
}

/** Gives the room of `roomsWorkspace` the task "Quote a job", which reads a brief of north's or of south's. */
export function addClientsTask(workspace) {
  workspace.append(ROOM, "| Quote a job | `clients/[client]/brief.md` |\n");
  workspace.write("writing/clients/north/brief.md", "# Brief\n\nNorth wants a pond, a bridge and a very long hedge.\n");
  workspace.write("writing/clients/south/brief.md", "# Brief\n\nSouth wants a shed.\n");
}

export const NORTH_LOG = "stages/01-log/output/north-log.md";

/** Two runs, north and south, each with a visit and no output yet. The first stage has a gate. */
export function clientsWorkspace(scratch, name = "gardens") {
  const workspace = new Folder(scratch.path(name));
  const lines = (...all) => `${all.join("\n\n")}\n`;
  workspace.write("CLAUDE.md", "# Gardens\n");
  workspace.write("docs/standards.md", lines("# Standards", "## Rates", "Labour is 85 an hour."));
  workspace.write("stages/01-log/CONTEXT.md", lines(
    "# Stage 01: Log",
    "## Inputs", '- `input/[client]-visit.md`\n- `../../docs/standards.md` "Rates"',
    "## Process", "1. Log the visit.",
    "## Human check", "Read the log before stage 02 runs.",
    "## Outputs", "- `output/[client]-log.md`",
  ));
  workspace.write("stages/02-doc/CONTEXT.md", lines(
    "# Stage 02: Document",
    "## Inputs", "- `../01-log/output/[client]-log.md`",
    "## Process", "1. Write the document.",
    "## Outputs", "- `output/[client]-doc.md`",
  ));
  workspace.write("stages/01-log/input/north-visit.md", lines("# Visit", "The back lawn measures 240 square feet and floods in winter."));
  workspace.write("stages/01-log/input/south-visit.md", lines("# Visit", "The front yard measures 300 square feet."));
  return workspace;
}

export function writeNorthLog(workspace) {
  workspace.write(NORTH_LOG, "# Log\n\nThe back lawn measures 240 square feet and floods in winter.\n");
}

/** A template that asks for NAME, STYLE, whether to keep DELIVERY, and VEHICLE, which is inside that block. */
export function shopTemplate(scratch, name = "shop") {
  const workspace = new Folder(scratch.path(name));
  workspace.write("CLAUDE.md", "# Shop\n\nWelcome to {{NAME}}.\n\nOur bread is {{STYLE}}.\n\n{{?DELIVERY}}\nWe come by {{VEHICLE}}.\n{{/DELIVERY}}\n");
  workspace.write("stages/01-bake/CONTEXT.md", "# Stage 01: Bake\n\n## Inputs\n\n- `../../CLAUDE.md`\n\n## Outputs\n\n- `output/list.md`\n");
  workspace.write("setup/questionnaire.md", [
    "# Questionnaire",
    "### Q1: What is the shop called?\n- Placeholder: `{{NAME}}`\n- Default: Crumb\n- Example: Ames and Sons",
    "### Q2: Which style?\n- Placeholder: `{{STYLE}}`\n- Options: Plain, Fancy",
    "### Q3: Do you deliver?\n- Type: yes/no\n- If NO: Remove `{{?DELIVERY}}` sections. Remove `stages/02-deliver/`",
    "### Q4: In what?\n- Placeholder: `{{VEHICLE}}`\n",
  ].join("\n\n"));
  return workspace;
}

/** A folder with nothing but a long CLAUDE.md, whose sections are Voice, Lighting and Invoices. */
export function longMap(scratch, name = "films") {
  const folder = new Folder(scratch.path(name));
  const rules = (part) => Array.from({ length: 40 }, (_, n) => `Rule ${n} of ${part} is kept on every job, whatever the client says.\n`).join("");
  folder.write("CLAUDE.md", `# Studio\n\nWe make short films.\n${["Voice", "Lighting", "Invoices"].map((part) => `\n## ${part}\n\n${rules(part)}`).join("")}`);
  return folder;
}

/** Waits until Lighting and Invoices have left the map of `longMap`, and Voice has stayed. */
export function adoptedOnDisk(folder) {
  return eventually(() => {
    const { "CLAUDE.md": map, ...others } = folder.snapshot();
    assert.match(map, /Rule 39 of Voice/);
    assert.doesNotMatch(map, /Rule 39 of (Lighting|Invoices)/);
    assert.match(Object.values(others).join(""), /Rule 39 of Lighting/);
  });
}

/** Waits until the disk is exactly as in a snapshot. */
export function diskIs(workspace, snapshot) {
  return eventually(() => assert.deepEqual(workspace.snapshot(), snapshot));
}

/** Adds a route to 04-promote, which does not exist. */
export function routeToMissingStage(workspace) {
  workspace.write("CONTEXT.md", workspace.read("CONTEXT.md").replace(/^.*03-publish.*\n/m, "$&| Promote it | `stages/04-promote/CONTEXT.md` |\n"));
}

export function missingStageOnDisk(workspace) {
  return eventually(() => {
    assert.match(workspace.read("stages/04-promote/CONTEXT.md"), /## Inputs/);
    assert.match(workspace.read("CLAUDE.md"), /04-promote/);
    assertClean(workspace);
  });
}

export function assertClean(workspace) {
  const check = spawnSync(binary, ["check", "--strict", "--format", "concise"], { cwd: workspace.root, encoding: "utf8" });
  assert.equal(check.status, 0, check.stdout + check.stderr);
}

/** Waits until the disk has `name` as stage 02, with the later stages renumbered and every path fixed. */
export function insertedOnDisk(workspace, name) {
  return eventually(() => {
    assert.match(workspace.read(`stages/02-${name}/CONTEXT.md`), /01-research\/output\//);
    assert.ok(workspace.has(`stages/02-${name}/output`));
    assert.ok(workspace.read("CONTEXT.md").includes(`stages/02-${name}/CONTEXT.md`));
    assert.match(workspace.read("stages/04-publish/CONTEXT.md"), /\.\.\/03-draft\/output\//);
    assert.ok(!workspace.has("stages/02-draft"));
    assert.ok(!workspace.has("stages/03-publish"));
    assertClean(workspace);
  });
}
