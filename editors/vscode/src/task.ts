// The status bar item for an agent's work: the words of `kelpie task status --line`.
import * as vscode from "vscode";

import { folderAtHand } from "./folder";

/** The parameters of the server's kelpie/task notification. */
export interface TaskLine {
  uri: string;
  line: string;
}

export class TaskStatus implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem("task", vscode.StatusBarAlignment.Right);
  private readonly lines = new Map<string, string>(); // by the folder's URI
  private readonly listener = vscode.window.onDidChangeActiveTextEditor(() => {
    this.draw();
  });

  constructor() {
    this.item.name = "kelpie: the agent's task";
    this.item.tooltip = "The latest agent's work in this project. `kelpie task status` says more.";
  }

  take({ uri, line }: TaskLine): void {
    this.lines.set(vscode.Uri.parse(uri).toString(), line);
    this.draw();
  }

  clear(): void {
    this.lines.clear();
    this.draw();
  }

  dispose(): void {
    vscode.Disposable.from(this.item, this.listener).dispose();
  }

  private draw(): void {
    const line = this.lines.get(folderAtHand()?.uri.toString() ?? "");
    if (line) {
      this.item.text = `$(hubot) ${line}`;
      this.item.show();
    } else {
      this.item.hide();
    }
  }
}
