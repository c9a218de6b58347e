// A headless Neovim, set up as docs/editors.md says and driven by its keys.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { checkout, eventually, findProgram, PATIENCE_MS } from "./project.js";

export class Neovim {
  static async start(scratch, cwd, file, env = scratch.env()) {
    const plugin = JSON.stringify(join(checkout, "editors/nvim"));
    scratch.home.write(".config/nvim/init.lua", `vim.opt.runtimepath:append(${plugin})\nvim.lsp.enable('icm')\n`);
    // A Neovim that loses the race with its remote client to make the folder of its log puts the log in the workspace.
    scratch.home.write(".local/state/nvim/nvim.log", "");
    const nvim = new Neovim();
    nvim.socket = scratch.path("nvim.sock");
    nvim.env = env;
    nvim.process = spawn(findProgram("nvim"), ["--headless", "--listen", nvim.socket, file], { cwd, env, stdio: "ignore" });
    nvim.exited = once(nvim.process, "exit");
    await nvim.until("vim.v.vim_did_enter", 1);
    return nvim;
  }

  #remote(...args) {
    const options = { cwd: this.env.HOME, env: this.env, encoding: "utf8", stdio: "pipe", timeout: PATIENCE_MS };
    return execFileSync(findProgram("nvim"), ["--clean", "--headless", "--server", this.socket, ...args], options);
  }

  keys(keys) {
    this.#remote("--remote-send", keys);
  }

  /** The value of a Lua expression. */
  lua(expression) {
    return JSON.parse(this.#remote("--remote-expr", `luaeval('vim.json.encode((${expression.replaceAll("'", "''")}))')`));
  }

  /** Waits until a Lua expression equals a value, or matches a pattern. */
  until(expression, expected) {
    return eventually(() => (expected instanceof RegExp ? assert.match : assert.deepEqual)(this.lua(expression), expected));
  }

  /** Types keys that lead to a question, and answers it by number. */
  async confirm(keys, answer) {
    this.keys(keys);
    await this.until("vim.fn.getcmdprompt()", /Type number/);
    this.keys(`${answer}<CR>`);
  }

  attached() {
    return this.until("#vim.lsp.get_clients({ name = 'icm', bufnr = 0 })", 1);
  }

  async edit(file) {
    this.keys(`<Esc>:edit ${file}<CR>`);
    await this.until("vim.fn.expand('%:.')", file);
  }

  async stop() {
    this.process.kill();
    await this.exited;
  }
}
