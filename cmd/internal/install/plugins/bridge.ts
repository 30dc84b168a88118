// kelpie's plug-in: it passes the agent's events to `kelpie hook` and carries
// out the answer. It holds no policy, and fails open with a notice, because an
// exception before a tool would block that tool.
import { execFile } from "node:child_process";

const command: readonly [string, ...string[]] = ["kelpie"];

// kelpie gives up by itself before this.
const timeout = 10 * 60 * 1000;

export interface Answer {
  /** Before a tool it keeps the tool from running; at a stop, "deny" holds the turn. */
  decision?: "deny" | "ask";
  /** For the model. */
  feedback?: string;
  /** For the person. */
  notice?: string;
}

const [program, ...hookArgs] = command;

function run(args: string[], payload: object): Promise<string> {
  return new Promise((resolve, reject) => {
    const hook = execFile(program, args, { timeout, windowsHide: true }, (error: Error | null, stdout) => {
      if (error) reject(error);
      else resolve(stdout);
    });
    hook.stdin?.on("error", reject).end(JSON.stringify(payload));
  });
}

/** Asks kelpie about an event, and shows the person any notice. Never throws. */
export async function consult(payload: object, notify: (notice: string) => unknown): Promise<Answer> {
  let answer: Answer;
  try {
    answer = JSON.parse((await run(hookArgs, payload)) || "{}") as Answer;
  } catch (error) {
    answer = { notice: `kelpie: this step was not checked: ${String(error)}; run kelpie doctor` };
  }
  try {
    if (answer.notice) await notify(answer.notice);
  } catch {
    console.error(answer.notice);
  }
  return answer;
}

/** The line for a status bar, or nothing. Never throws, since the hooks report a kelpie that does not run. */
export async function statusLine(payload: object): Promise<string | undefined> {
  const agent = hookArgs.slice(1, 3); // --agent NAME
  const line = await run(["task", "status", "--line", ...agent], payload).catch(() => "");
  return line.trim() || undefined;
}
