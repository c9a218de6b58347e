// The editor's part in a change that the server writes to the disk: before it, after it, and undoing it.

import * as vscode from "vscode";
import { makeChange } from "./makeChange";
import { askInDialog, inform, messageOf, plain, sentence, showError } from "./messages";
import { isAccepted } from "./preview";
import type { DidWrite, WillWrite } from "./protocol";
import { isRefusal, type Server, type WriteHandlers } from "./server";
import { Tabs } from "./tabs";
import { documentsUnder, Unsaved } from "./unsaved";
import { parseMoves } from "./uris";

export class Changes implements vscode.Disposable, WriteHandlers {
  private readonly unsaved = new Unsaved();
  private readonly tabs = new Tabs();
  private readonly log = vscode.window.createOutputChannel("ICM Changes");
  private readonly subscription = vscode.workspace.onDidChangeTextDocument((event) => {
    this.offerWholeUndo(event).catch(showError);
  });

  /** The text of each open file just before the change that is under way. */
  private textsBefore = new Map<vscode.TextDocument, string>();
  private latest: { change: DidWrite; textsBefore: Map<vscode.TextDocument, string> } | undefined;

  constructor(private readonly server: Server) {
    server.writeHandlers = this;
  }

  /** Undoes the latest change. With `change`, the server refuses unless that is the latest. */
  async undo(change = this.takeChangeElsewhere()): Promise<void> {
    const argument = { uri: change?.files[0] ?? change?.moves[0]?.to ?? fileInFront(), title: change?.title };
    // The server takes a tab that differs from its file for unsaved, and would refuse for one that is only behind.
    await this.unsaved.reload(vscode.workspace.workspaceFolders?.map(({ uri }) => uri) ?? []);
    try {
      await makeChange(this.server, "icm.undo", argument);
    } catch (error) {
      if (!isRefusal(error, "changedSince")) {
        throw error;
      }
      const detail = `${sentence(messageOf(error))}. If you keep this change for good, the next undo takes back the one before it.`;
      if (await askInDialog("Nothing was undone.", detail, "Keep It for Good")) {
        await this.server.run("icm.undo", { ...argument, forget: true });
      }
    }
  }

  /** Saves what is unsaved in some files. Returns false if the person would rather stop. */
  save(title: string, uris: string[]): Promise<boolean> {
    return this.unsaved.save(title, uris.map(parse));
  }

  /** Brings the tabs of some files up to date with the disk. */
  reload(uris: string[]): Promise<void> {
    return this.unsaved.reload(uris.map(parse));
  }

  dispose(): void {
    vscode.Disposable.from(this.unsaved, this.tabs, this.log, this.subscription).dispose();
  }

  async willWrite({ title, uris, diff }: WillWrite): Promise<boolean> {
    if (diff !== null && !(await isAccepted(diff))) {
      return false;
    }
    const places = uris.map(parse);
    const proceed = await this.unsaved.save(title, places);
    this.textsBefore = new Map(documentsUnder(places).map((document) => [document, document.getText()]));
    return proceed;
  }

  async didWrite(change: DidWrite): Promise<void> {
    const [files, moves, deleted] = [change.files.map(parse), parseMoves(change.moves), change.deleted.map(parse)];
    const edited = documentsUnder(files);
    const textsBefore = new Map([...this.textsBefore].filter(([document]) => edited.includes(document)));
    this.latest = change.canUndo ? { change, textsBefore } : undefined;
    try {
      await this.tabs.follow(moves, deleted);
      await this.unsaved.reload([...files, ...moves.map(({ to }) => to)]);
    } finally {
      this.announce(change).catch(showError);
      this.unsaved.rescueTyping(files, moves, deleted);
    }
  }

  /** The latest change, if it was made outside the open folders. The file in front would lead to another. */
  private takeChangeElsewhere(): DidWrite | undefined {
    const change = this.latest?.change;
    if (change?.files[0] === undefined || vscode.workspace.getWorkspaceFolder(parse(change.files[0])) !== undefined) {
      return undefined;
    }
    this.latest = undefined;
    return change;
  }

  private async announce(change: DidWrite): Promise<void> {
    const notes = change.notes.map((note) => `${sentence(note).replace(/\.$/, "")}.`).join(" ");
    this.log.appendLine(plain([change.title, ...change.notes, ""].join("\n")));
    // A notice has no line breaks, so long notes go behind a button.
    const isLong = notes.length > 300 || change.notes.some((note) => note.includes("\n"));
    const summary = isLong ? "There are notes on what was changed and what was left." : notes;
    const outcome = change.undone === null ? `Done: ${change.title}` : `Undone: ${change.undone}`;
    const buttons = [...(change.canUndo ? ["Undo"] : []), ...(isLong ? ["Show Notes"] : [])];
    const button = await inform(`${outcome}. ${summary}`, ...buttons);
    if (button === "Undo") {
      await this.undo(change);
    } else if (button === "Show Notes") {
      this.log.show(true);
    }
  }

  /** Ctrl+Z is the editor's own, and changes one tab. When it takes back that tab's part of a change, this only says so. */
  private async offerWholeUndo({ document, reason }: vscode.TextDocumentChangeEvent): Promise<void> {
    const { latest } = this;
    if (reason !== vscode.TextDocumentChangeReason.Undo || latest?.textsBefore.get(document) !== document.getText()) {
      return;
    }
    const message = `That undid "${latest.change.title}" in this tab alone.`;
    if (await inform(message, "Undo in All Files")) {
      await this.undo(latest.change);
    }
  }
}

function parse(uri: string): vscode.Uri {
  return vscode.Uri.parse(uri);
}

/** The file in front, if it is in an open folder. It tells the server which project is meant. */
function fileInFront(): string | undefined {
  const uri = vscode.window.activeTextEditor?.document.uri;
  return uri && vscode.workspace.getWorkspaceFolder(uri) && uri.toString();
}
