import assert from "node:assert/strict";
import { dirname } from "node:path";
import { afterEach, beforeEach, describe, test } from "node:test";
import { Neovim } from "./support/neovim.js";
import { eventually, Scratch } from "./support/project.js";
import {
  addClientsTask, adoptedOnDisk, AGENTS_TEXT, assertClean, clientsWorkspace, diskIs, DRAFT, holdChanges, insertedOnDisk, longMap, missingStageOnDisk, NORTH_LOG, NOTES, oldServer,
  PUBLISH, RESEARCH, ROOM, roomsWorkspace, routeToMissingStage, shopTemplate, UNSAVED, writeNorthLog,
} from "./support/scenario.js";

const FILE = "vim.fn.expand('%:.')";
const LINE = "vim.api.nvim_get_current_line()";
const TEXT = "table.concat(vim.fn.getline(1, '$'), ' ')";
const ERRORS = "vim.tbl_map(function(d) return d.code end, vim.diagnostic.get(0, { severity = 'ERROR' }))";
const FLOAT = "table.concat(vim.fn.getbufline(vim.fn.winbufnr(vim.b.lsp_floating_preview or -1), 1, '$'), ' ')";
const LENSES = "vim.inspect(vim.lsp.codelens.get(vim.lsp.codelens.enable and { bufnr = 0 } or 0))";
const MESSAGES = "vim.fn.execute('messages')";
const BUFFERS = "vim.tbl_map(function(info) return vim.fn.fnamemodify(info.name, ':.') end, vim.fn.getbufinfo({ buflisted = 1 }))";
const ROOTS = "vim.tbl_map(function(client) return client.root_dir end, vim.lsp.get_clients({ _uninitialized = true }))";

const [KEEP_MINE, TAKE_NEWER, CANCEL] = [1, 2, 3];

