import assert from "node:assert/strict";

import { remove, type Scenes } from "./scene.ts";
import { write } from "./workbench.ts";

const code = (source: string) => ({ cell_type: "code", source, metadata: {}, outputs: [], execution_count: null });

export const notebooks: Scenes = {
  "a notebook has findings, fixes and prompts in its cells": async (editor) => {
    const cells = [code("total = 0"), code("print(total)")];
    write("sales.ipynb", JSON.stringify({ cells, metadata: { language_info: { name: "python" } }, nbformat: 4, nbformat_minor: 4 }));
    const problem = editor.page.locator(".markers-panel .marker-message-line");
    await problem.getByText("Code cell 2: Log instead of printing.").click();
    const lines = editor.page.locator(".notebookOverlay .view-line");
    await editor.page.locator(".notebookOverlay .squiggly-error").waitFor();
    await problem.getByText("Code cell 2").waitFor({ state: "detached" });
    await editor.shows("lightbulb", "kelpie: 1");

    await lines.filter({ hasText: "=" }).click();
    await editor.retype("print('typed')");
    await editor.shows("lightbulb", "kelpie: 2");
    await editor.act("Suppress no-print here");
    await editor.shows("lightbulb", "kelpie: 1");
    await editor.screenshot("notebook");
    await lines.filter({ hasText: "total" }).click();
    await editor.act("Fix no-print: replace");
    await lines.filter({ hasText: "log.info(total)" }).waitFor();
    await editor.shows("check", "kelpie");

    await editor.retype("exit(total)");
    write(".kelpie/rules/no-exit.yml", "{id: no-exit, language: python, severity: error, rule: {pattern: exit($A)}}");
    await editor.shows("lightbulb", "kelpie: 1");
    assert.match(await editor.promptOf("Fix no-exit with an agent"), /sales\.ipynb \(code cell 2\):1:1/);
    await editor.closeAll();
    remove("sales.ipynb");
    await editor.lists();
  },
};
