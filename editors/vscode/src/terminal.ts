// Starts the user's agent in a terminal.
import { randomUUID } from "node:crypto";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import * as path from "node:path";
import * as vscode from "vscode";

import { findProgram } from "./program";

/** The agent runs as a process task: no shell ever reads the prompt, and the terminal stays when the agent exits. */
export async function startInTerminal([name = "", ...words]: string[], prompt: string, cwd: string): Promise<void> {
  const program = findProgram(name);
  if (program === undefined) {
    throw new Error(`cannot find "${name}". Name your agent in kelpie.agent.command.`);
  }
  // VS Code expands ${…} in a task's arguments, which would change the
  // user's code and could reveal their environment. Such a prompt goes in a file.
  const folder = prompt.includes("${") ? mkdtempSync(path.join(tmpdir(), "kelpie-")) : undefined;
  let argument = prompt;
  if (folder !== undefined) {
    writeFileSync(path.join(folder, "prompt.md"), prompt);
    argument = `Do what this file asks: ${path.join(folder, "prompt.md")}`;
  }
  const args = (words.includes("{prompt}") ? words : [...words, "{prompt}"]).map((word) => (word === "{prompt}" ? argument : word));
  const run = randomUUID(); // or a second agent would count as a restart of the first
  const execution = new vscode.ProcessExecution(program, args, { cwd });
  const task = new vscode.Task({ type: "kelpie", run }, vscode.TaskScope.Workspace, "agent", "kelpie", execution, []);
  task.presentationOptions = { echo: false, focus: true, panel: vscode.TaskPanelKind.New };
  const ending = vscode.tasks.onDidEndTask((ended) => {
    if (ended.execution.task.definition.run === run) {
      ending.dispose();
      if (folder !== undefined) {
        rmSync(folder, { recursive: true, force: true });
      }
    }
  });
  await vscode.tasks.executeTask(task);
}
