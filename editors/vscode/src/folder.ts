// Where the person is at work.
import * as vscode from "vscode";

export function activeFile(): vscode.Uri | undefined {
  return vscode.window.activeNotebookEditor?.notebook.uri ?? vscode.window.activeTextEditor?.document.uri;
}

/** The active file's workspace folder, or else the first. */
export function folderAtHand(): vscode.WorkspaceFolder | undefined {
  const file = activeFile();
  return (file && vscode.workspace.getWorkspaceFolder(file)) ?? vscode.workspace.workspaceFolders?.[0];
}
