// Shows the page of `icm-lsp graph --format html` in one tab, and keeps it up to date.

import * as vscode from "vscode";
import type { Server } from "./server";

/** Typing changes the page with every key, so wait for a pause. */
const RELOAD_DELAY_MS = 500;

export class PipelinePage implements vscode.Disposable {
  private readonly subscription: vscode.Disposable;
  private panel: vscode.WebviewPanel | undefined;
  private timer: NodeJS.Timeout | undefined;
  private uri: string | undefined;

  constructor(private readonly server: Server) {
    this.subscription = server.onDidChange(() => {
      this.reloadSoon();
    });
  }

  /** Shows the workspace at `uri`, or every workspace. */
  async show(uri?: string): Promise<void> {
    const html = await this.server.run("icm.graph", { uri });
    this.uri = uri;
    this.panel ??= this.createPanel();
    this.panel.webview.html = html;
    this.panel.reveal();
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.subscription.dispose();
    this.panel?.dispose();
  }

  private createPanel(): vscode.WebviewPanel {
    const panel = vscode.window.createWebviewPanel("icmLsp.pipeline", "Pipeline", vscode.ViewColumn.Active, { enableScripts: true, localResourceRoots: [] });
    panel.onDidChangeViewState(() => {
      this.reloadSoon();
    });
    panel.onDidDispose(() => {
      this.panel = undefined;
    });
    return panel;
  }

  private reloadSoon(): void {
    clearTimeout(this.timer);
    if (this.panel?.visible) {
      // If the server or the workspace is gone, the last page stays.
      this.timer = setTimeout(() => void this.reload().catch(() => undefined), RELOAD_DELAY_MS);
    }
  }

  private async reload(): Promise<void> {
    const { uri } = this;
    const html = await this.server.run("icm.graph", { uri });
    if (this.panel !== undefined && uri === this.uri && html !== this.panel.webview.html) {
      this.panel.webview.html = html;
    }
  }
}
