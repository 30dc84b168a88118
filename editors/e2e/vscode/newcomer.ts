// From an installed extension to a first finding, a first prompt and a first trusted script.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";

import { bringBack, read, remove, type Scenes } from "./scene.ts";
import { inHome, until, write } from "./workbench.ts";

/** It waits for a file, so that a scene can see it run. */
const script = 'until test -e ../go; do sleep 0.1; done; ! grep -Hn TODO "$@"';

export const newcomer: Scenes = {
  "a project without rules is set up, by the program inside the extension": async (editor) => {
    write("first.py", "try:\n    ship()\nexcept:\n    pass\n");
    await editor.toast("no rules for this project yet");
    await editor.open("first.py");
    await editor.shows("circle-slash", "kelpie: no rules");
    await editor.screenshot("no rules");
    await editor.status.click();
    await editor.dialog.getByText(".kelpie/config.yml").waitFor();
    await editor.screenshot("set up");
    await editor.answer("Set Up");
    await editor.status.locator(".codicon-lightbulb").waitFor();
    await editor.page.locator(".squiggly-error, .squiggly-warning").first().waitFor();
    await editor.screenshot("first finding");
    await editor.command("Notifications: Clear All Notifications");
    remove("first.py");
    bringBack();
  },

  "an untrusted workspace has findings and prompts, but starts nothing": async (editor) => {
    write(".kelpie/rules/todo.yml", `{id: todo, severity: error, files: ["*.txt"], run: '${script}'}`);
    write("notes.txt", "TODO\n");
    await editor.open("orders.py");
    await editor.shows("lightbulb", "kelpie: 1");
    await editor.goTo(7, 26);
    await editor.act("Fix no-print with an agent");
    const choices = editor.page.locator(".quick-input-list");
    await choices.getByText("Copy it to the clipboard").waitFor();
    assert.equal(await choices.getByText("in a terminal").count(), 0);
    await editor.pick("Copy it to the clipboard");
    await editor.toast("the prompt is on the clipboard");
    write(inHome("prompt.txt"), await editor.clipboard());

    await editor.open("notes.txt");
    await editor.shows("shield", "kelpie: awaits trust");
    await editor.status.click();
    await editor.page.getByRole("button", { name: /^Trust\b/ }).first().click();
    await editor.page.locator(".statusbar-item", { hasText: "Restricted Mode" }).waitFor({ state: "detached" });
    await editor.page.locator(".monaco-modal-editor-block .codicon-close:visible").first().click();
  },

  "a script awaits trust, and runs as soon as it has it": async (editor) => {
    await editor.open("notes.txt");
    await editor.page.locator('[id="kelpie.kelpie.kelpie"][aria-label*="Review and trust"]').waitFor();
    await editor.shows("shield", "kelpie: awaits trust");
    await editor.status.click();
    await editor.dialog.getByText(script).waitFor();
    await editor.screenshot("consent");
    assert(!existsSync(inHome(".local/state/kelpie/trust")));
    await editor.answer("Trust and Run");
    await editor.shows("loading", "kelpie: running");
    write(inHome("go"), "");
    await editor.shows("lightbulb", "kelpie: 1");
    write("notes.txt", "TODO\nTODO, says an agent\n");
    await editor.shows("lightbulb", "kelpie: 2");
  },

  "the hover adds to the diagnostic, and a fix is applied": async (editor) => {
    await editor.command("View: Focus Problems");
    await editor.lists("notes.txt", "orders.py", "refunds.py");
    await editor.command("Notifications: Clear All Notifications");
    await editor.open("orders.py");
    const hover = await editor.hover(7, 26, "Open the rule");
    assert.equal(hover.match(/Log instead of printing/g)?.length, 1);
    assert.match(hover, /refers:.builtins\.print/);
    await editor.goTo(7, 26);
    await editor.act("Fix no-print: replace");
    await editor.shows("check", "kelpie");
    await editor.press("Control+s");
    await until(() => read("orders.py").includes("log.info("), true);
    remove("refunds.py");
  },
};
