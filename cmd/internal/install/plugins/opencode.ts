import { type Answer, consult } from "./bridge";

/** What both lines of OpenCode need. A subagent's work counts as its parent's. */
class Conversations {
  mcpServers: string[] = [];
  private readonly parents = new Map<string, Promise<string | undefined>>();
  private readonly cards = new Map<string, Promise<Answer>>();
  private readonly held = new Set<string>();

  constructor(
    private readonly cwd: string,
    private readonly parentOf: (session: string) => Promise<string | undefined>,
    private readonly notify: (notice: string, session: string) => unknown,
  ) {}

  private async root(session: string): Promise<string> {
    if (!this.parents.has(session)) this.parents.set(session, this.parentOf(session).catch(() => undefined));
    const parent = await this.parents.get(session);
    return parent ? this.root(parent) : session;
  }

  async tell(session: string, event: object): Promise<Answer> {
    const sessionID = await this.root(session);
    const subagent = session === sessionID ? undefined : session;
    const payload = { cwd: this.cwd, sessionID, subagent, mcp_servers: this.mcpServers, ...event };
    return consult(payload, (notice) => this.notify(notice, sessionID));
  }

  /** Throws the correction if the tool must not run. */
  async gate(session: string, event: object): Promise<void> {
    const { decision, feedback } = await this.tell(session, event);
    if (decision) throw new Error(feedback);
  }

  /** What the model is told up front. It stays the same until the next compaction. */
  async card(session: string): Promise<string | undefined> {
    const root = await this.root(session);
    if (!this.cards.has(root)) this.cards.set(root, this.tell(root, { type: "session.start" }));
    return (await this.cards.get(root))?.feedback;
  }

  compacted(session: string): void {
    this.cards.delete(session);
  }

  /** The message that holds the turn open, if any. */
  async stop(session: string): Promise<string | undefined> {
    if ((await this.root(session)) !== session) return undefined;
    const again = this.held.delete(session);
    const { decision, feedback } = await this.tell(session, { type: "session.idle", stop_hook_active: again });
    if (decision) this.held.add(session);
    return feedback;
  }
}

// The parts of version 1's plug-in API that are used here.
interface Server {
  directory: string;
  client: {
    session: {
      get(request: { path: { id: string } }): Promise<{ data?: { parentID?: string } }>;
      promptAsync(request: { path: { id: string }; body: Speaker & { parts: TextPart[] } }): Promise<unknown>;
    };
    tui: { showToast(request: { body: { message: string; variant: "warning" } }): Promise<unknown> };
  };
}

interface Speaker {
  agent?: string;
  model?: unknown;
}

interface TextPart {
  type: "text";
  text: string;
}

function server({ directory, client }: Server): object {
  const conversations = new Conversations(
    directory,
    async (id) => (await client.session.get({ path: { id } })).data?.parentID,
    (message) => client.tui.showToast({ body: { message, variant: "warning" } }),
  );
  // Who answers in each session whose turn is running. An aborted or failed turn has no stop.
  const turns = new Map<string, Speaker>();
  return {
    config: ({ mcp = {} }: { mcp?: object }) => {
      conversations.mcpServers = Object.keys(mcp);
    },
    "chat.message": ({ sessionID }: { sessionID: string }, { message: { agent, model } }: { message: Speaker }) => {
      turns.set(sessionID, { agent, model });
    },
    "experimental.chat.system.transform": async ({ sessionID }: { sessionID?: string }, { system }: { system: string[] }) => {
      const card = sessionID && (await conversations.card(sessionID));
      if (card) system.push(card);
    },
    "tool.execute.before": (input: { sessionID: string }, output: object) =>
      conversations.gate(input.sessionID, { type: "tool.execute.before", input, output }),
    // An MCP tool's result has content where the others have output.
    "tool.execute.after": async (input: { sessionID: string }, result: { output?: string; content?: TextPart[] }) => {
      const { feedback } = await conversations.tell(input.sessionID, { type: "tool.execute.after", input });
      if (!feedback) return;
      if (result.content) result.content.push({ type: "text", text: feedback });
      else result.output = `${result.output ?? ""}\n\n${feedback}`;
    },
    event: async ({ event }: { event: { type: string; properties?: { sessionID?: string } } }) => {
      const id = event.properties?.sessionID ?? "";
      const speaker = turns.get(id);
      if (event.type === "session.compacted") conversations.compacted(id);
      if (event.type === "session.error") turns.delete(id);
      if (event.type !== "session.idle" || !turns.delete(id)) return;
      const text = await conversations.stop(id);
      if (text) await client.session.promptAsync({ path: { id }, body: { ...speaker, parts: [{ type: "text", text }] } });
    },
  };
}

// The parts of version 2's. Version 1 calls setup too, without tool.
interface ToolEvent {
  tool: string;
  sessionID: string;
  id: string;
  input: unknown;
  status?: string;
  result?: { content?: string | TextPart[] };
  error?: { message: string };
}

interface Setup {
  location: { directory: string };
  mcp: { list(): Promise<{ data: { name: string }[] }> };
  tool?: { hook(name: string, handler: (event: ToolEvent) => Promise<void>): Promise<unknown> };
  session: {
    hook(name: string, handler: (event: { sessionID: string; system: TextPart[] }) => unknown): Promise<unknown>;
    get(request: { sessionID: string }): Promise<{ parentID?: string }>;
    wait(request: { sessionID: string }): Promise<unknown>;
    synthetic(request: { sessionID: string; text: string; description?: string; resume?: boolean }): Promise<unknown>;
  };
}

async function setup({ location, mcp, tool: tools, session }: Setup): Promise<void> {
  if (!tools) return;
  // The person sees a synthetic message's description. Sent to a session that is
  // not yet idle, the message would hold the turn open.
  const pending = new Set<string>();
  const notify = (description: string, sessionID: string): void => {
    if (pending.has(description)) return;
    pending.add(description);
    session
      .wait({ sessionID })
      .then(() => session.synthetic({ sessionID, description, text: "kelpie showed the user a notice.", resume: false }))
      .catch(() => {
        console.error(description);
      })
      .finally(() => pending.delete(description));
  };
  const conversations = new Conversations(
    location.directory,
    async (sessionID) => (await session.get({ sessionID })).parentID,
    notify,
  );
  await tools.hook("execute.before", ({ sessionID, tool, id, input }) =>
    conversations.gate(sessionID, { type: "execute.before", tool, id, input }),
  );
  await tools.hook("execute.after", async (event) => {
    const { sessionID, tool, id, input, status, result, error } = event;
    const { feedback: text } = await conversations.tell(sessionID, { type: "execute.after", tool, id, input, status });
    if (!text) return;
    if (error) error.message += `\n\n${text}`;
    if (!result) return;
    const { content = [] } = result;
    const parts: TextPart[] = typeof content === "string" ? [{ type: "text", text: content }] : content;
    event.result = { ...result, content: [...parts, { type: "text", text }] };
  });
  await session.hook("context", async ({ sessionID, system }) => {
    conversations.mcpServers = await mcp.list().then(({ data }) => data.map(({ name }) => name)).catch(() => []);
    const text = await conversations.card(sessionID);
    if (text) system.push({ type: "text", text });
  });
  await session.hook("compaction", ({ sessionID }) => {
    conversations.compacted(sessionID);
  });
  await session.hook("experimental.idle", async ({ sessionID }) => {
    const text = await conversations.stop(sessionID);
    if (text) await session.synthetic({ sessionID, text });
  });
}

// Version 1 calls server, and version 2 setup.
export default { id: "kelpie", server, setup };
