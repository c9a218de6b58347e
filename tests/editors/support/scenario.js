// What every editor's tests share about fixtures/tables.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { binary, eventually, Folder } from "./project.js";

export const RESEARCH = "stages/01-research/CONTEXT.md";
export const DRAFT = "stages/02-draft/CONTEXT.md";
export const PUBLISH = "stages/03-publish/CONTEXT.md";
export const UNSAVED = "A thought not yet saved.";

export const ROOM = "writing/CONTEXT.md";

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

/** Waits until the disk has `name` as stage 02, with the later stages renumbered and every path mended. */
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
