// Starts and stops the language server, and carries commands and settings to it.

import * as vscode from "vscode";
import { DidChangeConfigurationNotification, ExecuteCommandRequest, LanguageClient, MessageType, type Middleware, ResponseError, ShowMessageNotification } from "vscode-languageclient/node";
import { findBinary, MissingBinary } from "./binary";
import { ExplorerMoves } from "./explorer";
import { messageLog } from "./messageLog";
import { inform, plain, showError, warn } from "./messages";
import type { Commands, DidWrite, ErrorKind, WillWrite } from "./protocol";
import { readableSources } from "./sources";
import { parseMoves } from "./uris";

/** By pattern as well as by language, because VS Code gives files such as SKILL.md a language of their own. */
export const DOCUMENTS = [
  { scheme: "file", language: "markdown" },
  { scheme: "file", pattern: "**/*.md" },
  { scheme: "file", pattern: "**/icm.toml" },
];

const SETTINGS = ["pedantic", "hints", "inlayHints", "codeLens", "tokenizer", "previewChanges"];

function settings(): Record<string, unknown> {
  const configuration = vscode.workspace.getConfiguration("icm");
  return Object.fromEntries(SETTINGS.map((key) => [key, configuration.get(key)]));
}

/** Code actions and lenses may run these server commands without a field. Each has a command here that asks for it. */
const ASKING_COMMANDS = new Map([
  ["icm.addStage", { field: "name", asker: "icmLsp.addStage" }],
  ["icm.addRoom", { field: "name", asker: "icmLsp.addRoom" }],
  ["icm.moveSection", { field: "name", asker: "icmLsp.moveSection" }],
  ["icm.setup", { field: "answers", asker: "icmLsp.setUp" }],
]);

/** A lens or a quick fix runs these server commands. The ones here do more: they open the checklist, save first, or open what was made. */
const OWN_COMMANDS = new Map([
  ["icm.showReview", "icm.openReview"],
  ["icm.approve", "icmLsp.approve"],
  ["icm.applyAction", "icmLsp.applyAction"],
]);

const middleware: Middleware = {
  executeCommand: (command, args: unknown[], next): unknown => {
    const own = OWN_COMMANDS.get(command);
    if (own !== undefined) {
      return vscode.commands.executeCommand(own, args[0]);
    }
    const asking = ASKING_COMMANDS.get(command);
    if (asking !== undefined && (args[0] as Record<string, unknown> | undefined)?.[asking.field] === undefined) {
      return vscode.commands.executeCommand(asking.asker, args[0]);
    }
    return next(command, args);
  },
  // VS Code shows the refusal of a rename, or of a lens's command, as it comes.
  sendRequest: (type, params, token, next) =>
    next(type, params, token).catch((error: unknown) => {
      throw error instanceof ResponseError ? Object.assign(error, { message: plain(error.message), marked: error.message }) : error;
    }),
  // VS Code cancels a rename when the text or the cursor changes, and the server's own writing does both.
  provideRenameEdits: (document, position, name, _token, next) => next(document, position, name, new vscode.CancellationTokenSource().token),
};

/** Whether the server refused a command for this kind of reason. */
export function isRefusal(error: unknown, kind: ErrorKind): boolean {
  return error instanceof ResponseError && (error.data as { kind?: ErrorKind } | undefined)?.kind === kind;
}

export interface WriteHandlers {
  /** Whether the server may go on. */
  willWrite(params: WillWrite): Promise<boolean>;
  didWrite(params: DidWrite): Promise<void>;
}

export class Server {
  private readonly log = vscode.window.createOutputChannel("ICM", { log: true });
  private readonly changed = new vscode.EventEmitter<void>();
  private readonly wrote = new vscode.EventEmitter<DidWrite>();
  private client: LanguageClient | undefined;
  private lastRestart = Promise.resolve();

  /** The editor's part in a change that the server writes. */
  writeHandlers: WriteHandlers | undefined;

  /** Settles when the editor has caught up with the server's last change. */
  caughtUp = Promise.resolve();

  /** Fires when the server has rechecked a workspace, has started or has stopped. */
  readonly onDidChange = this.changed.event;

  /** Fires when the server has written a change, before the editor has caught up with it. */
  readonly onDidWrite = this.wrote.event;

  constructor(private readonly context: vscode.ExtensionContext) {
    context.subscriptions.push(
      this.log,
      this.changed,
      this.wrote,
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

  /** Restarts take turns, because two clients cannot register the server's commands at once. */
  restart(): Promise<void> {
    const restart = this.lastRestart.then(async () => {
      await this.stop();
      await this.start().finally(() => {
        this.changed.fire();
      });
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
    const command = await findBinary(this.context.extensionPath);
    this.log.info(`Starting ${command}`);
    const explorer = new ExplorerMoves();
    this.client = new LanguageClient(
      "icm",
      "ICM",
      // Not the open folder as the working one: Windows would look there for libraries.
      { command, args: ["--stdio"], options: { cwd: this.context.extensionPath } },
      {
        documentSelector: DOCUMENTS,
        initializationOptions: () => ({ ...settings(), notifyChanges: true, serverWrites: true }),
        outputChannel: this.log,
        traceOutputChannel: messageLog(this.log),
        middleware: { ...middleware, ...readableSources, workspace: explorer.middleware },
      },
    );
    const fire = (): void => {
      this.changed.fire();
    };
    this.client.onNotification("icm/didChange", fire);
    this.client.onDidChangeState(fire);
    this.client.onNotification(ShowMessageNotification.type, ({ type, message }) => {
      const show = type === MessageType.Error ? showError : type === MessageType.Warning ? warn : inform;
      void show(message);
    });
    this.client.onRequest("icm/willWrite", async (params: WillWrite) => {
      if (params.refusal !== null) {
        showError(`This move cannot be made: ${params.refusal}`);
      }
      const proceed = params.refusal === null && (await this.caughtUp.then(() => this.writeHandlers?.willWrite(params)).catch(showError)) === true;
      if (!proceed && params.editorMoves.length > 0) {
        await explorer.moveBack(parseMoves(params.editorMoves));
      }
      return { proceed };
    });
    this.client.onNotification("icm/didWrite", (params: DidWrite) => {
      this.caughtUp = this.caughtUp.then(() => this.writeHandlers?.didWrite(params)).catch(showError);
      this.wrote.fire(params);
    });
    await this.client.start();
    const { version: needed } = this.context.extension.packageJSON as { version: string };
    const version = this.client.initializeResult?.serverInfo?.version ?? "0";
    if (version.localeCompare(needed, "en", { numeric: true }) < 0) {
      await this.stop();
      throw new MissingBinary(`${command} is version ${version}, and this extension needs ${needed} or later. Update that program, or remove it to use the built-in one.`);
    }
  }
}
