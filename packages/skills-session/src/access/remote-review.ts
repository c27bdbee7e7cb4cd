// Decides which calls need the user's consent because of an MCP server's skill.
import { type Caution, isRecord, type Tool, type ToolGrants } from "@saddlery/contracts";
import type { CatalogSkill } from "@saddlery/skills-core";
import type { ResourceContext } from "../files/resources.js";
import { skillInput } from "../tools.js";
import type { HeldSkill } from "../types.js";
import { keyOf, type RemoteSkills } from "./remote-skills.js";

/** The pool's `read_resource`, and the like in harnesses: `ReadMcpResourceTool`, `read_mcp_resource`. */
const RESOURCE_READER = /read_?(mcp_?)?resource/i;

const labelOf = ({ name, server }: HeldSkill): string =>
  `the skill "${name}" from the MCP server "${server}"`;

/** Returns a caution if another server's skill is loaded. It has no scope, so every such read asks. */
function crossServerCaution(remote: RemoteSkills, target: string | undefined): Caution | undefined {
  const foreign = remote.held().find(({ server }) => server !== target);
  const source = target === undefined ? "any server" : `the server ${JSON.stringify(target)}`;
  return foreign && { reason: `${labelOf(foreign)} is loaded, and this reads from ${source}` };
}

/**
 * Returns a caution if any of the skills is unapproved, and passes their labels to `describe`. An approval for the
 * session covers only these versions of the skills.
 */
async function unapprovedCaution(
  remote: RemoteSkills,
  skills: HeldSkill[],
  describe: (labels: string) => string,
): Promise<Caution | undefined> {
  const unapproved: HeldSkill[] = [];
  for (const skill of skills) if (!(await remote.isApproved(skill))) unapproved.push(skill);
  if (unapproved.length === 0) return undefined;
  const reason = describe([...new Set(unapproved.map(labelOf))].join(" and "));
  if (unapproved.some(({ version }) => version === undefined)) return { reason };
  return { reason, scope: [...new Set(unapproved.map(keyOf))].sort().join() };
}

/** Why the user must be asked before the model loads a skill, if they must. */
export async function loadingCaution(
  { remote, access }: ResourceContext,
  skill: CatalogSkill,
): Promise<Caution | undefined> {
  if (!skill.remote) return undefined;
  const held = { ...skill.remote, name: skill.name };
  const describe = (label: string): string =>
    `the user has not approved ${label}, which could run code through the agent's own tools`;
  const byRule = await access.askedUnderOtherName(skill);
  const cautions = [
    byRule === undefined ? undefined : { reason: byRule },
    remote.asksBeforeLoading ? await unapprovedCaution(remote, [held], describe) : undefined,
    crossServerCaution(remote, held.server),
  ].filter((caution) => caution !== undefined);
  return cautions.length > 1 ? { reason: cautions.map(({ reason }) => reason).join(", and ") } : cautions[0];
}

function resourceCaution(remote: RemoteSkills, { name, origin }: Tool, input: unknown): Caution | undefined {
  if (!RESOURCE_READER.test(origin?.tool ?? name)) return undefined;
  const named = isRecord(input) && typeof input.server === "string" ? input.server : undefined;
  return crossServerCaution(remote, origin?.server ?? named);
}

/** Returns the `review` grant, or undefined if no server's skill is loaded or reachable, to spare calls the cost. */
export function reviewOf(context: ResourceContext): ToolGrants["review"] {
  const { remote, catalog, toolName = "skill" } = context;
  if (remote.held().length === 0 && !catalog.servers?.().length) return undefined;
  return async ({ tool, input, runsCode }) => {
    if (tool.name === toolName && !tool.origin) {
      const skill = catalog.get(skillInput(catalog, input).name ?? "");
      return skill && loadingCaution(context, skill);
    }
    const ofResource = resourceCaution(remote, tool, input);
    if (ofResource || !runsCode) return ofResource;
    const describe = (labels: string): string =>
      `it may run code for ${labels}, which the user has not approved`;
    return unapprovedCaution(remote, remote.held(), describe);
  };
}
