// When `toolSearch` is a mode that keeps the tool list stable, the system prompt keeps the servers and skills that it
// began with. The model learns of later changes through the registry's updates.
import type { Update } from "@saddlery/tool-registry";

/** The parts of a system prompt that can change while a session is open. */
export interface ChangingParts {
  /** Each server's instructions. */
  servers: { server: string; text: string }[];
  /** The list of skills, for an agent that reads their files itself. */
  skills: string;
}

/** What a session remembers of its system prompt. */
export interface FixedPromptState {
  first?: ChangingParts;
  told?: ChangingParts;
  /** The cached rendering of a templated role prompt. Rendering it again could change its date or tools. */
  role?: { written: string; rendered: string };
}

export interface FixedPrompt {
  /** Returns the parts as they were when this method was first called. */
  parts(): ChangingParts;
  /** Renders a role's prompt once, and returns that rendering for as long as the source text `written` is unchanged. */
  role(written: string, render: () => Promise<string>): Promise<string>;
  updates(options: { again: boolean }): Update[];
  saveState(): FixedPromptState;
}

function changes(before: ChangingParts, after: ChangingParts): Update[] {
  const known = new Map(before.servers.map(({ server, text }) => [server, text]));
  const ofServers = after.servers
    .filter(({ server, text }) => known.get(server) !== text)
    .map(({ server, text }) => ({
      message: `The instructions of the MCP server ${JSON.stringify(server)} ${known.has(server) ? "have changed" : "follow"}.`,
      before: known.get(server),
      after: text,
    }));
  if (before.skills === after.skills) return ofServers;
  const message = "The skills that your system prompt lists have changed.";
  return [...ofServers, { message, before: before.skills, after: after.skills }];
}

export function createFixedPrompt(current: () => ChangingParts, saved: FixedPromptState = {}): FixedPrompt {
  let { first, told, role } = saved;
  return {
    parts() {
      first ??= current();
      return first;
    },
    async role(written, render) {
      if (role?.written !== written) role = { written, rendered: await render() };
      return role.rendered;
    },
    updates({ again }) {
      if (!first) return [];
      const before = again ? first : (told ?? first);
      const now = current();
      // A skill's server disappears when the skill ends. Remember it, so that its instructions are not repeated
      // when it returns.
      const absent = before.servers.filter(
        ({ server }) => !now.servers.some((item) => item.server === server),
      );
      const updates = changes(before, now);
      if (updates.length > 0 || again) told = { ...now, servers: [...absent, ...now.servers] };
      return updates;
    },
    saveState: () => ({ first, told, role }),
  };
}
