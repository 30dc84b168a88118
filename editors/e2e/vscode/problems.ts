// The Problems view agrees with kelpie check, whatever becomes of a file.
import assert from "node:assert/strict";

import { read, remove, type Scenes } from "./scene.ts";
import { until, write } from "./workbench.ts";

export const problems: Scenes = {
  "a script's finding and a failing test go when they are mended on disk": async (editor) => {
    write(".kelpie/tests/case.yml", "{id: no-print, valid: [print(1)]}");
    await editor.open(".kelpie/rules/no-print.yml");
    await editor.lists("no-print.yml", "notes.txt");
    await editor.closeAll();
    write(".kelpie/tests/case.yml", "{id: no-print, invalid: [print(1)]}");
    write("notes.txt", "Done.\n");
    await editor.lists();
  },

  "a rule on plain text checks a file that has no grammar": async (editor) => {
    write("NOTES", "");
    await editor.open("NOTES");
    await editor.retype("One add-on");
    await editor.lists("NOTES");
    await editor.press("Control+s");
    await until(() => read("NOTES"), "One plugin");
    await editor.shows("check", "kelpie");
  },

  "what was typed and not saved goes": async (editor) => {
    await editor.open("orders.py");
    await editor.retype("print(1)");
    await editor.open(".kelpie/rules/no-print.yml");
    await editor.retype("rule: 1");
    await editor.lists("no-print.yml", "orders.py");
    await editor.closeAll();
    await editor.lists();
  },

  "a finding follows a rename, and goes with its file": async (editor) => {
    write("old.py", "print(1)\n");
    await editor.open("old.py");
    await editor.lists("old.py");
    await editor.page.locator(".explorer-folders-view").getByRole("treeitem", { name: "old.py" }).click();
    await editor.press("F2");
    await editor.page.locator(".explorer-folders-view input").fill("new.py");
    await editor.press("Enter");
    await editor.lists("new.py");
    remove("new.py");
    await editor.closeAll();
    await editor.lists();
  },

  "fix on save finishes nested fixes, and leaves an ignored file alone": async (editor) => {
    write(".gitignore", ".venv/\n");
    for (const [file, saved] of [
      [".venv/lib.py", "print(print(1))"],
      ["own.py", "log.info(log.info(1))"],
    ] as const) {
      write(file, "");
      await editor.open(file);
      await editor.retype("print(print(1))");
      await (file === "own.py" ? editor.shows("lightbulb", "kelpie: 2") : editor.shows("circle-slash", "kelpie: ignored"));
      await editor.press("Control+s");
      await until(() => read(file) !== "", true);
      assert.equal(read(file), saved);
    }
    await editor.lists();
  },
};
