// No order of typing, outside writes, changes, Ctrl+Z, Undo and Cancel loses a saved sentence.
//
// ICM_TEST_SEEDS=1-40 runs more random sequences, and ICM_TEST_SEEDS=17 that one alone.

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { describe, test } from "node:test";
import { eventually } from "./support/project.js";
import { AGENTS_TEXT, assertClean, diskIs, DRAFT, longMap, PUBLISH, UNSAVED } from "./support/scenario.js";
import { ATTEMPT, useCodeServer } from "./support/vscode.js";

const [FIRST_SEED, LAST_SEED = FIRST_SEED] = (process.env.ICM_TEST_SEEDS ?? "1-2").split("-").map(Number);
const STEPS = 24;
const SENTENCE = /Sentence \d+\.|Rule \d+ of \w+/g;

/** Numbers below a limit, the same ones for the same seed. */
function randomNumbers(seed) {
  let state = seed;
  return (limit) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor(((Math.imul(state ^ (state >>> 15), 2246822519) >>> 0) / 2 ** 32) * limit);
  };
}

/** A person and their agent, who do one thing at a time, and know which sentences must still exist. */
class Sequence {
  saved = new Set();
  log = [];
  typed = new Set();
  /** The files in which the person has pressed Ctrl+Z, by their places in `files`. */
  undoneIn = new Set();
  front = 0;

  constructor(window, workspace, seed) {
    Object.assign(this, { window, workspace, random: randomNumbers(seed) });
  }

  get files() {
    const stages = readdirSync(this.workspace.path("stages")).sort();
    return ["CLAUDE.md", ...stages.slice(0, 2).map((stage) => `stages/${stage}/CONTEXT.md`)];
  }

  get sentence() {
    return `\nSentence ${this.log.length}.\n`;
  }

  async step() {
    const steps = [
      "switchTab", "switchTab", "type", "type", "type", "save", "writeOutside", "writeOutside", "pressUndo", "pressUndo", "pressUndo",
      "renameStage", "renameStage", "adopt", "undoChange", "undoChange", "moveAndMoveBack",
    ];
    const step = steps[this.random(steps.length)];
    this.log.push(step);
    await this[step]();
    const present = this.sentencesOnDisk();
    assert.deepEqual([...this.saved].filter((sentence) => !present.has(sentence)), [], "these are in no file");
    this.saved = present;
  }

  sentencesOnDisk() {
    return new Set([...Object.values(this.workspace.snapshot()), ...this.workspace.keptTexts()].join("\n").match(SENTENCE));
  }

  async showFront() {
    await this.window.openFile(this.workspace, this.files[this.front]);
  }

  async switchTab() {
    this.front = this.random(this.files.length);
    await this.showFront();
  }

  async type() {
    await this.window.focusText();
    await this.window.keyboard.press("Control+End");
    await this.window.keyboard.insertText(this.sentence);
    this.typed.add(this.sentence.trim());
    await this.window.sees(".tab.active.dirty");
  }

  async save() {
    const notice = await this.window.listenToNotices();
    await this.window.focusText();
    await this.window.keyboard.press("Control+s");
    await eventually(async () => assert.ok((await this.window.page.locator(".tab.active:not(.dirty)").count()) || (await notice(/Failed to save/))));
    if (this.undoneIn.has(this.front)) {
      // What the person typed, took out with Ctrl+Z, and then saved the file without, went by their own keys.
      for (const sentence of this.typed) this.saved.delete(sentence);
    }
  }

  writeOutside() {
    this.workspace.append(this.files[this.random(2) ? this.front : this.random(this.files.length)], this.sentence);
  }

  async pressUndo() {
    await this.window.focusText();
    for (let presses = 1 + this.random(3); presses > 0; presses--) await this.window.keyboard.press("Control+z");
    this.undoneIn.add(this.front);
  }

  renameStage() {
    return this.change(() => this.window.command("ICM: Rename Stage"));
  }

  adopt() {
    return this.change(() => this.window.command("ICM: Adopt"));
  }

  undoChange() {
    return this.change(() => this.window.command("ICM: Undo Last Change"));
  }

  async moveAndMoveBack() {
    const name = readdirSync(this.workspace.root).find((entry) => entry.startsWith("shared"));
    const newName = `shared${this.log.length}`;
    await this.change(() => this.window.renameInExplorer(name, newName), { isMove: true });
    if (this.workspace.has(newName)) {
      this.writeOutside();
      this.saved = this.sentencesOnDisk();
      await this.change(() => this.window.undoInExplorer(newName), { isMove: true });
    }
  }

