// Builds the server's `instructions`. Clients that defer tools show the model nothing else at first.
import { KEPT_UP_FRONT } from "./options.js";
import { INSTRUCTIONS_TOOL, quote } from "./server-instructions.js";
import { SEARCH_SKILLS, skillsForModel, skillToolName } from "./skills/skill-tools.js";
import type { ServedSession, ServeOptions } from "./types.js";

const MORE_SERVERS = `Call ${INSTRUCTIONS_TOOL} before you use the tools of a server that is not quoted here.`;
const SEPARATOR = "\n\n";

/** As many of the names as fit, and then how many there are besides. */
function namesWithin(names: string[], maxLength: number): string {
  const all = names.join(", ");
  if (all.length <= maxLength) return all;
  let room = maxLength - `and ${names.length} more`.length;
  const kept: string[] = [];
  for (const name of names) {
    room -= name.length + ", ".length;
    if (room < 0) break;
    kept.push(name);
  }
  return [...kept, `and ${names.length - kept.length} more`].join(", ");
}

/** One line that starts with how to find a skill, since a client may show only its first 250 characters. */
async function skillsLine({ skills, registry }: ServedSession, maxLength: number): Promise<string> {
  const loader = skills && (await skillToolName(skills));
  if (!skills || !loader) return "";
  // Ignore a failure to list, so that the handshake succeeds. The client gets it when it asks for the tools.
  const listed = (await registry.list().catch(() => skills.tools())).map(({ name }) => name);
  if (!listed.includes(loader)) return "";
  const names = (await skillsForModel(skills)).map(({ name }) => name);
  const active = skills.active().map(({ name }) => name);
  const mandatory = active.filter((name) => names.includes(name));
  const head = [
    `Before a task, load any skill that fits it with this server's ${loader} tool.`,
    ...(listed.includes(SEARCH_SKILLS) ? [`Find one with ${SEARCH_SKILLS}.`] : []),
    ...(mandatory.length > 0 ? [`Always load: ${namesWithin(mandatory, maxLength / 4)}.`] : []),
    `Skills (${names.length}): `,
  ].join(" ");
  return `${head}${namesWithin(names, maxLength - head.length - 1)}.`;
}

/**
 * Builds the `instructions` text, starting with the skills' names. Each pooled server's instructions are quoted whole
 * or omitted, and `announced` lists the quoted ones.
 */
export async function instructionsOf(
  session: ServedSession,
  { maxInstructionsLength = KEPT_UP_FRONT }: ServeOptions,
): Promise<{ text: string; announced: Map<string, string> }> {
  const maxLength = maxInstructionsLength - MORE_SERVERS.length - SEPARATOR.length;
  const line = await skillsLine(session, maxLength);
  // Asking for the tools starts the servers, whose instructions are not known before.
  if (line === "") await session.registry.list().catch(() => {});
  const servers = session.serverInstructions?.() ?? [];
  const parts = line === "" ? [] : [line];
  const announced = new Map<string, string>();
  let room = maxLength - line.length;
  for (const instructions of servers) {
    const quoted = quote(instructions);
    if (quoted.length + SEPARATOR.length > room) continue;
    room -= quoted.length + SEPARATOR.length;
    parts.push(quoted);
    announced.set(instructions.server, instructions.text);
  }
  if (announced.size < servers.length) parts.push(MORE_SERVERS);
  return { text: parts.join(SEPARATOR), announced };
}
