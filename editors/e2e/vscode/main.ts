// One window serves every scene, since starting one takes longer than most of them. Each scene
// goes on from the one before, with no editor open.
import { test } from "node:test";

import { agent } from "./agent.ts";
import { authoring } from "./authoring.ts";
import { newcomer } from "./newcomer.ts";
import { notebooks } from "./notebooks.ts";
import { problems } from "./problems.ts";
import { putAway, type Scenes } from "./scene.ts";
import { settings } from "./settings.ts";
import { Workbench } from "./workbench.ts";

putAway();
const editor = await Workbench.start(process.env.VSIX ?? "");
const scenes: Scenes = { ...newcomer, ...problems, ...notebooks, ...authoring, ...settings, ...agent };
const failures: string[] = [];
for (const [name, scene] of Object.entries(scenes)) {
  await test(name, { skip: failures.length > 0 && "an earlier scene failed" }, async () => {
    try {
      await scene(editor);
      await editor.closeAll();
    } catch (error) {
      failures.push(name);
      await editor.screenshot("failure");
      throw error;
    }
  });
}
await editor.page.context().browser()?.close();
