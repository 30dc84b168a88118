// The status bar item: whether the active file was checked, and what was found.
import * as vscode from "vscode";

import { ofReports, ofServer, type Appearance, type Report, type ServerState } from "./appearance";
import { activeFile, folderAtHand } from "./folder";
import { TaskStatus } from "./task";

export class Status implements vscode.Disposable {
  readonly task = new TaskStatus();
  private readonly item = vscode.window.createStatusBarItem("kelpie", vscode.StatusBarAlignment.Right);
  private readonly reports = new Map<string, Report>(); // by URI
  private server: ServerState = "starting";
  private readonly listeners = [
    ...[
      vscode.languages.onDidChangeDiagnostics,
      vscode.window.onDidChangeActiveTextEditor,
      vscode.window.onDidChangeActiveNotebookEditor,
    ].map((listen) =>
      listen(() => {
        this.draw();
      }),
    ),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => this.reports.delete(uri.toString())),
    vscode.workspace.onDidCloseNotebookDocument(({ uri }) => this.reports.delete(uri.toString())),
  ];

  constructor(private readonly memory: vscode.Memento) {
    this.item.name = "kelpie";
  }

  setServer(state: ServerState): void {
    this.server = state;
    if (state !== "running") {
      this.reports.clear();
      this.task.clear();
    }
    this.draw();
  }

  take(report: Report): void {
    this.reports.set(vscode.Uri.parse(report.uri).toString(), report);
    this.draw();
    void this.welcome(report);
  }

  dispose(): void {
    vscode.Disposable.from(this.item, this.task, ...this.listeners).dispose();
  }

  /** Points a newcomer to the first step, once. After that the status bar alone offers it. */
  private async welcome({ folder, state, next }: Report): Promise<void> {
    if (folder && state === "noRules" && next && !this.memory.get("welcomed")) {
      void this.memory.update("welcomed", true);
      if (await vscode.window.showInformationMessage("kelpie has no rules for this project yet.", "Set Up…")) {
        await vscode.commands.executeCommand(next.command, next.argument);
      }
    }
  }

  private draw(): void {
    const { text, lines, click, warns } = this.server === "running" ? this.ofActive() : ofServer(this.server);
    this.item.text = text;
    this.item.tooltip = [...lines, `Click: ${click.title}`].join("\n");
    this.item.command = click;
    this.item.backgroundColor = warns ? new vscode.ThemeColor("statusBarItem.warningBackground") : undefined;
    this.item.show();
  }

  private ofActive(): Appearance {
    const notebook = vscode.window.activeNotebookEditor?.notebook;
    const active = activeFile();
    const reportOn = (uri?: vscode.Uri) => uri && this.reports.get(uri.toString());
    const folder = reportOn(folderAtHand()?.uri);
    if (active === undefined) {
      return ofReports(undefined, folder, count(vscode.languages.getDiagnostics().flatMap(([, found]) => found)));
    }
    // A text that the server has not reported on may borrow any state of its folder but the tick.
    const file = reportOn(active);
    const texts = notebook?.getCells().map((cell) => cell.document.uri) ?? [active];
    const around = file !== undefined || folder?.state !== "checked" ? folder : undefined;
    return ofReports(file, around, count(texts.flatMap((uri) => vscode.languages.getDiagnostics(uri))));
  }
}

function count(diagnostics: vscode.Diagnostic[]): number {
  return diagnostics.filter(({ source }) => source === "kelpie").length;
}
