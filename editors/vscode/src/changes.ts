// The editor's part in a change that the server writes to the disk: before it, after it, and undoing it.

import * as vscode from "vscode";
import { messageOf, plain, sentence, showError } from "./messages";
import type { DidWrite, WillWrite } from "./protocol";
import type { Server, WriteHandlers } from "./server";
import { Tabs } from "./tabs";
import { documentsUnder, reload, save, setText, Unsaved, warnOfTyping } from "./unsaved";

/** How many changes are remembered for each document. */
const PARTS_KEPT = 10;

/** One file's part in a change to several. VS Code puts a reload on the file's own undo stack. */
interface Part {
  change: DidWrite;
  before: string;
  after: string;
}

export class Changes implements vscode.Disposable, WriteHandlers {
  private readonly unsaved = new Unsaved();
  private readonly tabs = new Tabs();
  private readonly log = vscode.window.createOutputChannel("ICM Changes");
  private readonly textsBefore = new WeakMap<vscode.TextDocument, string>();
  private readonly parts = new WeakMap<vscode.TextDocument, Part[]>();
  private readonly subscription = vscode.workspace.onDidChangeTextDocument((event) => {
    this.catchHalfUndo(event).catch(showError);
  });

  constructor(private readonly server: Server) {
    server.writeHandlers = this;
  }

  /** Undoes the latest change. With `change`, the server refuses unless that is the latest. */
  async undo(change?: DidWrite): Promise<void> {
    const argument = { uri: change?.files[0] ?? change?.moves[0]?.to ?? fileInFront(), title: change?.title };
    try {
      await this.server.run("icm.undo", argument);
    } catch (error) {
      if (!messageOf(error).includes("cannot be undone")) {
        throw error;
      }
      const detail = `${sentence(messageOf(error))}. If you keep this change for good, the next undo takes back the one before it.`;
      if (await vscode.window.showWarningMessage("Nothing was undone.", { modal: true, detail }, "Keep It for Good")) {
        await this.server.run("icm.undo", { ...argument, forget: true });
      }
    }
  }

  dispose(): void {
    vscode.Disposable.from(this.unsaved, this.tabs, this.log, this.subscription).dispose();
  }

  async willWrite({ title, uris }: WillWrite): Promise<boolean> {
    const places = uris.map(parse);
    const proceed = await this.unsaved.settle(title, places);
    for (const document of documentsUnder(places)) {
      this.textsBefore.set(document, document.getText());
    }
    return proceed;
  }

  async didWrite(change: DidWrite): Promise<void> {
    // The editor's own undo is whole for a change to one file's text.
    const isLarger = change.files.length + change.moves.length + change.deleted.length > 1;
    const written = isLarger ? documentsUnder(change.files.map(parse)) : [];
    const moves = change.moves.map(({ from, to }) => ({ from: parse(from), to: parse(to) }));
    try {
      await this.tabs.follow(moves, change.deleted.map(parse));
      for (const document of documentsUnder([...change.files.map(parse), ...moves.map(({ from }) => from)])) {
        warnOfTyping(document, moves);
      }
      await reload(documentsUnder([...change.files.map(parse), ...moves.map(({ to }) => to)]));
      for (const document of written) {
        const before = this.textsBefore.get(document);
        const after = document.getText();
        if (before !== undefined && before !== after) {
          this.parts.set(document, [{ change, before, after }, ...(this.parts.get(document) ?? [])].slice(0, PARTS_KEPT));
        }
      }
    } finally {
      this.announce(change).catch(showError);
    }
  }

  private async announce(change: DidWrite): Promise<void> {
    const notes = change.notes.map((note) => `${sentence(note).replace(/\.$/, "")}.`).join(" ");
    this.log.appendLine([change.title, ...change.notes, ""].join("\n"));
    // A notice has no line breaks, so long notes go behind a button.
    const isLong = notes.length > 300 || change.notes.some((note) => note.includes("\n"));
    const summary = isLong ? "There are notes on what was changed and what was left." : notes;
    const outcome = change.title.startsWith("Undo: ") ? change.title.replace("Undo", "Undone") : `Done: ${change.title}`;
    const buttons = [...(change.canUndo ? ["Undo"] : []), ...(isLong ? ["Show Notes"] : [])];
    const button = await vscode.window.showInformationMessage(plain(`${outcome}. ${summary}`), ...buttons);
    if (button === "Undo") {
      await this.undo(change);
    } else if (button === "Show Notes") {
      this.log.show(true);
    }
  }

  /** When the editor's own undo takes back one file's part of a change, asks whether the rest should follow. */
  private async catchHalfUndo({ document, reason }: vscode.TextDocumentChangeEvent): Promise<void> {
    const parts = reason === vscode.TextDocumentChangeReason.Undo ? this.parts.get(document) : undefined;
    const part = parts?.find(({ before }) => before === document.getText());
    if (parts === undefined || part === undefined) {
      return;
    }
    const { change, after } = part;
    const everywhere = "Undo in All Files";
    const here = "Undo in This File Only";
    const answer = await vscode.window.showWarningMessage(
      `That step is part of a larger change: ${plain(change.title)}.`,
      { modal: true, detail: "Undoing it in this file alone can leave paths that lead nowhere." },
      ...(change.canUndo ? [everywhere, here] : [here]),
    );
    if (answer === here) {
      parts.splice(parts.indexOf(part), 1);
      return;
    }
    await setText(document, after);
    await save(document);
    if (answer === everywhere) {
      await this.undo(change);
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
