// The agent's prompt describes the file that is on disk.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync } from "node:fs";

import { read, remove, type Scenes } from "./scene.ts";
import { inHome, write } from "./workbench.ts";

export const agent: Scenes = {
  "the status bar follows an agent's task": async (editor) => {
    write(".kelpie/rules/plan.yml", "{id: plan, severity: error, task: {plan: finished}}");
    const item = editor.page.locator('.statusbar-item[id="kelpie.kelpie.task"]');
    const todos = ["completed", "in_progress", "pending"].map((status) => ({ content: `Step ${status}`, status }));
    const call = { hook_event_name: "PostToolUse", tool_name: "TodoWrite", tool_input: { todos }, tool_response: {} };
    const input = JSON.stringify({ ...call, session_id: "one", cwd: process.cwd() });
    execFileSync(process.env.KELPIE ?? "", ["hook", "--agent", "claude-code"], { input });
    await item.getByText("1/3 steps").waitFor();
  },

  "the prompt is written after the save and its fixes, and says how to list the rest": async (editor) => {
    await editor.open("own.py");
    await editor.retype("print(1); exit(2)");
    await editor.shows("lightbulb", "kelpie: 2");
    const prompt = await editor.promptOf("2 findings with an agent");
    assert.equal(read("own.py"), "log.info(1); exit(2)");
    assert.match(prompt, /Fix 1 rule violation.*own\.py:1:14.*check own\.py` lists every finding/s);
  },

  "the prompt for an untitled text names no file": async (editor) => {
    await editor.command("File: New Untitled Text File");
    await editor.focuses("Untitled-1");
    await editor.retype("exit(3)");
    await editor.command("Change Language Mode");
    await editor.page.locator(".quick-input-box input").fill("Python");
    await editor.pick("Python");
    await editor.shows("lightbulb", "kelpie: 1");
    assert.doesNotMatch(await editor.promptOf("Fix no-exit with an agent"), /untitled/i);
  },

  "no agent starts if the save fails": async (editor) => {
    write(inHome("agent.sh"), 'cat "${1#Do what this file asks: }" > ~/terminal.txt; echo "No key was found."; exit 3');
    write("locked.py", "");
    await editor.open("locked.py");
    await editor.retype("exit(4)");
    await editor.shows("lightbulb", "kelpie: 1");
    remove("locked.py");
    mkdirSync("locked.py"); // which nobody can write to, not even root
    await editor.act("Fix no-exit with an agent", "in a terminal");
    await editor.toast("no agent was asked");
    assert(!existsSync(inHome("terminal.txt")));
    await editor.command("Notifications: Clear All Notifications");
  },

  "the agent gets its prompt as text, and its terminal stays": async (editor) => {
    const line = 'exit("refunded ${env:HOME} $(touch ran)")';
    write("refunds.py", line);
    await editor.open("refunds.py");
    await editor.shows("lightbulb", "kelpie: 1");
    await editor.act("Fix no-exit with an agent", "in a terminal");
    const terminal = editor.page.locator(".terminal-wrapper .xterm-rows");
    await terminal.filter({ hasText: /No.key.was.found.*exit.code:.3/s }).waitFor();
    await editor.screenshot("terminal");
    assert(read(inHome("terminal.txt")).includes(line));
    assert(!existsSync("ran"), "a shell read the prompt");

    await editor.open("refunds.py");
    await editor.act("Fix no-exit with an agent", "in the chat");
    await editor.page.locator(".interactive-input-part", { hasText: /refunds\.py:1:1/ }).waitFor();
  },
};
