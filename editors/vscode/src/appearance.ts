// What the status bar says for each state, and where a click on it leads.
import * as vscode from "vscode";

export type ServerState = "starting" | "running" | "stopped" | "missing";

/** The parameters of the server's kelpie/status notification. */
export interface Report {
  uri: string;
  folder?: boolean;
  state: "checked" | "running" | "noRules" | "ignored" | "awaitsTrust" | "couldNotCheck";
  detail?: string;
  next?: { title: string; command: string; argument: unknown };
}

export interface Appearance {
  text: string;
  /** The tooltip's, as plain text. */
  lines: string[];
  click: vscode.Command;
  warns: boolean;
}

const showLog = { title: "Show the log", command: "kelpie.showLog" };
const showProblems = { title: "Show the problems", command: "workbench.actions.view.problems" };

export function ofServer(state: Exclude<ServerState, "running">): Appearance {
  switch (state) {
    case "starting":
      return { text: "$(loading~spin) kelpie", lines: ["kelpie is starting."], click: showLog, warns: false };
    case "stopped": {
      const click = { title: "Restart", command: "kelpie.restart" };
      return { text: "$(warning) kelpie: stopped", lines: ["Nothing is being checked."], click, warns: true };
    }
    case "missing": {
      const click = { title: "Choose the program", command: "kelpie.chooseProgram" };
      return { text: "$(warning) kelpie: not found", lines: ["Nothing is being checked."], click, warns: true };
    }
  }
}

const labels: Record<Report["state"], [icon: string, words: string]> = {
  checked: ["check", ""],
  running: ["loading~spin", "running"],
  noRules: ["circle-slash", "no rules"],
  ignored: ["circle-slash", "ignored"],
  awaitsTrust: ["shield", "awaits trust"],
  couldNotCheck: ["warning", "could not check"],
};

const hinders = (report?: Report) => report?.state === "awaitsTrust" || report?.state === "couldNotCheck";

/** Describes the active file or, if there is none or nothing checks it, its folder. `findings` counts those of either. */
export function ofReports(file: Report | undefined, folder: Report | undefined, findings: number): Appearance {
  const idle = file?.state === "noRules" || file?.state === "ignored";
  const report = file === undefined || (idle && hinders(folder)) ? folder : file;
  if (report === undefined) {
    return { text: "$(circle-slash) kelpie", lines: ["Nothing here is checked."], click: showLog, warns: false };
  }
  const [icon, words] = labels[report.state];
  const label = [findings > 0 ? String(findings) : "", words].filter(Boolean).join(", ");
  const counted = report.state === "checked" || findings > 0;
  const lines = [
    counted ? `Findings in ${file ? "this file" : "the workspace"}: ${findings}.` : undefined,
    report.detail,
    hinders(folder) && folder?.detail !== report.detail ? folder?.detail : undefined,
  ];
  return {
    text: `$(${findings > 0 && !words ? "lightbulb" : icon}) kelpie${label && ": "}${label}`,
    lines: lines.filter((line) => line !== undefined),
    click: nextStep(report),
    warns: hinders(report),
  };
}

function nextStep({ state, next }: Report): vscode.Command {
  if (state === "awaitsTrust" && !vscode.workspace.isTrusted) {
    return { title: "Manage the workspace's trust", command: "workbench.trust.manage" };
  }
  if (next) {
    return { title: next.title, command: next.command, arguments: [next.argument] };
  }
  if (state !== "couldNotCheck") {
    return showProblems;
  }
  const configured = vscode.workspace.getConfiguration("kelpie").get("config");
  return configured ? { title: "Open the settings", command: "kelpie.openSettings" } : showLog;
}
