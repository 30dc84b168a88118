// Finds programs on disk. Only absolute folders are searched, so a workspace
// cannot supply a program by leaving one in the current folder.
import { accessSync, constants, statSync } from "node:fs";
import { homedir } from "node:os";
import * as path from "node:path";

/** A folder of a trusted workspace. */
export interface Base {
  name: string;
  path: string;
}

/**
 * Expands a leading `~`, `${userHome}`, `${workspaceFolder}` and `${workspaceFolder:NAME}`, and resolves a relative
 * path against the first folder. It gives nothing if the setting names a folder that is not among `bases`.
 */
export function expand(setting: string, bases: Base[]): string | undefined {
  const [variable = "", name] = /^\$\{workspace(?:Folder|Root)(?::([^}]*))?\}/.exec(setting) ?? [];
  if (variable) {
    const base = bases.find((folder) => name === undefined || folder.name === name);
    return base && path.join(base.path, setting.slice(variable.length));
  }
  return path.resolve(bases[0]?.path ?? homedir(), setting.replace(/^(~|\$\{userHome\})(?=$|[\\/])/, homedir));
}

/** Returns the absolute path of a program given by name or by path, if it exists. */
export function findProgram(name: string, bases: Base[] = []): string | undefined {
  const candidates = /[\\/]/.test(name) ? [expand(name, bases) ?? []].flat() : folders().map((folder) => path.join(folder, name));
  // Windows runs .cmd and .bat files through a shell, which would read a prompt as commands.
  const suffix = process.platform === "win32" && !/\.exe$/i.test(name) ? ".exe" : "";
  return candidates.map((candidate) => candidate + suffix).find(isProgram);
}

/** An editor started from a desktop often lacks the shell's PATH, so the usual places follow it. */
function folders(): string[] {
  const { PATH = "", GOBIN = "", GOPATH = path.join(homedir(), "go") } = process.env;
  return [
    ...PATH.split(path.delimiter),
    GOBIN,
    ...GOPATH.split(path.delimiter).map((folder) => path.join(folder, "bin")),
    path.join(homedir(), ".local", "bin"),
  ].filter((folder) => path.isAbsolute(folder));
}

function isProgram(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}
