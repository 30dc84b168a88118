// Settings that are wrong say so, and lead to their place.
import { chmodSync, existsSync } from "node:fs";

import { remove, type Scenes } from "./scene.ts";
import { until, write, type Workbench } from "./workbench.ts";

function set(values: object): void {
  write(".vscode/settings.json", JSON.stringify(values));
}

async function showsSetting(editor: Workbench, key: string): Promise<void> {
  await editor.page.locator(`.settings-editor [data-key="${key}"]`).first().waitFor();
  await editor.screenshot(`settings ${key}`);
  await editor.page.locator(".monaco-modal-editor-block .codicon-close:visible").first().click();
}

export const settings: Scenes = {
  "a wrong kelpie.config gets no tick": async (editor) => {
    set({ "kelpie.config": "nowhere" });
    await editor.open("orders.py");
    await editor.shows("warning", "kelpie: could not check");
    await editor.status.click();
    await showsSetting(editor, "kelpie.config");
  },

  "a missing program leads to its setting, which expands the workspace's folder": async (editor) => {
    set({ "kelpie.path": "${workspaceFolder}/tools/kelpie" });
    await editor.shows("warning", "kelpie: not found");
    await (await editor.toast("there is no program at")).getByRole("button", { name: "Open Settings" }).click();
    await showsSetting(editor, "kelpie.path");
    write("tools/kelpie", `#!/bin/sh\ntouch "$0.ran"; exec '${process.env.KELPIE ?? ""}' "$@"\n`);
    chmodSync("tools/kelpie", 0o755);
    await editor.command("kelpie: Restart the Server");
    await until(() => existsSync("tools/kelpie.ran"), true);
    await editor.shows("check", "kelpie");
    remove("tools");
  },
};
