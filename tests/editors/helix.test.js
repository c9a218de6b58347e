import assert from "node:assert/strict";
import { afterEach, beforeEach, describe, test } from "node:test";
import { Helix } from "./support/helix.js";
import { eventually, firstAnswer, Scratch } from "./support/project.js";
import { assertClean, DRAFT, insertedOnDisk, PUBLISH, RESEARCH, UNSAVED } from "./support/scenario.js";

const TOKEN_HINT = /\| *\W*\d+ tokens/;

describe("Helix", () => {
  let scratch, workspace, helix;

  beforeEach(() => {
    scratch = new Scratch();
    workspace = scratch.workspace();
  });

  afterEach(() => {
    helix?.stop();
    scratch.remove();
  });

  /** Helix asks for hints in the pause after a key, so press one harmless key once the server has the file. */
  async function served(file) {
    await helix.hasDiagnosticsFor(file);
    helix.type("gg");
    await firstAnswer(helix.shows(TOKEN_HINT));
  }

  async function open(file) {
    helix = new Helix(scratch, workspace.root, file);
    await helix.shows(/^ NOR /m);
    await served(file);
  }

  test("a diagnostic comes and goes with typing", async () => {
    await open(DRAFT);
    helix.enter("/voice.md");
    helix.type("ix");
    await helix.shows(/broken-path/);
    helix.press("BSpace");
    await helix.hides(/broken-path|●/);
  });

  test("gd jumps to the file", async () => {
    await open(PUBLISH);
    helix.enter("/Tone");
    helix.type("gd");
    await helix.shows(/^ NOR +shared\/voice\.md/m);
  });

  test("Space k shows a path's tokens", async () => {
    await open(DRAFT);
    helix.enter("/voice.md");
    helix.type(" k");
    await helix.shows(/Layer 3[^]*\d tokens/);
  });

  test("a section is completed", async () => {
    await open(PUBLISH);
    helix.enter("/Tone");
    helix.type("cExa");
    await helix.shows(/Examples/);
    helix.press("Tab", "Enter");
    await helix.shows(/voice\.md` \| "Examples" \|/);
  });

  test("a stage is inserted and named while a later contract is unsaved", async () => {
    await open(PUBLISH);
    helix.type(`ggo${UNSAVED}`);
    await helix.shows(new RegExp(UNSAVED));
    await helix.escape();
    helix.enter(`:open ${RESEARCH}`);
    await helix.shows(/^ NOR +stages\/01-research/m);
    await served(RESEARCH);
    assert.ok(!workspace.read(PUBLISH).includes(UNSAVED));

    helix.type(" a");
    await helix.shows(/stage after/);
    helix.press("Enter");
    await eventually(() => assert.ok(workspace.has("stages/02-new-stage/CONTEXT.md")));
    helix.enter(":write-all");
    await insertedOnDisk(workspace, "new-stage");
    assert.ok(workspace.read("stages/04-publish/CONTEXT.md").includes(UNSAVED));

    helix.enter(":open CONTEXT.md");
    helix.enter("/new-stage/");
    helix.type(";hh r");
    await helix.shows(/rename-to:/);
    helix.press("C-u");
    helix.enter("02-outline");
    await eventually(() => assert.ok(workspace.has("stages/02-outline")));
    helix.enter(":write-all");
    await insertedOnDisk(workspace, "outline");
    assert.ok(!workspace.has("stages/02-new-stage"));
    assertClean(workspace);
  });

  test("the queries colour paths by layer, and placeholders", async () => {
    const colours = { namespace: 2, type: 3, string: 4, "function.macro": 5, "markup.raw": 6, "markup.bold": 7 };
    const theme = Object.entries(colours).map(([scope, blue]) => `"${scope}" = "#00000${blue}"\n`);
    scratch.home.write(".config/helix/themes/probe.toml", `"ui.selection" = { bg = "#111111" }\n${theme.join("")}`);
    const samples = [
      ["`stages/01-a/CONTEXT.md`", "namespace"],
      ["`../02-b/`", "namespace"],
      ["`shared/voice.md`", "type"],
      ["../../shared/bare.md", "type"],
      ["`../01-a/output/[slug].md`", "string"],
      ["{{BRAND_NAME}}", "function.macro"],
      ["`origin/main`", "markup.raw"],
      ["**bold**", "markup.bold"],
    ];
    workspace.write("colours.md", `| Sample |\n|---|\n${samples.map(([text]) => `| ${text} |\n`).join("")}`);
    helix = new Helix(scratch, workspace.root, "colours.md");
    await helix.shows(/^ NOR /m);
    helix.enter(":theme probe");
    await eventually(() => {
      const screen = helix.screen({ colours: true });
      for (const [text, scope] of samples) {
        assert.ok(screen.includes(`38;2;0;0;${colours[scope]}m${text}`), `${text} is not coloured as ${scope}`);
      }
    });
  });
});
