// Finds the server program: the setting, then PATH, then the copy inside the extension.

import { execFile } from "node:child_process";
import { accessSync, chmodSync, constants, statSync } from "node:fs";
import { homedir } from "node:os";
import * as path from "node:path";
import { promisify } from "node:util";
import * as vscode from "vscode";
import { isWithin } from "./uris";

const PROGRAM = process.platform === "win32" ? "icm-lsp.exe" : "icm-lsp";

const SYSTEM = `${process.platform}-${process.arch}`;
const RELEASED = ["darwin-arm64", "darwin-x64", "linux-arm64", "linux-x64", "win32-arm64", "win32-x64"];

const OPEN_SETTINGS = { title: "Open Settings", command: "workbench.action.openSettings", arguments: ["icm.path"] };
const INSTALL = { title: "Install from VSIX", command: "workbench.extensions.action.installVSIX", arguments: [] };

/** There is no program to run. The message says what to do about it, and the remedy is a button for that. */
export class MissingBinary extends Error {
  constructor(
    message: string,
    readonly remedy: typeof OPEN_SETTINGS = OPEN_SETTINGS,
  ) {
    super(message);
  }
}

/** Returns an absolute path, so that nothing is ever looked up in the open folder. */
export async function findBinary(extensionPath: string): Promise<string> {
  const binary = fromSetting() ?? fromPath() ?? (await bundled(extensionPath));
  if (binary !== undefined) {
    return binary;
  }
  const problem = `This copy of the extension has no program that runs on this computer (${SYSTEM}).`;
  throw RELEASED.includes(SYSTEM)
    ? new MissingBinary(`${problem} Download the release file whose name ends in ${SYSTEM}.vsix, and install that.`, INSTALL)
    : new MissingBinary(`${problem} None is released for it: build icm-lsp from its source, and give its full path in the setting icm.path.`);
}

function fromSetting(): string | undefined {
  // The setting has machine scope: VS Code ignores a value that a folder gives it.
  const setting = vscode.workspace.getConfiguration("icm").get("path", "").trim();
  if (setting === "") {
    return undefined;
  }
  const binary = setting.replace(/^~(?=[\\/])/, () => homedir());
  if (!path.isAbsolute(binary) || !isProgram(binary)) {
    throw new MissingBinary(
      `The setting icm.path is "${setting}", which is not the full path of a program. Correct it, or clear it to use the built-in one.`,
    );
  }
  return binary;
}

function fromPath(): string | undefined {
  const untrusted = vscode.workspace.isTrusted ? [] : (vscode.workspace.workspaceFolders ?? []);
  return (process.env.PATH ?? "")
    .split(path.delimiter)
    .filter((folder) => path.isAbsolute(folder))
    .map((folder) => path.join(folder, PROGRAM))
    .filter((binary) => !untrusted.some((folder) => isWithin(vscode.Uri.file(binary), folder.uri)))
    .find(isProgram);
}

async function bundled(extensionPath: string): Promise<string | undefined> {
  const binary = path.join(extensionPath, "bin", PROGRAM);
  try {
    if (!isProgram(binary)) {
      // A .vsix that was packed on Windows has no executable bit.
      chmodSync(binary, 0o755);
    }
    // The .vsix may have been made for another system.
    await promisify(execFile)(binary, ["--version"], { cwd: extensionPath });
    return binary;
  } catch {
    return undefined;
  }
}

function isProgram(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}
