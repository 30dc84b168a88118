// The ways out when there is no kelpie program to start.
import * as vscode from "vscode";

export async function offerHelp(named: string): Promise<void> {
  const message = named
    ? `kelpie: there is no program at "${named}", which kelpie.path names.`
    : "kelpie: the program is not on PATH, and this build of the extension does not include it.";
  const steps = new Map<string, () => Thenable<unknown>>([
    ["Choose the Program…", chooseProgram],
    ["Open Settings", openSettings],
    ["Look Again", () => vscode.commands.executeCommand("kelpie.restart")],
  ]);
  await steps.get((await vscode.window.showWarningMessage(message, ...steps.keys())) ?? "")?.();
}

export async function chooseProgram(): Promise<void> {
  const [program] = (await vscode.window.showOpenDialog({ title: "The kelpie program", openLabel: "Use" })) ?? [];
  if (program !== undefined) {
    await vscode.workspace.getConfiguration("kelpie").update("path", program.fsPath, !setInWorkspace());
  }
}

/** In a remote window, the User tab has none of the settings that belong to a machine. */
export async function openSettings(): Promise<void> {
  const tab = setInWorkspace() ? "openWorkspaceSettings" : vscode.env.remoteName ? "openRemoteSettings" : "openSettings";
  await vscode.commands.executeCommand(`workbench.action.${tab}`, { query: "@ext:kelpie.kelpie" });
}

function setInWorkspace(): boolean {
  const settings = vscode.workspace.getConfiguration("kelpie");
  return vscode.workspace.isTrusted && ["path", "config"].some((key) => settings.inspect(key)?.workspaceValue);
}
