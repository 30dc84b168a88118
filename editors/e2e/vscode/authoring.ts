// Writing rules, and silencing them.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";

import { read, remove, type Scenes } from "./scene.ts";
import { until, write } from "./workbench.ts";

export const authoring: Scenes = {
  "Ban code like this keeps a variable of shell or PHP, takes one statement and drafts no duplicate": async (editor) => {
    write("clean.sh", "rm -rf $HOME\nrm -rf build\n");
    await editor.open("clean.sh");
    await editor.press("Control+a");
    await editor.act("Ban code like this");
    await editor.toast("select one expression or one short statement");
    await editor.goTo(1);
    await editor.press("Shift+End");
    await editor.act("Ban code like this");
    await editor.focuses("no-rm-rf-home.yml");
    await editor.open("clean.sh");
    await editor.shows("lightbulb", "kelpie: 1");
    const rules = readdirSync(".kelpie/rules");
    await editor.act("Ban code like this");
    await editor.toast("no-rm-rf-home already reports this code");
    await editor.focuses("no-rm-rf-home.yml");
    assert.deepEqual(readdirSync(".kelpie/rules"), rules);
    await editor.command("Notifications: Clear All Notifications");
    remove("clean.sh");

    write("page.php", "<?php\nuse_it(\n$_GET['a']\n, $_POST['a']);\n");
    await editor.open("page.php");
    await editor.goTo(3);
    await editor.press("Shift+End");
    await editor.act("Ban code like this");
    await editor.focuses("no-get-a.yml");
    await editor.open("page.php");
    await editor.shows("lightbulb", "kelpie: 1");
    remove("page.php");
  },

  "a test whose rule is gone is a problem": async (editor) => {
    remove(".kelpie/rules/no-rm-rf-home.yml");
    await editor.lists("no-rm-rf-home-test.yml");
    remove(".kelpie/tests/no-rm-rf-home-test.yml");
    await editor.lists();
  },

  "a half-typed rule raises no toast, though it is saved": async (editor) => {
    write(".kelpie/rules/half.yml", "");
    await editor.open(".kelpie/rules/half.yml");
    await editor.retype("{id: half, language: pyth}");
    await editor.press("Control+s");
    await editor.open("orders.py");
    await editor.shows("warning", "kelpie: could not check");
    assert.equal(await editor.toasts.count(), 0);
    await editor.status.click();
    await editor.focuses("half.yml");
    remove(".kelpie/rules/half.yml");
  },

  "Suppress leaves the cursor where the reason goes": async (editor) => {
    await editor.open("own.py");
    await editor.retype("print(1)");
    await editor.shows("lightbulb", "kelpie: 1");
    await editor.act("Suppress no-print here");
    await editor.page.locator(".statusbar-item", { hasText: "Ln 1, Col 29" }).waitFor();
    await editor.page.keyboard.insertText("a demo");
    await editor.press("Control+s");
    await until(() => read("own.py"), "# kelpie-ignore: no-print - a demo\nprint(1)");
  },

  "an instruction is handed to the agent, to be made a rule": async (editor) => {
    write("AGENTS.md", "- Use uv, never pip.\n- Be brief.\n");
    await editor.open("AGENTS.md");
    const prompt = await editor.promptOf("Make this a rule");
    assert.match(prompt, /AGENTS\.md:1.*Use uv, never pip\..*kelpie rule add.*kelpie test/s);
    assert.doesNotMatch(prompt, /Be brief/);
  },
};
