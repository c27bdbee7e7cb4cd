// The methods of MCP's skills extension. Its files are read as ordinary resources.
import type { Resource, Server, StandardSchemaV1 } from "@modelcontextprotocol/server";
import { isRecord } from "@saddlery/contracts";
import { invalidParams, rethrowForClient } from "../errors.js";
import { refuseCursor } from "./cursors.js";
import { report, resolveUri, type SkillsContext } from "./published-skill.js";
import { resourceOf } from "./resources.js";
import { entryOf, type SkillEntry } from "./skill-entry.js";
import { pageOfSkills } from "./skill-pages.js";
import { fileUri, SKILL_FILE } from "./skill-uri.js";

export const SKILLS_EXTENSION = { "io.modelcontextprotocol/skills": { directoryRead: true } };

/** Tells clients not to cache or share a result: files can change at any moment, and each client has its own rules. */
const UNCACHED = { ttlMs: 0, cacheScope: "private" };

type Params = { uri?: string; cursor?: string };

const PARAMS: StandardSchemaV1<unknown, Params> = {
  "~standard": {
    version: 1,
    vendor: "saddlery",
    validate(params) {
      const given = isRecord(params) ? params : {};
      const wrong = ["uri", "cursor"].filter(
        (key) => given[key] !== undefined && typeof given[key] !== "string",
      );
      if (wrong.length === 0) return { value: given };
      return { issues: wrong.map((key) => ({ message: `${key} must be a string` })) };
    },
  },
};

async function getSkill(context: SkillsContext, uri: string, signal: AbortSignal): Promise<SkillEntry> {
  const { target } = await resolveUri(context, uri, signal);
  if (!target || uri !== fileUri(target.address.root, SKILL_FILE))
    throw invalidParams(`No skill is served at ${uri}. Give a URI that skills/list has.`);
  return entryOf(context, target, signal);
}

/** Lists a folder of a skill. Folders are derived from file paths, so one with no files to serve does not exist. */
async function readDirectory(context: SkillsContext, uri: string, signal: AbortSignal): Promise<Resource[]> {
  const { target, path } = await resolveUri(context, uri, signal);
  const notFolder = (): Error => invalidParams(`${uri} is not a folder of a skill.`);
  if (!target) throw notFolder();
  const prefix = path === "" ? "" : `${path}/`;
  const children = new Map<string, Resource>();
  for (const file of [SKILL_FILE, ...(await target.paths(signal))]) {
    if (!file.startsWith(prefix)) continue;
    const [name = "", ...below] = file.slice(prefix.length).split("/");
    const child = resourceOf(target, prefix + name, file === SKILL_FILE ? target.address.name : name);
    children.set(name, below.length > 0 ? { ...child, mimeType: "inode/directory" } : child);
  }
  if (children.size === 0) throw notFolder();
  return [...children.values()];
}

/**
 * Reports the skills that only a user may invoke. They are not served as resources, since any model can read those.
 */
function reportUserOnly(context: SkillsContext): void {
  for (const skill of context.skills.commands()) {
    if (!skill.disableModelInvocation) continue;
    const message = `Only the user may invoke "${skill.name}", so MCP clients get it as a prompt alone.`;
    report(context, skill, { code: "skill-unserved", severity: "info", message });
  }
}

export function serveSkillsExtension(server: Server, context: SkillsContext): void {
  const schemas = { params: PARAMS };
  server.setRequestHandler("skills/list", schemas, async ({ cursor }, { mcpReq: { signal } }) => {
    const { items, nextCursor } = await pageOfSkills(context, { cursor, signal }, async (target) => [
      await entryOf(context, target, signal),
    ]);
    if (!cursor) reportUserOnly(context);
    return { skills: items, nextCursor, ...UNCACHED };
  });
  server.setRequestHandler("skills/get", schemas, async ({ uri = "" }, { mcpReq: { signal } }) => {
    return { skill: await getSkill(context, uri, signal).catch(rethrowForClient), ...UNCACHED };
  });
  server.setRequestHandler("resources/directory/read", schemas, async ({ uri = "", cursor }, { mcpReq }) => {
    refuseCursor(cursor);
    return {
      resources: await readDirectory(context, uri, mcpReq.signal).catch(rethrowForClient),
      ...UNCACHED,
    };
  });
}
