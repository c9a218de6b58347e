// Helix in a tmux of its own, set up as docs/editors.md says.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { checkout, eventually, findProgram } from "./project.js";

export class Helix {
  constructor(scratch, cwd, file) {
    const config = scratch.home.path(".config/helix");
    cpSync(join(checkout, "editors/helix/languages.toml"), join(config, "languages.toml"));
    cpSync(join(checkout, "grammars/helix/queries"), join(config, "runtime/queries"), { recursive: true });
    scratch.home.write(".config/helix/config.toml", "[editor]\ntrue-color = true\nidle-timeout = 20\n[editor.lsp]\ndisplay-inlay-hints = true\n");
    this.socket = scratch.path("tmux.sock");
    this.log = scratch.path("helix.log");
    this.env = scratch.env();
    this.#tmux("new-session", "-d", "-x", "180", "-y", "60", "-c", cwd, findProgram("hx"), "-v", "--log", this.log, file);
  }

  #tmux(...args) {
    return execFileSync(findProgram("tmux"), ["-u", "-f", "/dev/null", "-S", this.socket, ...args], { env: this.env, encoding: "utf8" });
  }

  type(text) {
    this.#tmux("send-keys", "-l", "--", text);
  }

  press(...keys) {
    this.#tmux("send-keys", ...keys);
  }

  /** Waits for Normal mode, because Escape and a key sent close behind it read as Alt and that key. */
  async escape() {
    this.press("Escape");
    await this.shows(/^ NOR /m);
  }

  /** Types a line that starts with `:` or `/`, and enters it. */
  enter(line) {
    this.type(line);
    this.press("Enter");
  }

  screen({ colours = false } = {}) {
    return this.#tmux("capture-pane", colours ? "-pe" : "-p");
  }

  /** Waits until Helix has logged the server's diagnostics for a file. */
  hasDiagnosticsFor(file) {
    const isFor = (line) => line.includes("icm <- ") && line.includes("publishDiagnostics") && line.includes(`/${file}"`);
    return eventually(() => assert.ok(readFileSync(this.log, "utf8").split("\n").some(isFor)));
  }

  shows(pattern, options) {
    return eventually(() => assert.match(this.screen(options), pattern));
  }

  hides(pattern) {
    return eventually(() => assert.doesNotMatch(this.screen(), pattern));
  }

  stop() {
    this.#tmux("kill-server");
  }
}