  /** Starts a change, and answers whatever is asked until it has ended. */
  async change(start, { isMove = false } = {}) {
    const { window, workspace } = this;
    const before = [workspace.snapshot(), workspace.keptTexts()];
    const [dialog, title] = [".monaco-dialog-box", ".quick-input-title"].map((selector) => window.page.locator(selector).filter({ visible: true }));
    const notice = await window.listenToNotices();
    const outcome = () => notice(/Done: |Undone: |Error: /);
    await start();
    for (;;) {
      await eventually(async () => assert.ok((await dialog.or(title).count()) || (await outcome())));
      if (await dialog.count()) {
        const isConflict = (await dialog.textContent()).includes("has changed on disk, and");
        const button = isConflict ? ["Cancel", "Keep Mine", "Take the Newer File"][this.random(3)] : "Cancel";
        this.log.push(`[${button}]`);
        const shown = await dialog.elementHandle();
        await window.decide("", button);
        await shown.waitForElementState("hidden");
        if (button === "Cancel") {
          if (isMove) await eventually(async () => assert.ok(await notice(/The move was stopped/)));
          assert.deepEqual([workspace.snapshot(), workspace.keptTexts()], before, "Cancel wrote something");
          break;
        }
      } else if (await outcome()) {
        this.log.push(`[${(await outcome()).slice(0, 60)}]`);
        break;
      } else {
        await this.answer(title);
      }
    }
    await this.showFront();
  }

  /** Takes what a prompt offers, or gives a new name. */
  async answer(title) {
    const asked = await title.textContent(ATTEMPT);
    if (asked.startsWith("Rename")) await this.window.quickInput.locator("input[type=text]").fill(`take-${this.log.length}`);
    await this.window.keyboard.press("Enter");
    await title.filter({ hasText: asked }).waitFor({ state: "detached" });
  }
}

