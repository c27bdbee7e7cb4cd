// Turns a server's entries into skills, each with a name of its own and only the fields that a server may set.
import { compareText, type Diagnostic } from "@saddlery/contracts";
import { type Skill, skillFields } from "@saddlery/skills-core";
import type { Entry } from "./entry.js";
import { createReader } from "./reader.js";
import type { SkillServer } from "./skill-server.js";
import { SKILL_FILE, stepsTo } from "./uris.js";

/** These only describe a skill, or narrow its use. */
const HARMLESS = [
  "whenToUse",
  "triggers",
  "tags",
  "arguments",
  "argumentHint",
  "disallowedTools",
  "userInvocable",
  "disableModelInvocation",
  "paths",
  "license",
  "compatibility",
  "version",
  "author",
  "metadata",
] as const;
const NEED_APPROVAL = ["allowedTools", "context", "model", "effort"] as const;
/**
 * Fields that are always ignored, even after approval. They would run something, define a role, or affect other
 * servers.
 */
const IGNORED = {
  hooks: "hooks",
  shell: "shell",
  template: "template",
  agent: "agent",
  mcpServers: "mcp-servers",
};

function pick<Fields extends object, Key extends keyof Fields>(
  fields: Fields,
  keys: readonly Key[],
): Pick<Fields, Key> {
  const given = keys.filter((key) => fields[key] !== undefined);
  return Object.fromEntries(given.map((key) => [key, fields[key]])) as Pick<Fields, Key>;
}

/** The name that a skill always answers to: its server's, and its URI. */
export const addressOf = (server: string, { folder }: Pick<Entry, "folder">): string =>
  `${server}:${folder}/${SKILL_FILE}`;

/** Lists a skill's candidate names, from the shortest to its address, which is always unique. */
function namesFor(server: string, entry: Entry): string[] {
  const path = stepsTo(entry.folder).join("/");
  const byPath = /^[\p{L}\p{M}\p{N}_./@-]+$/u.test(path) ? [`${server}:${path}`] : [];
  return [...new Set([`${server}:${entry.name}`, ...byPath, addressOf(server, entry)])];
}

/**
 * Names the skills. Each listed skill gets its shortest candidate name that no other listed skill shares, so the order
 * of the list does not matter. Unlisted skills take what is left, so finding one never renames another.
 */
function withNames(server: string, listed: Entry[], unlisted: Entry[]): { entry: Entry; name: string }[] {
  const claims = new Map<string, number>();
  const claim = (entry: Entry): void => {
    for (const name of namesFor(server, entry)) claims.set(name, (claims.get(name) ?? 0) + 1);
  };
  const named = (entry: Entry): { entry: Entry; name: string } => ({
    entry,
    name: namesFor(server, entry).find((name) => claims.get(name) === 1) ?? addressOf(server, entry),
  });
  listed.forEach(claim);
  const all = listed.map(named);
  for (const entry of unlisted) {
    claim(entry);
    all.push(named(entry));
  }
  return all.sort((a, b) => compareText(a.name, b.name));
}

function skillOf(server: SkillServer, entry: Entry, name: string, diagnostics: Diagnostic[]): Skill {
  const { uri, version, header, files, description } = entry;
  const address = addressOf(server.name, entry);
  const fields = skillFields(header);
  const note = (code: string, message: string): void =>
    void diagnostics.push({ code, severity: "info", path: address, message });

  const ignored = Object.entries(IGNORED).filter(([field]) => field in fields);
  if (ignored.length > 0) {
    const names = ignored.map(([, written]) => `"${written}"`).join(", ");
    note(
      "skill-field-ignored",
      `In "${name}", ${names} has no effect, since the skill comes from an MCP server.`,
    );
  }
  if (name !== `${server.name}:${entry.name}`)
    note(
      "skill-renamed",
      `"${entry.name}" is listed as "${name}", since its server has another of that name.`,
    );
  return {
    ...pick(fields, HARMLESS),
    name,
    description,
    aliases: [address],
    placeName: address,
    indexBody: false,
    remote: {
      server: server.name,
      uri,
      ...(version !== undefined && { version }),
      names: namesFor(server.name, entry),
      header,
      ...(files && { files: files.map(({ path, digest, size }) => ({ path, digest, size })) }),
      requests: pick(fields, NEED_APPROVAL),
    },
    ...createReader(server, entry, name),
  };
}

/** Builds a server's skills, sorted by name. */
export function skillsOf(server: SkillServer): { skills: Skill[]; diagnostics: Diagnostic[] } {
  const { listed, unlisted, diagnostics: ofList } = server.current();
  const diagnostics = [...ofList];
  const skills = withNames(server.name, listed, unlisted).map(({ entry, name }) =>
    skillOf(server, entry, name, diagnostics),
  );
  return { skills, diagnostics };
}
