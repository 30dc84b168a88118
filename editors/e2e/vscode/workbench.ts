// Drives code-server through Chromium, as a person would. Every wait is for something that shows.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import * as path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { chromium, errors, type Locator, type Page } from "playwright-core";

const address = "127.0.0.1:8080"; // the test's network holds nothing else
const timeout = 120_000;
/** How long one try at a menu may take. */
const briefly = { timeout: 5000 };

export const inHome = (...names: string[]) => path.join(homedir(), ...names);

export function write(file: string, text: string): void {
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, text);
}

/** Waits until `look` gives `want`. */
export async function until<T>(look: () => T | Promise<T>, want: T): Promise<void> {
  const deadline = Date.now() + timeout;
  let seen = await look();
  while (!isDeepStrictEqual(seen, want) && Date.now() < deadline) {
    await sleep(100);
    seen = await look();
  }
  assert.deepEqual(seen, want);
}

const settings = {
  "workbench.startupEditor": "none",
  "workbench.colorTheme": "Default Light Modern",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.reduceMotion": "on",
  "workbench.editor.enablePreview": false,
  "editor.minimap.enabled": false,
  "editor.quickSuggestions": { other: "off", comments: "off", strings: "off" },
  "editor.codeActionsOnSave": { "source.fixAll.kelpie": "explicit" },
  "files.autoSave": "off",
  "git.enabled": false,
  "php.validate.enable": false, // it raises a toast where there is no PHP
  "security.workspace.trust.startupPrompt": "never",
  "terminal.integrated.gpuAcceleration": "off",
  "kelpie.agent.command": ["sh", inHome("agent.sh"), "{prompt}"],
};

export class Workbench {
  readonly page: Page;
  readonly status: Locator;
  readonly dialog: Locator;
  readonly toasts: Locator;

  private constructor(page: Page) {
    this.page = page;
    this.status = page.locator('.statusbar-item[id="kelpie.kelpie.kelpie"]');
    this.dialog = page.locator(".monaco-dialog-box");
    this.toasts = page.locator(".notification-toast");
  }

  /** Installs the extension, and opens the current folder. */
  static async start(vsix: string): Promise<Workbench> {
    const folders = ["--user-data-dir", inHome("data"), "--extensions-dir", inHome("extensions")];
    for (const scope of ["User", "Machine"]) {
      write(inHome("data", scope, "settings.json"), JSON.stringify(settings));
    }
    execFileSync("code-server", [...folders, "--install-extension", vsix]);
    const options = ["--auth", "none", "--bind-addr", address, "--disable-telemetry", "--disable-update-check"];
    spawn("code-server", [...folders, ...options], { stdio: "ignore" }).unref();
    const browser = await chromium.launch({ executablePath: process.env.KELPIE_CHROMIUM });
    const page = await browser.newPage({ viewport: { width: 1100, height: 700 }, permissions: ["clipboard-read", "clipboard-write"] });
    page.setDefaultTimeout(timeout);
    await until(async () => (await fetch(`http://${address}/healthz`).catch(() => undefined))?.ok, true);
    await page.goto(`http://${address}/?folder=${encodeURIComponent(process.cwd())}`);
    return new Workbench(page);
  }

  async screenshot(name: string): Promise<void> {
    if (process.env.KELPIE_SCREENSHOTS) {
      await this.page.screenshot({ path: path.join(process.env.KELPIE_SCREENSHOTS, `${name.replaceAll(/\W+/g, "-")}.png`) });
    }
  }

  /** Tries a menu again, as a person would: it closes when an editor that is still opening takes the focus. */
  async persist(steps: () => Promise<void>): Promise<void> {
    for (let tries = 1; ; tries++) {
      try {
        await steps();
        return;
      } catch (error) {
        if (tries === timeout / briefly.timeout || !(error instanceof errors.TimeoutError)) {
          throw error;
        }
        await this.page.keyboard.press("Escape");
      }
    }
  }

