// The binary under test, scratch copies of a workspace, and polling.

import { appendFileSync, cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, relative, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

export const checkout = resolve(dirname(fileURLToPath(import.meta.url)), "../../..");
export const binary = resolve(process.env.ICM_LSP_BINARY ?? join(checkout, "target/release/icm-lsp"));

if (!existsSync(binary)) {
  throw new Error(`There is no server at ${binary}. Run \`cargo build --release\`, or set ICM_LSP_BINARY.`);
}

/** Only a failing test waits this long. */
export const PATIENCE_MS = Number(process.env.ICM_TEST_PATIENCE_MS ?? 60_000);

/** Calls `check` until it stops throwing, and returns its value. */
export async function eventually(check) {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await sleep(100);
    }
  }
}

/** Waits for what the server's answer to one request shows. `.ci/editors` never tries such a failure again. */
export async function firstAnswer(shown) {
  try {
    await shown;
  } catch (cause) {
    throw new Error(`The server's first answer did not show: ${cause.message}`, { cause });
  }
}

export function findProgram(...names) {
  const folders = process.env.PATH.split(delimiter);
  const found = names.flatMap((name) => folders.map((folder) => join(folder, name))).find((file) => existsSync(file));
  if (!found) throw new Error(`${names[0]} is not on PATH. Run these tests through .ci/editors, which installs it.`);
  return found;
}

const JOURNAL = /^\.icm(\/|$)/;

export class Folder {
  constructor(root) {
    this.root = root;
    mkdirSync(root, { recursive: true });
  }

  path(file) {
    return join(this.root, file);
  }

  has(file) {
    return existsSync(this.path(file));
  }

  read(file) {
    return readFileSync(this.path(file), "utf8");
  }

  write(file, text) {
    mkdirSync(dirname(this.path(file)), { recursive: true });
    writeFileSync(this.path(file), text);
  }

  append(file, text) {
    appendFileSync(this.path(file), text);
  }

  /** The copies that an editor has kept of texts that were replaced. */
  keptTexts() {
    const names = this.has(".icm/kept") ? readdirSync(this.path(".icm/kept")) : [];
    return names.filter((name) => name !== ".gitignore").map((name) => this.read(`.icm/kept/${name}`));
  }

  isOwnersAlone(name) {
    return (statSync(this.path(name)).mode & 0o077) === 0;
  }

  /** Every file's text and every folder, by path. */
  snapshot() {
    const entries = readdirSync(this.root, { recursive: true, withFileTypes: true });
    const paths = entries.map((entry) => [relative(this.root, join(entry.parentPath, entry.name)), entry.isFile()]);
    return Object.fromEntries(paths.filter(([path]) => !JOURNAL.test(path)).map(([path, isFile]) => [path, isFile ? this.read(path) : null]));
  }

  /** The number of the first line that holds `text`, from 1. */
  lineOf(file, text) {
    const index = this.read(file).split("\n").findIndex((line) => line.includes(text));
    if (index < 0) throw new Error(`${file} does not hold ${text}`);
    return index + 1;
  }
}

/** A temporary folder with a home of its own, so that no test sees the user's settings. */
export class Scratch extends Folder {
  constructor() {
    super(realpathSync(mkdtempSync(join(tmpdir(), "icm-"))));
    this.home = new Folder(this.path("home"));
    this.bin = new Folder(this.path("bin"));
    symlinkSync(binary, this.bin.path("icm-lsp"));
  }

  /** A copy of fixtures/tables: the stages 01-research, 02-draft and 03-publish. */
  workspace(name = "articles") {
    cpSync(join(checkout, "fixtures/tables"), this.path(name), { recursive: true });
    return new Folder(this.path(name));
  }

  /** An environment whose PATH has the binary under test, or has no `icm-lsp` at all. */
  env({ serverOnPath = true } = {}) {
    const others = process.env.PATH.split(delimiter).filter((folder) => !existsSync(join(folder, "icm-lsp")));
    return {
      HOME: this.home.root,
      LANG: "C.UTF-8",
      PATH: [...(serverOnPath ? [this.bin.root] : []), ...others].join(delimiter),
    };
  }

  remove() {
    rmSync(this.root, { recursive: true, force: true, maxRetries: 20 });
  }
}
