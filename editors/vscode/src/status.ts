// The status bar item: whether the server runs, and what it found in the active file.
import * as vscode from "vscode";

export type Health = "starting" | "running" | "stopped" | "missing";

export class Status implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem("kelpie", vscode.StatusBarAlignment.Right);
  private readonly listeners = [vscode.languages.onDidChangeDiagnostics, vscode.window.onDidChangeActiveTextEditor].map(
    (listen) =>
      listen(() => {
        this.show(this.health);
      }),
  );
  private health: Health = "starting";

  show(health: Health): void {
    this.health = health;
    const broken = health === "stopped" || health === "missing";
    this.item.name = "kelpie";
    this.item.backgroundColor = broken ? new vscode.ThemeColor("statusBarItem.warningBackground") : undefined;
    [this.item.text, this.item.tooltip, this.item.command] = describe(health);
    this.item.show();
  }

  dispose(): void {
    vscode.Disposable.from(this.item, ...this.listeners).dispose();
  }
}

function describe(health: Health): [text: string, tooltip: string, command: string] {
  switch (health) {
    case "starting":
      return ["$(loading~spin) kelpie", "kelpie is starting", "kelpie.showLog"];
    case "stopped":
      return ["$(warning) kelpie: stopped", "Nothing is being checked. Click to restart.", "kelpie.restart"];
    case "missing":
      return ["$(warning) kelpie: not found", "Install kelpie or set kelpie.path, then click.", "kelpie.restart"];
    case "running": {
      const file = vscode.window.activeTextEditor?.document.uri;
      const count = file ? vscode.languages.getDiagnostics(file).filter(({ source }) => source === "kelpie").length : 0;
      const restricted = vscode.workspace.isTrusted ? "" : " Scripts do not run until you trust this workspace.";
      const text = count > 0 ? `$(lightbulb) kelpie: ${count}` : "$(check) kelpie";
      return [text, `Findings in this file: ${count}.${restricted}`, "workbench.actions.view.problems"];
    }
  }
}
