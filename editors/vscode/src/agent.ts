// Sends the server's prompt for an agent where the user wants it.
import * as vscode from "vscode";

import { startInTerminal } from "./terminal";

/** The argument of the server's kelpie.fixWithAgent command. */
export interface AgentRequest {
  prompt: string;
  directory: string;
  uri: string;
  about?: unknown;
}

/** Runs one of the server's commands. */
type Send = <Answer>(command: string, argument: unknown) => Promise<Answer>;

type Target = "chat" | "terminal" | "clipboard" | "server";

const openChat = "workbench.action.chat.open";

export async function fixWithAgent(request: AgentRequest, send: Send): Promise<void> {
  const settings = vscode.workspace.getConfiguration("kelpie.agent");
  const command = settings.get<string[]>("command", []);
  const target = await chooseTarget(settings.get<string>("target", "ask"), command);
  if (target === undefined) {
    return;
  }
  // An agent reads the file from disk, and saving may fix or format it.
  if (request.about !== undefined) {
    await save(request.uri);
  }
  if (target === "server") {
    await send("kelpie.fixWithAgent", request);
    return;
  }
  const { prompt, directory } = await send<AgentRequest>("kelpie.writePrompt", request);
  if (target === "chat") {
    await vscode.commands.executeCommand(openChat, { query: prompt, isPartialQuery: true });
  } else if (target === "terminal") {
    await startInTerminal(command, prompt, directory);
  } else {
    await vscode.env.clipboard.writeText(prompt);
    void vscode.window.showInformationMessage("kelpie: the prompt is on the clipboard.");
  }
}

async function save(uri: string): Promise<void> {
  const meant = (document: vscode.TextDocument) => document.uri.toString() === uri;
  const file =
    vscode.workspace.notebookDocuments.find((notebook) => notebook.getCells().some((cell) => meant(cell.document))) ??
    vscode.workspace.textDocuments.find(meant);
  if (file?.isDirty && !(await file.save())) {
    throw new Error("the file could not be saved, so no agent was asked.");
  }
}

/** Returns the preferred target if this window offers it, and otherwise asks. */
async function chooseTarget(preferred: string, command: string[]): Promise<Target | undefined> {
  const choices: (vscode.QuickPickItem & { target: Target })[] = [];
  if ((await vscode.commands.getCommands(true)).includes(openChat)) {
    choices.push({ target: "chat", label: "$(comment-discussion) Put it in the chat" });
  }
  if (vscode.workspace.isTrusted) {
    if (preferred === "server") {
      return preferred;
    }
    choices.push({ target: "terminal", label: "$(terminal) Start an agent in a terminal", description: command[0] });
  }
  choices.push({ target: "clipboard", label: "$(clippy) Copy it to the clipboard" });
  const choice =
    choices.find(({ target }) => target === preferred) ??
    (await vscode.window.showQuickPick(choices, { placeHolder: "Where should the prompt go?" }));
  return choice?.target;
}
