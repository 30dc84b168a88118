// Installs the packaged extension in code-server, and works on the project in
// the current folder through Chromium, as a person would.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import * as path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium, errors, type Page } from "playwright-core";

import { findProgram } from "../vscode/src/program";

const address = "127.0.0.1:8080"; // the test's network holds nothing else
const inHome = (...names: string[]) => path.join(homedir(), ...names);

async function until(what: string, holds: () => boolean | Promise<boolean>): Promise<void> {
  const deadline = Date.now() + 120_000;
  while (!(await holds())) {
    assert(Date.now() < deadline, `never saw ${what}`);
    await sleep(200);
  }
}

async function startEditor(vsix: string): Promise<void> {
  const folders = ["--user-data-dir", inHome("data"), "--extensions-dir", inHome("extensions")];
  const settings = {
    "workbench.startupEditor": "none",
    "workbench.colorTheme": "Default Light Modern",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "editor.minimap.enabled": false,
    "security.workspace.trust.startupPrompt": "never",
    "kelpie.agent.command": ["sh", inHome("agent.sh"), "{prompt}"],
  };
  for (const scope of ["User", "Machine"]) {
    mkdirSync(inHome("data", scope), { recursive: true });
    writeFileSync(inHome("data", scope, "settings.json"), JSON.stringify(settings));
  }
  writeFileSync(inHome("agent.sh"), 'cat "${1#Do what this file asks: }" > ~/terminal.tmp && mv ~/terminal.tmp ~/terminal.txt');
  execFileSync("code-server", [...folders, "--install-extension", vsix]);
  const options = ["--auth", "none", "--bind-addr", address, "--disable-telemetry", "--disable-update-check"];
  spawn("code-server", [...folders, ...options], { stdio: "ignore" }).unref();
  await until("code-server", async () => (await fetch(`http://${address}/healthz`).catch(() => undefined)) !== undefined);
}

async function screenshot(page: Page, name: string): Promise<void> {
  if (process.env.KELPIE_SCREENSHOTS) {
    await sleep(1000); // for animations to end
    await page.screenshot({ path: path.join(process.env.KELPIE_SCREENSHOTS, `${name}.png`) });
  }
}

/** How long one try at a menu may take. */
const briefly = { timeout: 5000 };

/** Tries a menu again, as a person would: it closes when an editor or terminal that is still opening takes the focus. */
async function persist(page: Page, steps: () => Promise<void>): Promise<void> {
  for (let tries = 1; ; tries++) {
    try {
      await steps();
      return;
    } catch (error) {
      if (tries === 12 || !(error instanceof errors.TimeoutError)) {
        throw error;
      }
      await page.keyboard.press("Escape");
    }
  }
}

/** Types into the quick-open box, and takes the entry that shows `entry`. */
async function quickOpen(page: Page, text: string, entry?: string): Promise<void> {
  await persist(page, async () => {
    await page.keyboard.press("F1");
    await page.locator(".quick-input-box input").fill(text, briefly);
    if (entry === undefined) {
      await page.locator(".quick-input-list").getByText("go to line").waitFor(briefly);
      await page.keyboard.press("Enter");
    } else {
      await pick(page, entry);
    }
  });
}

async function pick(page: Page, entry: string): Promise<void> {
  await page.locator(".quick-input-list .monaco-list-row", { hasText: entry }).first().click(briefly);
}

/** Takes the code action at a place in the open file, and then goes on through the menu that it opens. */
async function act(page: Page, place: string, title: string, next?: () => Promise<void>): Promise<void> {
  await persist(page, async () => {
    await quickOpen(page, place);
    await page.keyboard.press("Control+.");
    const row = page.locator(".action-widget .monaco-list-row", { hasText: title });
    await row.waitFor(briefly);
    await screenshot(page, `menu-${title.replaceAll(/\W+/g, "-")}`);
    // The menu ignores the mouse until it has moved.
    await row.hover({ force: true, ...briefly });
    await row.click(briefly);
    await next?.();
  });
}

async function work(page: Page): Promise<void> {
  const status = (text: RegExp) => page.locator(".statusbar-item", { hasText: text }).waitFor();
  await page.goto(`http://${address}/?folder=${encodeURIComponent(process.cwd())}`);
  await page.getByRole("treeitem", { name: "orders.py" }).dblclick();

  // Structural rules work before the workspace is trusted, but no agent starts.
  await status(/kelpie: 1/);
  await status(/Restricted Mode/);
  await page.locator(".squiggly-error").waitFor();
  await act(page, ":7:26", "Fix no-print with an agent", async () => {
    await page.locator(".quick-input-list").getByText("Copy it to the clipboard").waitFor(briefly);
    assert.equal(await page.locator(".quick-input-list").getByText("in a terminal").count(), 0);
    await pick(page, "Copy it to the clipboard");
  });
  await page.locator(".notification-toast", { hasText: "the prompt is on the clipboard" }).waitFor();
  writeFileSync(inHome("prompt.txt"), await page.evaluate<string>("navigator.clipboard.readText()"));

  await quickOpen(page, ">Manage Workspace Trust", "Manage Workspace Trust");
  await page.getByRole("button", { name: /^Trust\b/ }).first().click();
  await page.locator(".statusbar-item", { hasText: "Restricted Mode" }).waitFor({ state: "detached" });
  await page.locator(".monaco-modal-editor-block .codicon-close:visible").first().click();
  await status(/kelpie: 1/);

  // The Problems view has the file that was never opened.
  await quickOpen(page, ">View: Focus Problems", "Focus Problems");
  await page.locator(".markers-panel").getByText("refunds.py").waitFor();
  await quickOpen(page, ">Notifications: Clear All", "Clear All Notifications");
  await persist(page, async () => {
    await quickOpen(page, ":7:26");
    await quickOpen(page, ">Show or Focus Hover", "Show or Focus Hover");
    await page.locator(".monaco-hover").getByText("Open the rule").waitFor(briefly);
  });
  await screenshot(page, "hover");
  await page.keyboard.press("Escape");

  await act(page, ":7:26", "Fix no-print: replace");
  await page.locator(".squiggly-error").waitFor({ state: "detached" });
  await page.keyboard.press("Control+s");
  await until("the saved fix", () => readFileSync("orders.py", "utf8").includes("log.info("));

  await page.getByRole("treeitem", { name: "refunds.py" }).first().dblclick();
  await status(/kelpie: 1/);
  await act(page, ":1:3", "Fix no-print with an agent", () => pick(page, "in a terminal"));
  await until("the agent's argument", () => existsSync(inHome("terminal.txt")));
  assert(!existsSync("ran"), "a shell read the prompt");

  await page.getByRole("treeitem", { name: "refunds.py" }).first().dblclick();
  await act(page, ":1:3", "Fix no-print with an agent", () => pick(page, "in the chat"));
  await page.locator(".interactive-input-part", { hasText: /refunds\.py:1:1/ }).waitFor();
  await screenshot(page, "chat");
}

await startEditor(process.argv[2] ?? "");
const browser = await chromium.launch({
  executablePath: [process.env.KELPIE_CHROMIUM, "chromium"].map((name) => name && findProgram(name)).find(Boolean),
});
const page = await browser.newPage({ viewport: { width: 1100, height: 660 }, permissions: ["clipboard-read", "clipboard-write"] });
page.setDefaultTimeout(120_000);
try {
  await work(page);
} finally {
  await screenshot(page, "last");
  await browser.close();
}
