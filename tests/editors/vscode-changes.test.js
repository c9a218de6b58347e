// Changes made from VS Code, judged by what is on the disk after each step.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { eventually } from "./support/project.js";
import {
  adoptedOnDisk, AGENTS_TEXT, assertClean, diskIs, DRAFT, holdChanges, insertedOnDisk, longMap, missingStageOnDisk, NOTES, PUBLISH, RESEARCH,
  routeToMissingStage, shopTemplate, UNSAVED,
} from "./support/scenario.js";
import { useCodeServer } from "./support/vscode.js";

const CONFLICT = "has changed on disk";

async function typeUnsaved(window, workspace, file, before) {
  await window.openFile(workspace, file);
  await window.goTo(workspace, file, before);
  await window.keyboard.insertText(`${UNSAVED} `);
  await window.sees(".tab.active.dirty");
}

/** The file that a notice names holds the text. */
async function assertKept(window, workspace, notice, text) {
  await window.command("Notifications: Show Notifications");
  const said = await window.page.locator(".notifications-center .notification-list-item-message", { hasText: notice }).first().textContent();
  const copy = /kept in (\S+)\.$/.exec(said)[1];
  assert.ok(workspace.read(copy).includes(text));
  assert.ok(workspace.isOwnersAlone(copy));
  await window.command("Notifications: Hide Notifications");
}

async function addOutline(window) {
  await window.openStage("01-research");
  await window.command("ICM: Add Stage");
  await window.answer("Add a stage after 01-research", "outline");
}