describe("Neovim", () => {
  let scratch, workspace, nvim;

  beforeEach(() => {
    scratch = new Scratch();
    workspace = scratch.workspace();
  });

  afterEach(async () => {
    await nvim?.stop();
    scratch.remove();
  });

  async function open(file) {
    nvim = await Neovim.start(scratch, workspace.root, file);
    await nvim.attached();
  }

  /** The copy that a message names. */
  function keptIn(what) {
    return new RegExp(`${what} of \\S+ is kept in (\\S+)`).exec(nvim.lua(MESSAGES))[1];
  }

  test("a diagnostic comes and goes with typing", async () => {
    await open(DRAFT);
    nvim.keys("/voice.md<CR>ix");
    await nvim.until(ERRORS, ["broken-path"]);
    nvim.keys("<BS>");
    await nvim.until(ERRORS, []);
  });

  test("CTRL-] jumps to the cited section", async () => {
    await open(PUBLISH);
    nvim.keys("/Tone<CR><C-]>");
    await nvim.until(FILE, "shared/voice.md");
    await nvim.until(LINE, "## Tone");
  });

  test("K shows a path's tokens", async () => {
    await open(DRAFT);
    nvim.keys("/voice.md<CR>K");
    await nvim.until(FLOAT, /\d\W* tokens/);
  });

  test("a half-typed path is completed", async () => {
    await open(DRAFT);
    nvim.keys("/structure.md<CR>o| Reference | `../../shared/conv<C-x><C-o>");
    await nvim.until(LINE, /^\| Reference \| `\.\.\/\.\.\/shared\/conventions\.md/);
  });

  test("token hints, the code lens and layer colours are on", async () => {
    await open(DRAFT);
    await nvim.until("vim.inspect(vim.lsp.inlay_hint.get({ bufnr = 0 }))", /\d+ tokens/);
    await nvim.until(LENSES, /\d+ tokens/);
    nvim.keys("/voice.md<CR>");
    await nvim.until("vim.inspect(vim.lsp.semantic_tokens.get_at_pos())", /layer3/);
  });

  test(":IcmAddStage moves an unsaved contract along with its text", async () => {
    await open(PUBLISH);
    nvim.keys(`Go<CR>${UNSAVED}<Esc>`);
    await nvim.edit(RESEARCH);
    await nvim.attached();
    assert.ok(!workspace.read(PUBLISH).includes(UNSAVED));

    nvim.keys(":IcmAddStage outline<CR>");
    await nvim.until(FILE, "stages/02-outline/CONTEXT.md");
    await insertedOnDisk(workspace, "outline");
    assert.ok(workspace.read("stages/04-publish/CONTEXT.md").includes(UNSAVED));
    await nvim.until("#vim.fn.getbufinfo({ bufmodified = 1 })", 0);
    await nvim.until("#vim.diagnostic.get(nil, { severity = 'ERROR' })", 0);
  });

  test("the add-stage code action asks for the name", async () => {
    await open(RESEARCH);
    nvim.keys("gra");
    await nvim.until("vim.fn.getcmdprompt()", /Type number/);
    nvim.keys("1<CR>");
    await nvim.until("vim.fn.getcmdprompt()", /Name of the new stage/);
    nvim.keys("outline<CR>");
    await insertedOnDisk(workspace, "outline");
  });

  test("the fix that creates a missing stage saves its contract", async () => {
    routeToMissingStage(workspace);
    await open("CONTEXT.md");
    await nvim.until(ERRORS, ["broken-path"]);
    nvim.keys("/04-promote<CR>gra");
    await nvim.until("vim.fn.getcmdprompt()", /Type number/);
    nvim.keys("1<CR>");
    await missingStageOnDisk(workspace);
  });

  test("unsaved text is never saved over an agent's unasked", async () => {
    workspace.write(NOTES, "# Tides\n");
    await open(NOTES);
    nvim.keys(`o${UNSAVED}<Esc>`);
    await nvim.until("vim.bo.modified", true);
    workspace.write(NOTES, `${AGENTS_TEXT}\n`);
    const before = workspace.snapshot();
    await nvim.confirm(":IcmRenameStage gather<CR>", CANCEL);
    await nvim.until("vim.bo.modified", true);
    assert.deepEqual(workspace.snapshot(), before);

    await nvim.confirm(":IcmRenameStage gather<CR>", TAKE_NEWER);
    await nvim.until(FILE, "stages/01-gather/output/tides-notes.md");
    await nvim.until(TEXT, AGENTS_TEXT);
    assert.equal(workspace.read("stages/01-gather/output/tides-notes.md"), `${AGENTS_TEXT}\n`);
    assert.ok(workspace.read(keptIn("your unsaved text")).includes(UNSAVED));
    assert.ok(workspace.isOwnersAlone(keptIn("your unsaved text")));

    await nvim.edit(PUBLISH);
    nvim.keys(`Go<CR>${UNSAVED}<Esc>`);
    await nvim.edit("stages/01-gather/CONTEXT.md");
    workspace.write(PUBLISH, `${workspace.read(PUBLISH)}\n${AGENTS_TEXT}\n`);
    await nvim.confirm(":IcmAddStage outline<CR>", KEEP_MINE);
    await nvim.until(FILE, "stages/02-outline/CONTEXT.md");
    assert.match(workspace.read("stages/04-publish/CONTEXT.md"), new RegExp(`03-draft/output[^]*${UNSAVED}`));
    assert.ok(workspace.read(keptIn("the other text")).includes(AGENTS_TEXT));
    assertClean(workspace);
  });

  test("typing while a change is written is kept, and named if the buffer lacks the change", async () => {
    await open(DRAFT);
    await nvim.edit(RESEARCH);
    await nvim.attached();
    const release = await holdChanges(workspace);
    nvim.keys(`Go${UNSAVED}<Esc>:IcmRenameStage gather<CR>`);
    await eventually(() => assert.ok(workspace.read(RESEARCH).includes(UNSAVED)));
    nvim.keys("oLate.<Esc>");
    await nvim.edit(DRAFT);
    nvim.keys("GoLater.<Esc>");
    await nvim.until(LINE, "Later.");
    release();
    await nvim.until(MESSAGES, /you typed in stages.02-draft/);
    await nvim.until(LINE, "Later.");

    await nvim.edit("stages/01-gather/CONTEXT.md");
    await nvim.attached();
    nvim.keys(":write<CR>");
    await eventually(() => assert.ok(workspace.read("stages/01-gather/CONTEXT.md").endsWith("Late.\n")));
  });

  test(":IcmUndo takes back each change, and buffers follow", async () => {
    await open(DRAFT);
    const before = workspace.snapshot();
    nvim.keys("/voice.md<CR>");
    await nvim.edit(RESEARCH);
    nvim.keys(":IcmAddStage outline<CR>");
    await nvim.until(FILE, "stages/02-outline/CONTEXT.md");
    nvim.keys(":IcmRewire<CR>");
    await eventually(() => assert.match(workspace.read("stages/03-draft/CONTEXT.md"), /02-outline\/output/));
    await nvim.until(BUFFERS, ["stages/03-draft/CONTEXT.md", RESEARCH, "stages/02-outline/CONTEXT.md"]);
    nvim.keys(":IcmUndo<CR>");
    await nvim.until(MESSAGES, /Undo: /);
    nvim.keys(":IcmUndo<CR>");
    await diskIs(workspace, before);
    await nvim.until(BUFFERS, [DRAFT, RESEARCH]);

    await nvim.edit(DRAFT);
    await nvim.attached();
    nvim.keys(":IcmRemoveStage!<CR>");
    await eventually(() => assert.match(workspace.read("stages/02-publish/CONTEXT.md"), /01-research\/output/));
    await nvim.until(FILE, /archive/);
    nvim.keys(":IcmUndo<CR>");
    await diskIs(workspace, before);
    await nvim.until(FILE, DRAFT);
    await nvim.until(LINE, /voice\.md/);
    await nvim.until("#vim.diagnostic.get(nil, { severity = 'ERROR' })", 0);
  });

  test("u warns that it takes back one part of a change, and :IcmUndo then takes back all", async () => {
    await open(PUBLISH);
    const before = workspace.snapshot();
    nvim.keys("/02-draft<CR>:lua vim.lsp.buf.rename('02-write')<CR>");
    await nvim.until(LINE, /02-write/);
    nvim.keys("u");
    await nvim.until(MESSAGES, /one part of .*:IcmUndo/);
    assertClean(workspace);
    // What is typed after that is the person's, and the undo leaves it alone.
    nvim.keys(`o${UNSAVED}<Esc>:IcmUndo<CR>`);
    await nvim.until(MESSAGES, /has unsaved text, so nothing was undone/);
    await nvim.until(LINE, UNSAVED);
    nvim.keys("u:IcmUndo<CR>");
    await diskIs(workspace, before);
    await nvim.until(TEXT, /02-draft/);
  });

  test("a write keeps a copy of an agent's paragraph that u took out, and none of typing", async () => {
    await open(DRAFT);
    workspace.append(DRAFT, `${AGENTS_TEXT}\n`);
    const written = workspace.read(DRAFT);
    nvim.keys(":checktime<CR>");
    await nvim.until(TEXT, new RegExp(AGENTS_TEXT));
    nvim.keys("ix<Esc>:write<CR>");
    await eventually(() => assert.equal(workspace.read(DRAFT), `x${written}`));
    nvim.keys("u:write<CR>");
    await eventually(() => assert.equal(workspace.read(DRAFT), written));
    assert.deepEqual(workspace.keptTexts(), []);
    nvim.keys("uiy<Esc>:write<CR>");
    await eventually(() => assert.deepEqual(workspace.keptTexts(), [written]));
  });

  test(":IcmSetup asks the questions, and :IcmMoveSection moves a section", async () => {
    await open("shared/voice.md");
    nvim.keys(":IcmSetup<CR>");
    await nvim.until("vim.fn.getcmdprompt()", /BRAND_NAME/);
    nvim.keys("Tide & Time<CR>");
    await nvim.until(TEXT, /Tide & Time/);
    nvim.keys("/## Tone<CR>j:IcmMoveSection shared/tone.md<CR>");
    await eventually(() => assert.match(workspace.read(PUBLISH), /shared\/tone\.md/));
    await eventually(() => assertClean(workspace));
  });

  test(":IcmConnect adds the server to an agent's settings", async () => {
    await open("shared/voice.md");
    nvim.keys(":IcmConnect cursor<CR>");
    await eventually(() => assert.deepEqual(Object.keys(JSON.parse(workspace.read(".cursor/mcp.json")).mcpServers), ["icm"]));
    await eventually(() => assert.ok(workspace.has(".icm/connect/icm-lsp.cmd")));
  });

  test("a preview writes nothing until it is accepted", async () => {
    await open(RESEARCH);
    const before = workspace.snapshot();
    nvim.lua("vim.lsp.get_clients()[1]:notify('workspace/didChangeConfiguration', { settings = { previewChanges = true } })");
    nvim.keys(":IcmAddStage outline<CR>");
    await nvim.until(TEXT, /rename to stages.03-draft/);
    nvim.keys("q:IcmAddStage outline<CR>");
    await nvim.until(TEXT, /rename to stages.03-draft/);
    assert.deepEqual(workspace.snapshot(), before);
    workspace.append("CONTEXT.md", "\nSee `stages/02-draft/CONTEXT.md`.\n");
    nvim.keys("<CR>");
    await nvim.until(TEXT, /See `stages.03-draft/);
    assert.ok(workspace.has(DRAFT));
    nvim.keys("<CR>");
    await insertedOnDisk(workspace, "outline");
  });

  test(":IcmSetup shows each question in full, and Escape writes nothing", async () => {
    workspace = shopTemplate(scratch);
    const before = workspace.snapshot();
    await open("CLAUDE.md");
    nvim.lua("(function() local input = vim.ui.input; vim.ui.input = function(opts, done) vim.g.asked = opts.prompt; input(opts, done) end; return 0 end)()");
    nvim.keys(":IcmSetup<CR>");
    await nvim.until("vim.g.asked or ''", /What is the shop called[^]*Welcome to[^]*Default: Crumb[^]*Example: Ames and Sons[^]*NAME: $/);
    nvim.keys("<C-u>Loaf<CR>");
    await nvim.until("vim.g.asked", /Options: Plain, Fancy/);
    nvim.keys("<Esc>");
    await nvim.until(MESSAGES, /nothing was written/);
    assert.deepEqual(workspace.snapshot(), before);

    nvim.keys(":IcmSetup<CR>");
    await nvim.until("vim.fn.getcmdline()", "Loaf");
    nvim.keys("<CR>");
    await nvim.until("vim.fn.getcmdprompt()", /STYLE/);
    await nvim.confirm("Fancy<CR>", 2);
    await eventually(() => assert.match(workspace.read("CLAUDE.md"), /Welcome to Loaf[^{]*Fancy[^{]*$/));
  });

  test(":IcmAdopt splits a long map, and keeps what is chosen", async () => {
    workspace = longMap(scratch);
    await open("CLAUDE.md");
    nvim.keys(":IcmAdopt<CR>");
    await nvim.until("vim.fn.getcmdprompt()", /Type number/);
    nvim.keys("2<CR>1<CR>");
    await adoptedOnDisk(workspace);
  });

  test("a run is approved, recorded, traced and copied", async () => {
    workspace = clientsWorkspace(scratch);
    writeNorthLog(workspace);
    await open(NORTH_LOG);
    assert.deepEqual(nvim.lua("vim.fn.getcompletion('IcmApprove s', 'cmdline')"), ["south"]);
    nvim.keys(":IcmDone<CR>");
    await nvim.until(MESSAGES, /done/i);
    nvim.keys(":IcmApprove<CR>");
    await nvim.until(MESSAGES, /Approve/);
    nvim.keys(":IcmStatus north<CR>");
    await nvim.until(TEXT, /01-log.*approved/);
    nvim.keys("q/measures<CR>:IcmTrace<CR>");
    await nvim.until(TEXT, /north-visit\.md/);
    nvim.keys("q:IcmRunContext south<CR>");
    await nvim.until(`vim.fn.getreg('"')`, /300 square/);
    assert.doesNotMatch(nvim.lua(`vim.fn.getreg('"')`), /240 square/);
  });

  test(":IcmCost and :IcmStatus show reports", async () => {
    await open(DRAFT);
    nvim.keys(":IcmCost<CR>");
    await nvim.until("vim.bo.filetype", "icm-report");
    assert.match(nvim.lua(TEXT), /voice\.md/);
    nvim.keys("q:IcmStatus<CR>");
    await nvim.until(TEXT, /01-research\W+ready/);
  });

  test(":IcmContext copies a stage's context and names what is left out", async () => {
    await open(DRAFT);
    nvim.keys(":IcmContext a<CR>");
    await nvim.until("vim.fn.getreg('a')", /Stage 02: Draft/);
    await nvim.until(MESSAGES, /Left out: .*01-research/);
  });

  test("a room's cost is in its code lens and in :IcmCost", async () => {
    workspace = roomsWorkspace(scratch);
    await open(ROOM);
    await nvim.until(LENSES, /\d+ tokens of 8,000/);
    nvim.keys(":IcmCost<CR>");
    await nvim.until("vim.bo.filetype", "icm-report");
    assert.match(nvim.lua(TEXT), /writing\/CONTEXT\.md/);
  });

  test(":IcmContext on a task's row copies that task alone", async () => {
    workspace = roomsWorkspace(scratch);
    await open(ROOM);
    nvim.keys("/Edit a post<CR>:IcmContext a<CR>");
    await nvim.until("vim.fn.getreg('a')", /Cut every third word/);
    assert.doesNotMatch(nvim.lua("vim.fn.getreg('a')"), /Write as you speak/);
  });

  test(":IcmContext asks which client, on a task and in a stage", async () => {
    workspace = roomsWorkspace(scratch);
    addClientsTask(workspace);
    await open(ROOM);
    await nvim.confirm("/Quote a job<CR>:IcmContext a<CR>", 2);
    await nvim.until("vim.fn.getreg('a')", /a shed/);
    assert.doesNotMatch(nvim.lua("vim.fn.getreg('a')"), /a pond/);

    nvim.keys(`:edit ${clientsWorkspace(scratch).path("stages/01-log/CONTEXT.md")}<CR>`);
    await nvim.until(LINE, "# Stage 01: Log");
    await nvim.attached();
    await nvim.confirm(":IcmContext b<CR>", 2);
    await nvim.until("vim.fn.getreg('b')", /300 square/);
  });

  test(":IcmAddRoom asks for the name, and saves the room and its route", async () => {
    workspace = roomsWorkspace(scratch);
    await open("CONTEXT.md");
    nvim.keys(":IcmAddRoom<CR>");
    await nvim.until("vim.fn.getcmdprompt()", /Name of the new room/);
    nvim.keys("community<CR>");
    await nvim.until(FILE, "community/CONTEXT.md");
    assert.match(workspace.read("community/CONTEXT.md"), /^# /);
    assert.match(workspace.read("CONTEXT.md"), /community\//);
  });

  test("the stages of a workspace share one server", async () => {
    await open(DRAFT);
    await nvim.edit(RESEARCH);
    await nvim.attached();
    assert.deepEqual(nvim.lua(ROOTS), [workspace.root]);
  });

  test("the root is the project, or the workspace, or nothing", async () => {
    await open(DRAFT);
    const rootOf = (file) => nvim.lua(`require('icm.root').of_file(${JSON.stringify(scratch.path(file))}) or false`);
    for (const file of ["repo/.git/HEAD", "repo/a/CONTEXT.md", "plain/.git/HEAD", "bare/01-a/CONTEXT.md", "home/CLAUDE.md"]) {
      scratch.write(file, "");
    }
    assert.equal(rootOf("repo/a/CONTEXT.md"), scratch.path("repo"));
    assert.equal(rootOf("bare/01-a/CONTEXT.md"), scratch.path("bare"));
    assert.equal(rootOf("plain/README.md"), false);
    assert.equal(rootOf("home/notes/todo.md"), false);
  });

  test(":checkhealth finds the server, and :help the page", async () => {
    await open(DRAFT);
    nvim.keys(":checkhealth icm<CR>");
    await nvim.until(TEXT, /OK icm-lsp \d.*OK running for/);
    nvim.keys(":help :IcmAddStage<CR>");
    await nvim.until("vim.fn.expand('%:t')", "icm.txt");
  });

  test("a server that is too old gets a message that says what to do", async () => {
    const env = scratch.env({ serverOnPath: false });
    nvim = await Neovim.start(scratch, workspace.root, DRAFT, { ...env, PATH: `${dirname(oldServer(scratch))}:${env.PATH}` });
    await nvim.until(MESSAGES, /is version 0\.0\.1, and this plugin needs .*Update it/);
  });

  test(":checkhealth says how to get a missing server", async () => {
    nvim = await Neovim.start(scratch, scratch.root, "notes.txt", scratch.env({ serverOnPath: false }));
    nvim.keys(":checkhealth icm<CR>");
    await nvim.until(TEXT, /ERROR.*was not found.*cargo install/);
  });
});
