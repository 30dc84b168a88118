// The language client, and the few places where it departs from the library's habits.
import * as vscode from "vscode";
import * as lsp from "vscode-languageclient/node";

import { fixWithAgent, type AgentRequest } from "./agent";
import type { Report } from "./appearance";
import { folderAtHand } from "./folder";
import type { Status } from "./status";
import type { TaskLine } from "./task";

export class Client extends lsp.LanguageClient {
  constructor(server: lsp.Executable, log: vscode.LogOutputChannel, status: Status) {
    super("kelpie", "kelpie", server, {
      // Rules decide which files matter, so the server sees them all.
      documentSelector: [{ scheme: "file" }, { scheme: "untitled" }, { notebook: "jupyter-notebook", language: "python" }],
      outputChannel: log,
      initializationOptions: {
        restricted: !vscode.workspace.isTrusted,
        openFilesOnly: vscode.workspace.getConfiguration("kelpie").get("openFilesOnly", false),
        status: true,
        quiet: true,
      },
      middleware: {
        executeCommand: (command, args) => this.execute(command, args[0]),
        window: { showDocument: show },
      },
    });
    this.onNotification("kelpie/status", (report: Report) => {
      status.take(report);
    });
    this.onNotification("kelpie/task", (line: TaskLine) => {
      status.task.take(line);
    });
    this.onRequest(lsp.ShowMessageRequest.type, ask);
    this.onDidChangeState(({ newState }) => {
      const running = newState === lsp.State.Running;
      status.setServer(running ? "running" : newState === lsp.State.Starting ? "starting" : "stopped");
      void vscode.commands.executeCommand("setContext", "kelpie.running", running);
      if (!running) {
        this.diagnostics?.clear(); // the next server cannot know what this one showed
      }
    });
  }

  /** Pushed diagnostics reach Problems at once. Pulled ones take seconds, and miss a cell that another cell's edit affects. */
  protected override fillInitializeParams(params: lsp.InitializeParams): void {
    super.fillInitializeParams(params);
    delete params.capabilities.textDocument?.diagnostic;
  }

  /** Runs one of the server's commands. From the palette it has no argument, and is for the folder at hand. */
  private async execute(command: string, argument: unknown): Promise<void> {
    const send = <Answer>(command: string, argument: unknown) =>
      this.sendRequest<Answer>(lsp.ExecuteCommandRequest.method, { command, arguments: [argument] });
    try {
      if (command === "kelpie.fixWithAgent") {
        await fixWithAgent(argument as AgentRequest, send);
      } else {
        await send(command, argument ?? { uri: folderAtHand()?.uri.toString() });
      }
    } catch (error) {
      void vscode.window.showWarningMessage(`kelpie: ${error instanceof Error ? error.message : String(error)}`);
    }
  }
}

/** A notification would cut a question short, and the person must read all that they agree to. */
async function ask({ message, actions = [] }: lsp.ShowMessageRequestParams): Promise<lsp.MessageActionItem | null> {
  const [question = "", ...rest] = message.split("\n");
  const buttons = actions.map(({ title }) => ({ title, isCloseAffordance: title === "Cancel" }));
  const chosen = await vscode.window.showWarningMessage(question, { modal: true, detail: rest.join("\n").trim() }, ...buttons);
  return chosen ? { title: chosen.title } : null;
}

/** A document that an extension opened stays open for minutes after its tab is closed, and would keep its findings. */
async function show({ uri, selection }: lsp.ShowDocumentParams): Promise<lsp.ShowDocumentResult> {
  const [target, start] = [vscode.Uri.parse(uri), selection?.start ?? { line: 0, character: 0 }];
  const cursor = new vscode.Selection(start.line, start.character, start.line, start.character);
  const editor = vscode.window.activeTextEditor;
  if (editor?.document.uri.toString() === target.toString()) {
    editor.selection = cursor;
    editor.revealRange(cursor);
  } else {
    await vscode.commands.executeCommand("vscode.open", target, { selection: cursor });
  }
  return { success: true };
}