describe("undo in VS Code", () => {
  const editor = useCodeServer();

  async function open(name, prepare = () => {}) {
    const workspace = editor.scratch.workspace(name);
    prepare(workspace);
    const window = await editor.open(workspace);
    await window.stage("03-publish").waitFor();
    return { workspace, window };
  }

  async function renameResearch(window, workspace) {
    await window.openStage("01-research");
    await window.openFile(workspace, DRAFT);
    await window.stage(/^01-research.*tokens/).click({ button: "right" });
    await window.menu("Rename Stage");
    await window.answer("Rename 01-research", "gather");
    await window.isTold(/Done: .*01-gather/);
    await window.focusText();
  }

  test("Ctrl+Z after an undone Adopt takes back the letter, and the long map outlives a save", async () => {
    const folder = longMap(editor.scratch);
    const before = folder.snapshot();
    const window = await editor.open(folder);
    await window.openFile(folder, "CLAUDE.md");
    await window.command("ICM: Adopt");
    await window.quickInput.getByRole("button", { name: "OK" }).click();
    await window.respond("Done: ", "Undo");
    await window.isTold("Undone: ");
    await window.focusText();
    await window.keyboard.type("x");
    await window.sees(".tab.active.dirty");
    await window.keyboard.press("Control+z");
    await window.seesNo(".tab.dirty");
    await window.sees(".view-line", /Rule\s3\sof\sVoice/);
    // The next one brings the short map back, in the tab alone.
    await window.keyboard.press("Control+z");
    await window.sees(".tab.active.dirty");
    await window.seesNo(".monaco-dialog-box");
    assert.deepEqual(folder.snapshot(), before);
    await window.keyboard.press("Control+s");
    await window.isTold("that you did not type");
    assert.deepEqual(folder.keptTexts(), [before["CLAUDE.md"]]);
  });

  test("auto-save keeps a copy of an agent's paragraph that Ctrl+Z took out, and none of typing", async () => {
    const { workspace, window } = await open("auto-saving", (folder) => folder.write(".vscode/settings.json", '{ "files.autoSave": "afterDelay", "files.autoSaveDelay": 1100 }'));
    const before = workspace.read(DRAFT);
    async function holds(text) {
      await eventually(() => assert.equal(workspace.read(DRAFT), text));
      // VS Code does not save a Ctrl+Z that comes before the last save has ended. A tab shows that only if the delay is over a second.
      await window.seesNo(".tab.dirty");
    }
    await window.openStage("02-draft");
    const written = `${AGENTS_TEXT}\n\n${before}`;
    workspace.write(DRAFT, written);
    await window.sees(".view-line", /The\sagent\swrote/);
    await window.focusText();
    await window.keyboard.press("Control+Home");
    await window.keyboard.type("x");
    await holds(`x${written}`);
    await window.keyboard.press("Control+z");
    await holds(written);
    assert.deepEqual(workspace.keptTexts(), []);
    await window.keyboard.press("Control+z");
    await holds(before);
    assert.deepEqual(workspace.keptTexts(), [written]);
  });

  test("a drag keeps a copy of the file that it replaces", async () => {
    const { workspace, window } = await open("replacing", (folder) => {
      folder.write("voice.md", "# Another voice\n");
      folder.write(".vscode/settings.json", '{ "explorer.confirmDragAndDrop": false }');
    });
    const replaced = workspace.read("shared/voice.md");
    await window.sideBar("Explorer");
    await window.file("voice.md").dragTo(window.file("shared"));
    await window.decide("already exists", "Replace");
    await window.isTold("that this move replaces");
    assert.deepEqual(workspace.keptTexts(), [replaced]);
  });

  test("Ctrl+Z past an agent's paragraph leaves it in its file, or in a copy once the tab is saved for a change", async () => {
    const { workspace, window } = await open("paragraph");
    await renameResearch(window, workspace);
    workspace.write(DRAFT, `${AGENTS_TEXT}\n\n${workspace.read(DRAFT)}`);
    const written = workspace.snapshot();
    await window.sees(".view-line", /The\sagent\swrote/);
    await window.keyboard.press("Control+z");
    await window.keyboard.press("Control+z");
    await window.respond("in this tab alone", "Undo in All Files");
    await window.decide(/Nothing was undone[^]*02-draft/, "Cancel");
    assert.deepEqual(workspace.snapshot(), written);

    await window.command("ICM: Rename Stage");
    await window.answer("Rename 02-draft", "write");
    await window.isTold(/Done: .*02-write/);
    assert.ok(workspace.keptTexts().includes(written[DRAFT]));
  });

  test("an undo that cannot be made is refused before any text is given up", async () => {
    const { workspace, window } = await open("refusing");
    await renameResearch(window, workspace);
    await window.keyboard.insertText(UNSAVED);
    await window.sees(".tab.active.dirty");
    await window.command("ICM: Undo Last Change");
    await window.isTold(/02-draft.CONTEXT.md has unsaved text/);
    workspace.append(DRAFT, AGENTS_TEXT);
    const written = workspace.snapshot();
    await window.command("ICM: Undo Last Change");
    await window.decide(/Nothing was undone[^]*02-draft/, "Cancel");
    await window.sees(".view-line", /not\syet\ssaved/);
    assert.deepEqual(workspace.snapshot(), written);
  });

  test("Ctrl+Z in the Explorer fixes the paths, also those written since, and can be stopped", async () => {
    const { workspace, window } = await open("moving-back");
    const mention = (folder) => `\nSee \`../../${folder}/voice.md\` again.\n`;
    const before = workspace.snapshot();
    await window.renameInExplorer("shared", "common");
    await window.isTold(/Done: .*common/);
    workspace.append(PUBLISH, mention("common"));
    await window.undoInExplorer("common");
    await window.isTold(/Done: .*shared/);
    await diskIs(workspace, { ...before, [PUBLISH]: before[PUBLISH] + mention("shared") });
    assertClean(workspace);

    await window.renameInExplorer("shared", "library");
    await window.isTold(/Done: .*library/);
    await window.openFile(workspace, PUBLISH);
    await window.focusText();
    await window.keyboard.insertText(UNSAVED);
    await window.sees(".tab.active.dirty");
    workspace.append(PUBLISH, AGENTS_TEXT);
    const moved = workspace.snapshot();
    await window.undoInExplorer("library");
    await window.decide("has changed on disk", "Cancel");
    await window.isTold("The move was stopped");
    await eventually(() => assert.deepEqual(workspace.snapshot(), moved));
  });

  for (let seed = FIRST_SEED; seed <= LAST_SEED; seed++) {
    test(`random sequence ${seed} loses no sentence`, async (t) => {
      const rules = Array.from({ length: 40 }, (_, n) => `Rule ${n} of Lighting is kept on every job, whatever the client says.\n`);
      const { workspace, window } = await open(`random-${seed}`, (folder) => folder.append("CLAUDE.md", `\n## Lighting\n\n${rules.join("")}`));
      const sequence = new Sequence(window, workspace, seed);
      sequence.saved = sequence.sentencesOnDisk();
      try {
        await sequence.switchTab();
        for (let step = 0; step < STEPS; step++) await sequence.step();
      } finally {
        t.diagnostic(sequence.log.join(" "));
      }
    });
  }
});
