// Starts `kelpie lsp` for the window, and again whenever what it was started with changes.
import * as path from "node:path";
import * as vscode from "vscode";

import { Client } from "./client";
import { chooseProgram, offerHelp, openSettings } from "./missing";
import { expand, findProgram } from "./program";
import { Status } from "./status";

let client: Client | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const log = vscode.window.createOutputChannel("kelpie", { log: true });
  const status = new Status(context.globalState);
  const bundled = context.asAbsolutePath(path.join("out", "kelpie"));
  // Restarts queue up, so that two servers never run at once.
  let starting = Promise.resolve();
  const restart = () =>
    (starting = starting
      .then(deactivate)
      .then(() => start(bundled, log, status))
      .catch((error: unknown) => {
        log.error(String(error));
        status.setServer("stopped");
      }));

  context.subscriptions.push(
    log,
    status,
    vscode.commands.registerCommand("kelpie.restart", restart),
    vscode.commands.registerCommand("kelpie.chooseProgram", chooseProgram),
    vscode.commands.registerCommand("kelpie.openSettings", openSettings),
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

async function start(bundled: string, log: vscode.LogOutputChannel, status: Status): Promise<void> {
  // In an untrusted workspace VS Code leaves the workspace's values out of these settings.
  const settings = vscode.workspace.getConfiguration("kelpie");
  const [named, config] = [settings.get<string>("path", ""), settings.get<string>("config", "")];
  const folders = vscode.workspace.isTrusted ? (vscode.workspace.workspaceFolders ?? []) : [];
  const bases = folders.map(({ name, uri }) => ({ name, path: uri.fsPath }));

  // The user's own setting must not lead into a workspace that they have not trusted, nor cost them their findings there.
  const usable = vscode.workspace.isTrusted || expand(named, bases) !== undefined;
  const command = named && usable ? findProgram(named, bases) : (findProgram("kelpie") ?? findProgram(bundled));
  if (command === undefined) {
    status.setServer("missing");
    void offerHelp(named);
    return;
  }
  log.info(`Starting ${command}`);
  const configured = config ? (expand(config, bases) ?? config) : undefined;
  client = new Client({ command, args: configured ? ["lsp", "--config", configured] : ["lsp"] }, log, status);
  await client.start();
}
