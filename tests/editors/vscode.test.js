import assert from "node:assert/strict";
import { chmodSync } from "node:fs";
import { after, afterEach, before, describe, test } from "node:test";
import { eventually, Folder, Scratch } from "./support/project.js";
import { assertClean, DRAFT, insertedOnDisk, missingStageOnDisk, PUBLISH, RESEARCH, roomsWorkspace, routeToMissingStage, UNSAVED } from "./support/scenario.js";
import { ATTEMPT, CodeServer } from "./support/vscode.js";

describe("VS Code", () => {
  const server = new CodeServer();
  let scratch, window;

  before(async () => {
    scratch = new Scratch();
    await server.start(scratch);
  });

  afterEach(async (t) => {
    // To see why a test failed, set ICM_TEST_SCREENSHOTS to a folder.
    const folder = process.env.ICM_TEST_SCREENSHOTS;
    if (folder) await window?.page.screenshot({ path: `${folder}/${t.name.split(/\W+/).slice(0, 3).join("-")}.png` });
    await window?.close();
  });

  after(async () => {
    await server.stop();
    scratch.remove();
  });

  test("editing a contract", async () => {
    const workspace = scratch.workspace("editing");
    window = await server.open(workspace);
    await window.openStage("02-draft");
    await window.sees(".view-line", /voice\.md.*\d\stokens/);

    // A diagnostic comes and goes with typing.
    await window.goTo(workspace, DRAFT, "oice.md");
    await window.keyboard.type("x");
    await window.sees(".squiggly-error");
    await window.keyboard.press("Backspace");
    await window.seesNo(".squiggly-error");

    // The hover has tokens.
    await eventually(async () => {
      await window.command("Show or Focus Hover");
      await window.sees(".monaco-hover", /Layer 3[^]*Read as an input[^]*\d tokens/, ATTEMPT);
    });
    await window.keyboard.press("Escape");

    // A letter, which is no trigger character, brings up the sections.
    await window.goTo(workspace, DRAFT, "Rules");
    await window.keyboard.press("Control+Delete");
    await window.keyboard.type("T");
    await window.page.locator(".suggest-widget .monaco-list-row", { hasText: "Tone" }).click();
    await window.sees(".view-line", /"Tone"\sthrough\s"Examples"/);

    // The jump.
    await window.goTo(workspace, DRAFT, "oice.md");
    await window.keyboard.press("F12");
    await window.sees(".tab.active", "voice.md");
  });

  test("adding, renaming and moving a stage saves every file", async () => {
    const workspace = scratch.workspace("changing");
    window = await server.open(workspace);
    await window.openStage("03-publish");
    await window.goTo(workspace, PUBLISH, "Work through");
    await window.keyboard.insertText(`${UNSAVED} `);
    await window.sees(".tab.dirty");

    await window.openStage("01-research");
    await window.goTo(workspace, RESEARCH, "Research");
    await window.codeAction("Refactor...", "stage after");
    await window.answer("Add a stage after 01-research", "outline");
    await insertedOnDisk(workspace, "outline");
    assert.ok(workspace.read("stages/04-publish/CONTEXT.md").includes(UNSAVED));
    await window.sees(".statusbar-item", "02-outline:");

    await window.command("ICM: Rename Stage");
    await window.answer("Rename 02-outline", "plan");
    await insertedOnDisk(workspace, "plan");
    await window.sees(".statusbar-item", "02-plan:");

    await window.command("ICM: Move Stage");
    await window.pick("After 04-publish");
    await eventually(() => {
      assert.ok(workspace.has("stages/04-plan/CONTEXT.md"));
      assert.match(workspace.read(PUBLISH), /\.\.\/02-draft\/output\//);
      assertClean(workspace);
    });
    await window.seesNo(".tab.dirty");
    await window.seesNo(".monaco-dialog-box");

    // A move that makes a stage read a later one needs a second yes.
    await window.sees(".statusbar-item", "04-plan:");
    await window.command("ICM: Move Stage");
    await window.pick("First");
    await window.sees(".monaco-dialog-box", /was not moved[^]*01-research/);
    await window.page.getByRole("button", { name: "Move Anyway" }).click();
    await eventually(() => assert.match(workspace.read("stages/01-plan/CONTEXT.md"), /02-research\/output/));
  });

  test("a quick fix, F2 and a rename in the Explorer save what they mend", async () => {
    const workspace = scratch.workspace("mending");
    routeToMissingStage(workspace);
    window = await server.open(workspace);
    await window.stage("03-publish").waitFor();
    await window.file("CONTEXT.md").click();
    await window.sees(".squiggly-error");
    await window.goTo(workspace, "CONTEXT.md", "promote/");
    await window.codeAction("Quick Fix...", "Create the stage");
    await missingStageOnDisk(workspace);
    await window.stage("04-promote").waitFor();

    await window.goTo(workspace, "CONTEXT.md", "draft/");
    await window.keyboard.press("F2");
    await window.page.locator(".rename-box input.rename-input").fill("02-write");
    await window.keyboard.press("Enter");
    await eventually(() => {
      assert.match(workspace.read(PUBLISH), /\.\.\/02-write\/output\//);
      assertClean(workspace);
    });
    await window.stage("02-write").waitFor();

    // The Explorer drops its name box when it redraws, which it may still be doing after the last change.
    const consent = window.page.locator(".monaco-dialog-box").getByRole("button", { name: "OK" });
    await eventually(async () => {
      if (await consent.isVisible()) return;
      await window.file("shared").click(ATTEMPT);
      await window.keyboard.press("F2");
      await window.page.locator(".explorer-folders-view input").fill("common", ATTEMPT);
      await window.keyboard.press("Enter");
      await consent.waitFor(ATTEMPT);
    });
    await consent.click();
    await eventually(() => {
      assert.match(workspace.read(PUBLISH), /\.\.\/common\/voice\.md/);
      assertClean(workspace);
    });
  });

  test("following a run: the Stages view, the cost, the context and the pipeline page", async () => {
    const workspace = scratch.workspace("running");
    window = await server.open(workspace);
    await window.stage(/02-draft.*waiting · [\d,]+ tokens/).waitFor();
    workspace.write("stages/01-research/output/tides-notes.md", "# Tides\n\nThe moon does it.\n");
    await window.stage(/02-draft.*ready/).waitFor();
    await window.stage(/01-research.*complete/).locator(".monaco-tl-twistie").click();
    await window.stage("tides-notes.md").waitFor();

    await window.openStage("02-draft");
    await window.command("ICM: Copy Context");
    await window.sees(".notification-toast", "Copied the context of 02-draft");
    await eventually(async () => assert.match(await window.page.evaluate(() => navigator.clipboard.readText()), /The moon does it/));

    await window.page.locator(".statusbar-item", { hasText: "02-draft:" }).click();
    await window.sees(".panel .view-line", /voice\.md/);

    await window.command("ICM: Show Pipeline");
    const page = window.page.frameLocator("iframe.webview").frameLocator("#active-frame");
    await page.locator("[data-stage]", { hasText: "Publish" }).waitFor();
  });

  test("rooms and tasks: the view, the cost, the context and adding a room", async () => {
    const workspace = roomsWorkspace(scratch);
    window = await server.open(workspace);
    await window.sees(".pane-header", "Rooms and Tasks");
    await window.openStage("writing");
    await window.sees(".codelens-decoration", /\d+\stokens\sof\s8,000/);

    await window.stage(/^writing/).locator(".monaco-tl-twistie").click();
    await window.stage(/Edit a post.*\d tokens/).click();
    await window.sees(".statusbar-item", `Ln ${workspace.lineOf("writing/CONTEXT.md", "Edit a post")},`);
    await window.command("ICM: Copy Context");
    await window.sees(".notification-toast", "Copied the context of Edit a post");
    await eventually(async () => assert.match(await window.page.evaluate(() => navigator.clipboard.readText()), /Cut every third word/));

    await window.command("ICM: Add Room");
    await window.answer("Add a room to studio", "community");
    await window.sees(".statusbar-item", /community: [\d,]+ tokens/);
    await eventually(() => assert.match(workspace.read("CONTEXT.md"), /community\//));
  });

  test("a new workspace in an empty folder", async () => {
    const folder = new Folder(scratch.path("empty"));
    window = await server.open(folder);
    await window.command("ICM: New Workspace");
    await window.pick("empty");
    await window.pick("Pipeline");
    await window.answer("Name the stages", "gather, write");
    await window.pick("AGENTS.md");
    await window.stage("02-write").waitFor();
    await window.sees(".tab.active", "AGENTS.md");
    assertClean(folder);
  });

  test("a folder's settings cannot choose the program", async () => {
    const workspace = scratch.workspace("untrusted");
    workspace.write("program", `#!/bin/sh\ntouch '${workspace.path("ran")}'\n`);
    chmodSync(workspace.path("program"), 0o755);
    workspace.write(".vscode/settings.json", JSON.stringify({ "icm.path": workspace.path("program") }));
    window = await server.open(workspace);
    await window.openStage("02-draft");
    assert.ok(!workspace.has("ran"));
  });

  test("a missing program gets a message that says what to do", async (t) => {
    scratch.write("data/Machine/settings.json", JSON.stringify({ "icm.path": scratch.path("absent") }));
    t.after(() => scratch.write("data/Machine/settings.json", "{}"));
    window = await server.open(scratch.workspace("missing"));
    await window.sees(".notification-toast", /icm\.path is .*Correct it, or clear it/);
  });
});
