// The page of `icm-lsp graph --format html`, in Chromium.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { after, before, describe, test } from "node:test";
import { pathToFileURL } from "node:url";
import { launchChromium } from "./support/browser.js";
import { binary, PATIENCE_MS, Scratch } from "./support/project.js";
import { DRAFT, roomsWorkspace } from "./support/scenario.js";

describe("the pipeline page", () => {
  let scratch, browser;

  before(async () => {
    scratch = new Scratch();
    browser = await launchChromium();
  });

  after(async () => {
    await browser?.close();
    scratch.remove();
  });

  /** Opens the workspace's page. `trouble` gathers its errors and its requests for anything else. */
  async function open(workspace, options) {
    workspace.write("page.html", execFileSync(binary, ["graph", "--format", "html"], { cwd: workspace.root }));
    const url = pathToFileURL(workspace.path("page.html")).href;
    const page = await browser.newPage(options);
    page.setDefaultTimeout(PATIENCE_MS);
    const trouble = [];
    page.on("request", (request) => request.url() === url || trouble.push(request.url()));
    page.on("pageerror", (error) => trouble.push(error.message));
    // A request that the page's own policy blocks shows up here.
    page.on("console", (message) => message.type() === "error" && trouble.push(message.text()));
    await page.goto(url);
    return { page, trouble };
  }

  /** From 0 for black to 255 for white. */
  function brightness(page, property) {
    return page.evaluate((name) => {
      const colours = [document.body, document.documentElement].map((node) => getComputedStyle(node)[name]);
      const [red, green, blue] = colours.find((colour) => colour !== "rgba(0, 0, 0, 0)").match(/[\d.]+/g).map(Number);
      return (red + green + blue) / 3;
    }, property);
  }

  test("a click shows what a stage reads and who reads it, with no network", async () => {
    const { page, trouble } = await open(scratch.workspace("click"));
    const stages = await page.locator("[data-stage]").evaluateAll((nodes) => nodes.map((node) => node.dataset.stage));
    assert.deepEqual(stages, ["stages/01-research", "stages/02-draft", "stages/03-publish"]);
    assert.doesNotMatch(await page.locator("#detail").innerText(), /voice\.md/);

    await page.locator('[data-stage="stages/02-draft"]').click();
    const detail = await page.locator("#detail").innerText();
    for (const expected of [/shared\/voice\.md/, /\d tokens/, /waiting/i, /Research/, /Publish/]) {
      assert.match(detail, expected);
    }
    assert.deepEqual(trouble, []);
  });

  test("a workspace with no stages shows its rooms and tasks", async () => {
    const { page, trouble } = await open(roomsWorkspace(scratch));
    assert.doesNotMatch(await page.locator("#summary").innerText(), /stage/i);

    await page.locator('[data-room="writing"]').click();
    assert.match(await page.locator("#detail").innerText(), /^Room[^]*\d tokens[^]*Draft a post/i);
    await page.locator("#detail").getByRole("button", { name: "Edit a post" }).click();
    assert.match(await page.locator("#detail").innerText(), /^Task[^]*docs\/checklist\.md/i);
    assert.match(await page.locator('[data-task][aria-current="true"]').innerText(), /Edit a post/);
    assert.deepEqual(trouble, []);
  });

  test("it follows the system's light or dark, and the button switches", async () => {
    const { page } = await open(scratch.workspace("themes"), { colorScheme: "light" });
    const isLight = async () => (await brightness(page, "backgroundColor")) > (await brightness(page, "color"));
    assert.equal(await isLight(), true);
    await page.emulateMedia({ colorScheme: "dark" });
    assert.equal(await isLight(), false);
    await page.locator("#theme").click();
    assert.equal(await isLight(), true);
  });

  test("a user's text stays text", async () => {
    const workspace = scratch.workspace("<b id=injected>");
    const title = "</script><img id=injected src=x onerror=document.title=1>";
    const output = "<!--<script><i id=injected>\"'&amp;-notes.md";
    workspace.write(DRAFT, workspace.read(DRAFT).replace("Stage 02: Draft", `Stage 02: \`${title}\``));
    workspace.write(`stages/01-research/output/${output}`, "Notes.\n");

    const { page, trouble } = await open(workspace);
    assert.equal(await page.locator("h1").innerText(), "<b id=injected>");
    await page.locator('[data-stage="stages/02-draft"]').click();
    const detail = await page.locator("#detail").innerText();
    assert.ok(detail.includes(title), detail);
    assert.ok(detail.includes(output), detail);
    assert.equal(await page.locator("#injected").count(), 0);
    assert.deepEqual(trouble, []);
  });
});
