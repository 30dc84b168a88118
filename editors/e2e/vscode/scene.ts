// What the scenes share.
import { readFileSync, renameSync, rmSync } from "node:fs";

import { inHome, type Workbench } from "./workbench.ts";

export type Scenes = Record<string, (editor: Workbench) => Promise<void>>;

export const read = (file: string) => readFileSync(file, "utf8");

export function remove(...files: string[]): void {
  for (const file of files) {
    rmSync(file, { recursive: true });
  }
}

/** Takes the project's rules away, for a newcomer to start from nothing. */
export function putAway(): void {
  renameSync(".kelpie", inHome("rules"));
}

export function bringBack(): void {
  remove(".kelpie");
  renameSync(inHome("rules"), ".kelpie");
}
