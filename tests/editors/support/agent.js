// An agent at work, as icm-lsp sees one: a transcript that grows, and the hook around each write.
// tests/agents holds that the real Claude Code does the same.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { binary } from "./project.js";
import { NOTES } from "./scenario.js";

/** Takes a copy of fixtures/tables past its first gate, so that an agent may write the draft. */
export function approveNotes(workspace) {
  workspace.write(NOTES, "# Tides\n\nThe moon does it.\n");
  execFileSync(binary, ["approve", NOTES], { cwd: workspace.root });
}

export class Agent {
  #session = randomUUID();

  constructor(scratch, workspace) {
    this.scratch = scratch;
    this.workspace = workspace;
    this.transcript = `${this.#session}.jsonl`;
    this.#note("user", "Run the next stage.");
  }

  read(...files) {
    for (const file of files) {
      const lines = this.workspace.read(file).split("\n");
      const call = this.#call("Read", { file_path: this.workspace.path(file) });
      this.#answer(call, lines.map((line, index) => `${index + 1}\t${line}`).join("\n"));
    }
  }

  /** Whether the hook let it through. */
  write(file, content) {
    const call = this.#call("Write", { file_path: this.workspace.path(file), content });
    const isHeld = this.#hook("PreToolUse", call).hookSpecificOutput?.permissionDecision !== undefined;
    if (!isHeld) {
      this.workspace.write(file, content);
      this.#hook("PostToolUse", call);
    }
    this.#answer(call, isHeld ? "It was refused." : "It was written.");
    return !isHeld;
  }

  /** Who made each version of an output. */
  authorsOf(file) {
    const report = execFileSync(binary, ["history", file, "--format", "json"], { cwd: this.workspace.root });
    return JSON.parse(report).versions.map(({ by }) => by);
  }

  #note(type, content) {
    const row = { type, uuid: randomUUID(), timestamp: new Date().toISOString(), cwd: this.workspace.root, message: { content } };
    this.scratch.append(this.transcript, `${JSON.stringify(row)}\n`);
  }

  #call(name, input) {
    const call = { type: "tool_use", id: randomUUID(), name, input };
    this.#note("assistant", [call]);
    return call;
  }

  #answer(call, content) {
    this.#note("user", [{ type: "tool_result", tool_use_id: call.id, content }]);
  }

  #hook(name, call) {
    const event = {
      hook_event_name: name,
      session_id: this.#session,
      transcript_path: this.scratch.path(this.transcript),
      cwd: this.workspace.root,
      tool_name: call.name,
      tool_input: call.input,
      tool_use_id: call.id,
    };
    const { status, stdout, stderr } = spawnSync(binary, ["hook"], { cwd: this.workspace.root, input: JSON.stringify(event), encoding: "utf8" });
    assert.equal(status, 0, stderr);
    return JSON.parse(stdout || "{}");
  }
}