describe("changes in VS Code", () => {
  const editor = useCodeServer();

  async function open(name, prepare = () => {}) {
    const workspace = editor.scratch.workspace(name);
    prepare(workspace);
    const window = await editor.open(workspace);
    await window.stage("03-publish").waitFor();
    return { workspace, window };
  }

  test("unsaved text is never saved over an agent's unasked", async () => {
    const { workspace, window } = await open("conflicts", (folder) => folder.write(NOTES, "# Tides\n\nThe moon does it.\n"));
    const rename = async () => {
      await window.command("ICM: Rename Stage");
      await window.answer("Rename 01-research", "gather");
    };

    // An output, and Rename Stage.
    await typeUnsaved(window, workspace, NOTES, "The moon");
    workspace.write(NOTES, `${AGENTS_TEXT}\n`);
    const before = workspace.snapshot();
    await rename();
    await window.decide(CONFLICT, "Cancel");
    await rename();
    await window.sees(".monaco-dialog-box", CONFLICT);
    assert.deepEqual(workspace.snapshot(), before);
    await window.decide(CONFLICT, "Take the Newer File");
    await window.hasTabs(workspace, ["stages/01-gather/output/tides-notes.md*"]);
    assert.equal(workspace.read("stages/01-gather/output/tides-notes.md"), `${AGENTS_TEXT}\n`);
    await assertKept(window, workspace, "Your unsaved text", UNSAVED);
    assertClean(workspace);

    // A contract: a rename in the Explorer is stopped, and Add Stage goes ahead.
    await typeUnsaved(window, workspace, PUBLISH, "Work through");
    workspace.write(PUBLISH, `${workspace.read(PUBLISH)}\n${AGENTS_TEXT}\n`);
    const rewritten = workspace.snapshot();
    await window.renameInExplorer("stages", "steps");
    await window.decide(CONFLICT, "Cancel");
    await window.isTold("The move was stopped");
    assert.deepEqual(workspace.snapshot(), rewritten);
    await window.sideBar("ICM");
    await window.openStage("01-gather");
    await window.command("ICM: Add Stage");
    await window.answer("Add a stage after 01-gather", "outline");
    await window.sees(".monaco-dialog-box", CONFLICT);
    assert.ok(workspace.read(PUBLISH).includes(AGENTS_TEXT));
    await window.decide(CONFLICT, "Keep Mine");
    await window.sees(".statusbar-item", "02-outline:");
    assert.match(workspace.read("stages/04-publish/CONTEXT.md"), new RegExp(`03-draft/output[^]*${UNSAVED}`));
    await assertKept(window, workspace, "The other text", AGENTS_TEXT);
    assertClean(workspace);
    await window.seesNo(".tab.dirty");
  });

  test("saving after a move that was stopped keeps the agent's text", async () => {
    const { workspace, window } = await open("stopped");
    await typeUnsaved(window, workspace, PUBLISH, "Work through");
    workspace.write(PUBLISH, `${workspace.read(PUBLISH)}\n${AGENTS_TEXT}\n`);
    await window.renameInExplorer("stages", "steps");
    await window.decide(CONFLICT, "Cancel");
    await window.isTold("The move was stopped");
    await window.command("File: Save All Files");
    await window.isTold("That text is kept in");
    assert.ok(workspace.keptTexts()[0].includes(AGENTS_TEXT));
  });

  test("a rename in the Explorer that the command line would refuse is taken back", async () => {
    const { workspace, window } = await open("refused", (folder) => folder.write("icm.toml", "exlude = []\n"));
    const before = workspace.snapshot();
    await window.sees(".sidebar", "icm.toml has a fault");
    await window.renameInExplorer("shared", "common");
    await window.isTold("The move was stopped");
    await diskIs(workspace, before);
  });

  test("typing while a change is written is kept, and named", async () => {
    const { workspace, window } = await open("typing");
    await window.openFile(workspace, DRAFT);
    await typeUnsaved(window, workspace, RESEARCH, "Research");
    const release = await holdChanges(workspace);
    await window.command("ICM: Rename Stage");
    await window.answer("Rename 01-research", "gather");
    await window.seesNo(".tab.dirty");
    await window.keyboard.insertText("late ");
    await window.sees(".tab.active.dirty");
    await window.openFile(workspace, DRAFT);
    await window.keyboard.insertText("later ");
    await window.sees(".tab.active.dirty");
    release();
    await window.isTold(/You typed in/);
    await assertKept(window, workspace, /You typed in stages.02-draft.*lacks the change/, "later ");
    await assertKept(window, workspace, /You typed in stages.01-research.*now stages.01-gather/, "late Research");
    await window.respond(/You typed in stages.01-research/, "Move My Text There");
    await window.hasTabs(workspace, [DRAFT, "stages/01-gather/CONTEXT.md*"]);
    await window.focusText();
    await window.keyboard.press("Control+s");
    await eventually(() => assert.match(workspace.read("stages/01-gather/CONTEXT.md"), /late Research/));
    assert.ok(!workspace.has("stages/01-research"));
    assert.match(workspace.read(DRAFT), /01-gather/);
  });

  test("tabs follow a stage that is added, renamed and moved, and Ctrl+Z empties nothing", async () => {
    const { workspace, window } = await open("changing");
    await typeUnsaved(window, workspace, PUBLISH, "Work through");
    await window.openFile(workspace, RESEARCH);
    await window.sees(".codelens-decoration", /tokens/);
    await window.goTo(workspace, RESEARCH, "Research");
    await window.codeAction("Refactor...", /stage after \d/);
    await window.answer("Add a stage after 01-research", "outline");
    await insertedOnDisk(workspace, "outline");
    assert.ok(workspace.read("stages/04-publish/CONTEXT.md").includes(UNSAVED));
    await window.hasTabs(workspace, ["stages/04-publish/CONTEXT.md", RESEARCH, "stages/02-outline/CONTEXT.md*"]);
    await window.isTold(/Done: .*outline/);
    await window.respond("still reads", "Rewire");
    await window.isTold("Done: ");
    assert.match(workspace.read("stages/03-draft/CONTEXT.md"), /02-outline\/output/);

    // Renaming another stage edits the new contract, which is in front.
    const added = workspace.snapshot();
    await window.stage(/^01-research.*tokens/).click({ button: "right" });
    await window.menu("Rename Stage");
    await window.answer("Rename 01-research", "gather");
    await window.isTold("01-gather");
    await window.hasTabs(workspace, ["stages/04-publish/CONTEXT.md", "stages/01-gather/CONTEXT.md", "stages/02-outline/CONTEXT.md*"]);
    await window.sees(".view-line", "01-gather");
    await window.keyboard.press("Control+z");
    await window.respond("in this tab alone", "Undo in All Files");
    await window.isTold(/Undone: /);
    await diskIs(workspace, added);
    await window.hasTabs(workspace, ["stages/04-publish/CONTEXT.md", RESEARCH, "stages/02-outline/CONTEXT.md*"]);

    // A move that makes a stage read a later one needs a second yes.
    await window.command("ICM: Move Stage");
    await window.pick("First");
    await window.decide(/was not moved[^]*01-research/, "Move Anyway");
    await window.hasTabs(workspace, ["stages/04-publish/CONTEXT.md", "stages/02-research/CONTEXT.md", "stages/01-outline/CONTEXT.md*"]);
    assert.match(workspace.read("stages/01-outline/CONTEXT.md"), /02-research\/output/);
    await window.seesNo(".tab.dirty");
  });

  test("undoing Add Stage leaves no folder behind, and a stage can be removed", async () => {
    const { workspace, window } = await open("undoing");
    const before = workspace.snapshot();
    await addOutline(window);
    await window.sees(".statusbar-item", "02-outline:");
    await window.keyboard.press("Control+z");
    await insertedOnDisk(workspace, "outline");
    await window.respond(/Add.*outline/, "Undo");
    await window.isTold(/Undone: Add/);
    await diskIs(workspace, before);
    await window.seesNo(".tab-label[aria-label*='02-outline']");

    await addOutline(window);
    await insertedOnDisk(workspace, "outline");
    await window.sees(".statusbar-item", "02-outline:");
    const added = workspace.snapshot();

    await window.openStage("03-draft");
    await window.command("ICM: Remove Stage");
    await window.pick("hand its inputs on");
    await window.isTold(/Done: Remove/);
    assert.match(workspace.read(PUBLISH), /01-research\/output/);
    await window.command("ICM: Undo Last Change");
    await diskIs(workspace, added);
    await window.isTold(/Undone: Remove/);
    workspace.write("stages/02-outline/CONTEXT.md", AGENTS_TEXT);
    await window.command("ICM: Undo Last Change");
    await window.decide(/Nothing was undone[^]*02-outline\/CONTEXT\.md/, "Cancel");
    workspace.write("stages/02-outline/CONTEXT.md", added["stages/02-outline/CONTEXT.md"]);
    await window.command("ICM: Undo Last Change");
    await diskIs(workspace, before);
    await window.seesNoProblem();
  });

  test("a quick fix, F2 and a rename in the Explorer are whole, and so is undoing them", async () => {
    const { workspace, window } = await open("renaming", routeToMissingStage);
    await window.openFile(workspace, "CONTEXT.md");
    await window.sees(".squiggly-error");
    await window.goTo(workspace, "CONTEXT.md", "promote/");
    await window.codeAction("Quick Fix...", "Create the stage");
    await window.isTold(/Done: .*promote/);
    await missingStageOnDisk(workspace);
    await window.sees(".tab.active .tab-label[aria-label*='04-promote/CONTEXT.md']");
    await window.stage("04-promote").waitFor();
    const before = workspace.snapshot();

    await window.openFile(workspace, "CONTEXT.md");
    await window.goTo(workspace, "CONTEXT.md", "draft/");
    await window.keyboard.press("F2");
    await window.page.locator(".rename-box input.rename-input").fill("02-write");
    await window.keyboard.press("Enter");
    await window.isTold("02-write");
    assert.match(workspace.read(PUBLISH), /\.\.\/02-write\/output\//);
    assertClean(workspace);
    await window.sees(".view-line", /02-write/);
    await window.sees(".editor-instance .monaco-editor.focused");
    await window.keyboard.press("Control+z");
    await window.respond("in this tab alone", "Undo in All Files");
    await diskIs(workspace, before);
    await window.isTold(/Undone: .*02-write/);

    await window.renameInExplorer("shared", "common");
    await window.isTold("common");
    assert.match(workspace.read(PUBLISH), /\.\.\/common\/voice\.md/);
    assertClean(workspace);
    await window.undoInExplorer("common");
    await diskIs(workspace, before);
    await window.seesNoProblem();
  });

  test("setting up, and moving a section", async () => {
    const { workspace, window } = await open("setting-up");
    await window.stage("Finish setting up").click();
    await window.answer("Set up setting-up", "Tide & Time");
    await window.isTold("Done: ");
    assert.match(workspace.read("shared/voice.md"), /Tide & Time/);
    await window.stage("Finish setting up").waitFor({ state: "detached" });

    await window.openFile(workspace, "shared/voice.md");
    await window.goTo(workspace, "shared/voice.md", "## Tone");
    await window.command("ICM: Move Section");
    await window.answer('Move "Tone"', "shared/tone.md");
    await window.isTold("Done: ");
    assert.match(workspace.read(PUBLISH), /shared\/tone\.md/);
    assert.doesNotMatch(workspace.read("shared/voice.md"), /## Tone/);
    assertClean(workspace);
  });

  test("a preview writes nothing until it is accepted", async () => {
    const { workspace, window } = await open("previewing", (folder) => folder.write(".vscode/settings.json", '{ "icm.previewChanges": true }'));
    const cancel = () => window.page.locator(".tab", { hasText: "Preview.diff" }).getByRole("button", { name: "Close" }).click();
    const accept = () => window.page.locator(".editor-actions").getByRole("button", { name: "Make the Change" }).click();
    const before = workspace.snapshot();
    await addOutline(window);
    await window.sees(".view-line", /rename\sto\sstages.03-draft/);
    await cancel();
    await window.seesNo(".tab-label[aria-label*='Preview']");
    assert.deepEqual(workspace.snapshot(), before);
    await addOutline(window);
    await window.sees(".view-line", /rename\sto\sstages.03-draft/);
    workspace.append("CONTEXT.md", "\nSee `stages/02-draft/CONTEXT.md`.\n");
    const changed = workspace.snapshot();
    await accept();
    await window.isTold("a new preview");
    assert.deepEqual(workspace.snapshot(), changed);
    await window.sees(".view-line", /rename\sto\sstages.03-draft/);
    await accept();
    await window.isTold(/Done: .*outline/);
    await insertedOnDisk(workspace, "outline");

    const added = workspace.snapshot();
    await window.renameInExplorer("shared", "common");
    await window.sees(".view-line", /rename\sto\scommon/);
    await cancel();
    await window.isTold("The move was stopped");
    assert.deepEqual(workspace.snapshot(), added);
  });

  test("Set Up shows each question in full, and Escape writes nothing", async () => {
    const workspace = shopTemplate(editor.scratch);
    const before = workspace.snapshot();
    const window = await editor.open(workspace);
    await window.stage("Finish setting up").click();
    await window.sees(".quick-input-message", /What is the shop called.*Welcome to.*Default: Crumb.*Example: Ames and Sons/);
    await window.answer("(1 of 4): NAME", "Loaf");
    await window.sees(".quick-input-title", "STYLE");
    await window.keyboard.press("Escape");
    await window.isTold("nothing was written");
    assert.deepEqual(workspace.snapshot(), before);

    await window.respond("nothing was written", "Fill In My Answers So Far");
    await window.isTold(/Done: /);
    await window.command("ICM: Set Up");
    await window.pick("Fancy");
    await window.sees(".quick-input-box input[placeholder='Do you deliver?']");
    await window.sees(".quick-input-list .monaco-list-row", "02-deliver");
    await window.pick("Takes that part out");
    await eventually(() => assert.match(workspace.read("CLAUDE.md"), /Welcome to Loaf[^{]*Fancy[^{]*$/));
    await window.isTold(/Done: .*02-deliver/);
  });

  test("a long map is offered for splitting, with a choice of what to keep", async () => {
    const folder = longMap(editor.scratch);
    const window = await editor.open(folder);
    await window.respond("can be split", "See What Each Section Costs");
    await window.pick(/Voice.*\d tokens/);
    await window.quickInput.getByRole("button", { name: "OK" }).click();
    await adoptedOnDisk(folder);
  });
});
