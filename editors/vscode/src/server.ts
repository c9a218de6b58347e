// Starts and stops the language server, and carries commands and settings to it.

import * as vscode from "vscode";
import {
  type CodeAction,
  CodeActionRequest,
  DidChangeConfigurationNotification,
  ExecuteCommandRequest,
  LanguageClient,
  type Middleware,
  ResponseError,
  WillRenameFilesRequest,
  type WorkspaceEdit,
} from "vscode-languageclient/node";
import { findBinary } from "./binary";
import { showError } from "./messages";
import type { Commands } from "./protocol";
import { SAVE_COMMAND, saveAfterwards, saveOnceRenamed, saveTouched } from "./save";

/** By pattern as well as by language, because VS Code gives files such as SKILL.md a language of their own. */
export const DOCUMENTS = [
  { scheme: "file", language: "markdown" },
  { scheme: "file", pattern: "**/*.md" },
  { scheme: "file", pattern: "**/icm.toml" },
];

const SETTINGS = ["pedantic", "hints", "inlayHints", "codeLens", "tokenizer"];

function settings(): Record<string, unknown> {
  const configuration = vscode.workspace.getConfiguration("icm");
  return Object.fromEntries(SETTINGS.map((key) => [key, configuration.get(key)]));
}

/** Code actions run these server commands without a name. Each has a command here that asks for one. */
const ASKING_COMMANDS = new Map([
  ["icm.addStage", "icmLsp.addStage"],
  ["icm.addRoom", "icmLsp.addRoom"],
]);

const middleware: Middleware = {
  executeCommand: (command, args: unknown[], next): unknown => {
    const asking = ASKING_COMMANDS.get(command);
    if (asking !== undefined && (args[0] as { name?: string } | undefined)?.name === undefined) {
      return vscode.commands.executeCommand(asking, args[0]);
    }
    return next(command, args);
  },
  sendRequest: async (type, params, token, next) => {
    const result = await next(type, params, token);
    const method = typeof type === "string" ? type : type.method;
    if (method === CodeActionRequest.method) {
      (result as CodeAction[] | null)?.forEach(saveAfterwards);
    } else if (method === WillRenameFilesRequest.method) {
      saveOnceRenamed(result as WorkspaceEdit | null);
    }
    return result;
  },
  workspace: {
    handleApplyEdit: async (params, next) => {
      const result = await next(params, new vscode.CancellationTokenSource().token);
      if (!(result instanceof ResponseError) && result.applied) {
        await saveTouched(params.edit);
      }
      return result;
    },
  },
};

export class Server {
  private readonly log = vscode.window.createOutputChannel("ICM", { log: true });
  private readonly changed = new vscode.EventEmitter<void>();
  private client: LanguageClient | undefined;
  private lastRestart = Promise.resolve();

  /** Fires when the server has rechecked a workspace, has started or has stopped. */
  readonly onDidChange = this.changed.event;

  constructor(private readonly context: vscode.ExtensionContext) {
    context.subscriptions.push(
      this.log,
      this.changed,
      vscode.commands.registerCommand(SAVE_COMMAND, saveTouched),
      vscode.workspace.onDidChangeConfiguration((event) => {
        if (event.affectsConfiguration("icm.path")) {
          this.restart().catch(showError);
        } else if (event.affectsConfiguration("icm")) {
          this.running?.sendNotification(DidChangeConfigurationNotification.type, { settings: settings() }).catch(showError);
        }
      }),
    );
  }

  get running(): LanguageClient | undefined {
    return this.client?.isRunning() ? this.client : undefined;
  }

  binary(): string {
    return findBinary(this.context.extensionPath);
  }

  /** Restarts take turns, because two clients cannot register the server's commands at once. */
  restart(): Promise<void> {
    const restart = this.lastRestart.then(async () => {
      await this.stop();
      await this.start();
    });
    this.lastRestart = restart.catch(() => undefined);
    return restart;
  }

  async stop(): Promise<void> {
    const client = this.running;
    this.client = undefined;
    await client?.dispose();
  }

  /** Runs one of the server's commands. A rejection's message is written for the user. */
  async run<C extends keyof Commands>(command: C, argument: Commands[C]["argument"]): Promise<Commands[C]["result"]> {
    await this.lastRestart;
    if (this.running === undefined) {
      throw new Error('The server is not running. Run "ICM: Start or Restart Server".');
    }
    const result: unknown = await this.running.sendRequest(ExecuteCommandRequest.type, { command, arguments: [argument] });
    return result as Commands[C]["result"];
  }

  private async start(): Promise<void> {
    const command = this.binary();
    this.log.info(`Starting ${command}`);
    this.client = new LanguageClient(
      "icm",
      "ICM",
      // Not the open folder as the working one: Windows would look there for libraries.
      { command, args: ["--stdio"], options: { cwd: this.context.extensionPath } },
      {
        documentSelector: DOCUMENTS,
        initializationOptions: () => ({ ...settings(), notifyChanges: true }),
        outputChannel: this.log,
        middleware,
      },
    );
    const fire = (): void => {
      this.changed.fire();
    };
    this.client.onNotification("icm/didChange", fire);
    this.client.onDidChangeState(fire);
    await this.client.start();
  }
}
