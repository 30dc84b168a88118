// Starts `kelpie lsp` for the window, and again whenever what it was started with changes.
import * as vscode from "vscode";
import { LanguageClient, State, type LanguageClientOptions } from "vscode-languageclient/node";

import { fixWithAgent, type AgentRequest } from "./agent";
import { expand, findProgram } from "./program";
import { Status } from "./status";

let client: LanguageClient | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const log = vscode.window.createOutputChannel("kelpie", { log: true });
  const status = new Status();
  // Restarts queue up, so that two servers never run at once.
  let starting = Promise.resolve();
  const restart = () =>
    (starting = starting
      .then(deactivate)
      .then(() => start(log, status))
      .catch((error: unknown) => {
        log.error(String(error));
        status.show("stopped");
      }));

  context.subscriptions.push(
    log,
    status,
    vscode.commands.registerCommand("kelpie.restart", restart),
    vscode.commands.registerCommand("kelpie.showLog", () => {
      log.show();
    }),
    vscode.workspace.onDidGrantWorkspaceTrust(restart),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (["path", "config", "openFilesOnly"].some((key) => change.affectsConfiguration(`kelpie.${key}`))) {
        await restart();
      }
    }),
  );
  await restart();
}

export async function deactivate(): Promise<void> {
  const stopping = client;
  client = undefined;
  if (stopping?.isRunning()) {
    await stopping.dispose();
  }
}

async function start(log: vscode.LogOutputChannel, status: Status): Promise<void> {
  // In an untrusted workspace VS Code leaves the workspace's values out of these settings.
  const settings = vscode.workspace.getConfiguration("kelpie");
  const base = vscode.workspace.isTrusted ? vscode.workspace.workspaceFolders?.[0]?.uri.fsPath : undefined;
  const name = settings.get<string>("path", "") || "kelpie";
  const config = settings.get<string>("config", "");

  const command = findProgram(name, base);
  if (command === undefined) {
    status.show("missing");
    void offerSettings(`kelpie: cannot find "${name}". Install it, or set kelpie.path.`);
    return;
  }
  log.info(`Starting ${command}`);
  const args = config ? ["lsp", "--config", expand(config, base)] : ["lsp"];
  client = new LanguageClient("kelpie", "kelpie", { command, args }, clientOptions(log));
  client.onDidChangeState(({ newState }) => {
    status.show(newState === State.Running ? "running" : newState === State.Starting ? "starting" : "stopped");
  });
  await client.start();
}

function clientOptions(log: vscode.LogOutputChannel): LanguageClientOptions {
  return {
    // Rules decide which files matter, so the server sees them all.
    documentSelector: [{ scheme: "file" }, { scheme: "untitled" }],
    outputChannel: log,
    initializationOptions: {
      restricted: !vscode.workspace.isTrusted,
      openFilesOnly: vscode.workspace.getConfiguration("kelpie").get("openFilesOnly", false),
    },
    middleware: {
      executeCommand: (command, args, next) =>
        command === "kelpie.fixWithAgent"
          ? fixWithAgent(args[0] as AgentRequest, () => next(command, args))
          : (next(command, args) as unknown),
    },
  };
}

async function offerSettings(message: string): Promise<void> {
  if (await vscode.window.showWarningMessage(message, "Open Settings")) {
    await vscode.commands.executeCommand("workbench.action.openSettings", "kelpie.path");
  }
}
