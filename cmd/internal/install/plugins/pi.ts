import { type Answer, consult, statusLine } from "./bridge";

// The parts of Pi's extension API that are used here. BYZ shares them.
interface Context {
  cwd: string;
  hasUI: boolean;
  sessionManager: { getSessionId(): string };
  ui: {
    notify(message: string, type: "warning"): void;
    setStatus(key: string, text: string | undefined): void;
    confirm(title: string, message: string): Promise<boolean>;
  };
}

interface ToolEvent {
  type: string;
  toolName: string;
  toolCallId: string;
  input: unknown;
}

interface Events {
  session_start: { type: string };
  session_compact: { type: string };
  tool_call: ToolEvent;
  tool_result: ToolEvent & { content: unknown[]; structuredContent?: unknown; isError: boolean };
  agent_end: { type: string; messages: { stopReason?: string }[] };
}

interface Pi {
  on<Name extends keyof Events>(name: Name, handler: (event: Events[Name], context: Context) => Promise<unknown>): void;
  sendMessage(message: { customType: string; content: string; display: boolean }): void;
  sendUserMessage(text: string, options: { deliverAs: "followUp" }): void;
}

async function tell(event: Record<string, unknown>, { cwd, hasUI, sessionManager, ui }: Context): Promise<Answer> {
  const where = { cwd, sessionId: sessionManager.getSessionId() };
  const answer = await consult({ ...where, hasUI, ...event }, (notice) => {
    if (hasUI) ui.notify(notice, "warning");
    else console.error(notice);
  });
  // A call that may run changes nothing until its result.
  if (hasUI && (event.type !== "tool_call" || answer.decision)) ui.setStatus("kelpie", await statusLine(where));
  return answer;
}

export default function kelpie(pi: Pi): void {
  let held = false;

  for (const name of ["session_start", "session_compact"] as const) {
    pi.on(name, async ({ type }, context) => {
      const { feedback } = await tell({ type }, context);
      if (feedback) pi.sendMessage({ customType: "kelpie", content: feedback, display: false });
    });
  }

  pi.on("tool_call", async ({ type, toolName, toolCallId, input }, context) => {
    const { decision, feedback = "" } = await tell({ type, toolName, toolCallId, input }, context);
    if (decision === "deny") return { block: true, reason: feedback };
    if (decision === "ask" && !(await context.ui.confirm(`Let the agent use ${toolName}?`, feedback))) {
      return { block: true, reason: `The user declined.\n\n${feedback}` };
    }
    return undefined;
  });

  pi.on("tool_result", async ({ type, toolName, toolCallId, input, isError, content, structuredContent }, context) => {
    const { feedback } = await tell({ type, toolName, toolCallId, input, isError }, context);
    return feedback ? { content: [...content, { type: "text", text: feedback }], structuredContent } : undefined;
  });

  pi.on("agent_end", async ({ type, messages }, context) => {
    // The event also fires on an abort and before a retry.
    if (messages.at(-1)?.stopReason !== "stop") return;
    const { decision, feedback = "" } = await tell({ type, stop_hook_active: held }, context);
    held = decision === "deny";
    if (held) pi.sendUserMessage(feedback, { deliverAs: "followUp" });
  });
}
