// Sends the server's "fix with an agent" prompt where the user wants it.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import * as path from "node:path";
import * as vscode from "vscode";

import { findProgram } from "./program";

/** The argument of the server's kelpie.fixWithAgent command. */
export interface AgentRequest {
  prompt: string;
  directory: string;
  uri: string;
}

type Target = "chat" | "terminal" | "clipboard" | "server";

const openChat = "workbench.action.chat.open";

/** Delivers the prompt. `viaServer` leaves it to the agent in kelpie's own settings. */
export async function fixWithAgent(request: AgentRequest, viaServer: () => unknown): Promise<void> {
  const settings = vscode.workspace.getConfiguration("kelpie.agent");
  const command = settings.get<string[]>("command", []);
  const target = await chooseTarget(settings.get<string>("target", "ask"), command);
  if (target === undefined) {
    return;
  }
  if (target === "clipboard") {
    await vscode.env.clipboard.writeText(request.prompt);
    void vscode.window.showInformationMessage("kelpie: the prompt is on the clipboard.");
    return;
  }
  // An agent reads the file from disk, and the prompt's lines are the buffer's.
  await vscode.workspace.textDocuments.find((open) => open.uri.toString() === request.uri && !open.isUntitled)?.save();
  if (target === "chat") {
    await vscode.commands.executeCommand(openChat, { query: request.prompt, isPartialQuery: true });
  } else if (target === "terminal") {
    startInTerminal(command, request);
  } else {
    await viaServer();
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

/** The agent is the terminal's own process, so no shell ever reads the prompt. */
function startInTerminal([name = "", ...words]: string[], { prompt, directory }: AgentRequest): void {
  const program = findProgram(name);
  if (program === undefined) {
    void vscode.window.showErrorMessage(`kelpie: cannot find "${name}". Name your agent in kelpie.agent.command.`);
    return;
  }
  // VS Code expands ${…} in a terminal's arguments, which would change the
  // user's code and could reveal their environment. Such a prompt goes in a file.
  const folder = prompt.includes("${") ? mkdtempSync(path.join(tmpdir(), "kelpie-")) : undefined;
  let argument = prompt;
  if (folder !== undefined) {
    writeFileSync(path.join(folder, "prompt.md"), prompt);
    argument = `Do what this file asks: ${path.join(folder, "prompt.md")}`;
  }
  const shellArgs = (words.includes("{prompt}") ? words : [...words, "{prompt}"]).map((word) => (word === "{prompt}" ? argument : word));
  const terminal = vscode.window.createTerminal({ name: "kelpie agent", cwd: directory, shellPath: program, shellArgs, isTransient: true });
  terminal.show();
  const closing = vscode.window.onDidCloseTerminal((closed) => {
    if (closed === terminal) {
      closing.dispose();
      if (folder !== undefined) {
        rmSync(folder, { recursive: true, force: true });
      }
    }
  });
}