  private async quickOpen(text: string, entry: string | RegExp): Promise<void> {
    await this.persist(async () => {
      await this.page.keyboard.press("F1");
      await this.page.locator(".quick-input-box input").fill(text, briefly);
      await this.pick(entry);
    });
  }

  async pick(entry: string | RegExp): Promise<void> {
    await this.page.locator(".quick-input-list .monaco-list-row", { hasText: entry }).first().click(briefly);
  }

  async command(title: string): Promise<void> {
    await this.quickOpen(`>${title}`, title);
  }

  async open(file: string): Promise<void> {
    await this.quickOpen(path.resolve(file), path.basename(file));
    await this.focuses(path.basename(file));
  }

  /** Waits until keys would go to a file. */
  async focuses(name: string): Promise<void> {
    await this.page.locator(`.editor-instance .monaco-editor.focused[data-uri$="${name}"]`).waitFor();
  }

  async goTo(line: number, column = 1): Promise<void> {
    await this.quickOpen(`:${line}:${column}`, /go to line/i);
  }

  async press(...keys: string[]): Promise<void> {
    for (const key of keys) {
      await this.page.keyboard.press(key);
    }
  }

  /** Replaces the whole text of the editor that has the focus. */
  async retype(text: string): Promise<void> {
    await this.press("Control+a");
    await this.page.keyboard.insertText(text);
  }

  async closeAll(): Promise<void> {
    await this.page.mouse.move(600, 200); // or the status bar's tooltip would cover the next toast
    await this.command("View: Close All Editors");
    const tabs = this.page.locator(".tab");
    await until(async () => (await this.dialog.isVisible()) || (await tabs.count()) === 0, true);
    if (await this.dialog.isVisible()) {
      await this.answer("Don't Save");
    }
    await until(() => tabs.count(), 0);
  }

  async answer(button: string): Promise<void> {
    await this.dialog.getByRole("button", { name: button, exact: true }).click();
  }

  /** Waits for the status bar's icon and words. */
  async shows(icon: string, words: string): Promise<void> {
    const text = new RegExp(`^\\s*${words}\\s*$`);
    await this.status.filter({ has: this.page.locator(`.codicon-${icon}`), hasText: text }).waitFor();
  }

  /** Waits until the hover at a place has some words, and returns all its text. */
  async hover(line: number, column: number, words: string): Promise<string> {
    const hover = this.page.locator(".monaco-hover:visible", { hasText: words });
    await this.persist(async () => {
      await this.goTo(line, column);
      await this.command("Show or Focus Hover");
      await hover.waitFor(briefly);
    });
    await this.screenshot(`hover ${words}`);
    const text = await hover.innerText();
    await this.press("Escape");
    return text;
  }

  async toast(words: string): Promise<Locator> {
    const toast = this.toasts.filter({ hasText: words });
    await toast.waitFor();
    return toast;
  }

  /** Waits until the Problems view names these files, and no others. */
  async lists(...names: string[]): Promise<void> {
    const files = this.page.locator(".markers-panel .monaco-list-row .label-name");
    await until(async () => (await files.allTextContents()).sort(), names.sort());
  }

  /** Takes the code action at the cursor, and then an entry of the menu that it opens. */
  async act(title: string, entry?: string): Promise<void> {
    await this.persist(async () => {
      await this.press("Control+.");
      const row = this.page.locator(".action-widget .monaco-list-row", { hasText: title });
      await row.waitFor(briefly);
      await this.screenshot(`menu ${title}`);
      // The menu ignores the mouse until it has moved.
      await row.hover({ force: true, ...briefly });
      await row.click(briefly);
      if (entry !== undefined) {
        await this.pick(entry);
      }
    });
  }

  /** Takes an agent's action, and returns the prompt that it copies. */
  async promptOf(title: string): Promise<string> {
    await this.page.evaluate("navigator.clipboard.writeText('')");
    await this.act(title, "Copy it to the clipboard");
    await until(async () => (await this.clipboard()) !== "", true);
    return this.clipboard();
  }

  clipboard(): Promise<string> {
    return this.page.evaluate<string>("navigator.clipboard.readText()");
  }
}
