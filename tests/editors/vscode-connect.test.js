// Connect My Agent, judged by whether the settings that it wrote start a working server.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { mcpClient, textOf } from "./support/mcp.js";
import { eventually } from "./support/project.js";
import { useCodeServer } from "./support/vscode.js";

const OWN_SETTINGS = '{\n    "mcpServers": {\n        "mine": { "command": "mine" }\n    }\n}\n';

describe("connecting an agent in VS Code", () => {
  const editor = useCodeServer();

  test("the agent gets its tools with no icm-lsp on PATH, and Undo takes that back", async () => {
    const workspace = editor.scratch.workspace("connected");
    workspace.write(".mcp.json", OWN_SETTINGS);
    const window = await editor.open(workspace);
    await window.stage("03-publish").waitFor();

    await window.command("ICM: Connect My Agent");
    await window.sees(".quick-input-title", "Which agent do you use?");
    await window.pick("Claude Code");
    await window.isTold("Done: Connect Claude Code");

    const { mine, icm } = JSON.parse(workspace.read(".mcp.json")).mcpServers;
    assert.deepEqual(mine, { command: "mine" });
    const client = await mcpClient({ ...icm, cwd: workspace.root, env: editor.scratch.env({ serverOnPath: false }) });
    try {
      assert.match(textOf(await client.callTool({ name: "status", arguments: {} })), /03-publish/);
    } finally {
      await client.close();
    }

    await window.respond("Done: Connect Claude Code", "Undo");
    await window.isTold("Undone: Connect Claude Code");
    await eventually(() => {
      assert.equal(workspace.read(".mcp.json"), OWN_SETTINGS);
      assert.ok(!workspace.has(".claude/settings.local.json"));
    });
  });
});
