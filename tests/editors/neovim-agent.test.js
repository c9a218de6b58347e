// What Neovim offers for an agent's work.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Agent, approveNotes } from "./support/agent.js";
import { Neovim } from "./support/neovim.js";
import { eventually, Scratch } from "./support/project.js";
import { DRAFT, NOTES } from "./support/scenario.js";

const OUTPUT = "stages/02-draft/output/tides-draft.md";
const TEXT = "table.concat(vim.fn.getline(1, '$'), ' ')";

test("Neovim keeps a save as the person's, restores a version, and shows what was read", async (t) => {
  const scratch = new Scratch();
  const workspace = scratch.workspace();
  approveNotes(workspace);
  const agent = new Agent(scratch, workspace);
  agent.read(DRAFT, NOTES, "stages/02-draft/references/structure.md", "shared/voice.md");
  assert.equal(agent.write(OUTPUT, "The sea rises.\n"), true);
  const nvim = await Neovim.start(scratch, workspace.root, OUTPUT);
  t.after(async () => {
    await nvim.stop();
    scratch.remove();
  });
  await nvim.attached();

  // An answer also shows that the server has taken in the file.
  nvim.keys(":IcmReads<CR>");
  await nvim.until(TEXT, /shared\/voice\.md/);
  nvim.keys("q");
  await nvim.until(TEXT, "The sea rises.");

  nvim.keys("oMine.<Esc>:write<CR>");
  await eventually(() => assert.deepEqual(agent.authorsOf(OUTPUT), ["agent", "person"]));
  await nvim.confirm(":IcmHistory<CR>", 2);
  await eventually(() => assert.equal(workspace.read(OUTPUT), "The sea rises.\n"));
});
