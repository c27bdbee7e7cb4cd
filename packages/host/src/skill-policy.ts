import type { Catalog } from "@saddlery/skills-core";
import { createSkillSession, type SkillSession } from "@saddlery/skills-session";
import type { Policy } from "@saddlery/tool-registry";
import type { Host, HostOptions } from "./types.js";

export const skillToolName = (options: HostOptions, convention: string | undefined): string =>
  options.skillOptions?.toolName ?? (convention === "a3s" ? "Skill" : "skill");

/**
 * The policy that a session's skills are held to. It is the same object until the host's rules change, so
 * that the session knows when to look at its skills again. Of `denied`, a role's rules, those with a pattern count.
 */
export function skillPolicy(
  host: Host,
  options: HostOptions,
  denied: readonly string[] = [],
): () => Policy | undefined {
  const patterns = denied.filter((rule) => rule.includes("("));
  let memo: { settings: object; policy: Policy | undefined } | undefined;
  return () => {
    const settings = host.settings();
    if (memo?.settings === settings) return memo.policy;
    const { ask = [], deny = [] } = settings.permissions ?? {};
    const restrictsNothing = !options.policy && ask.length + deny.length + patterns.length === 0;
    const narrowed = (): Policy =>
      host.policy.derive((rules) => ({ ...rules, deny: [...rules.deny, ...patterns] }));
    const own = patterns.length === 0 ? options.policy : undefined;
    memo = { settings, policy: restrictsNothing ? undefined : (own ?? narrowed()) };
    return memo.policy;
  };
}

/** A catalog's skills under the host's rules, outside any conversation. */
export function guardedSkills(
  host: Host,
  options: HostOptions,
  catalog: Catalog = host.catalog,
): SkillSession {
  const toolName = skillToolName(options, host.settings().convention);
  return createSkillSession({ catalog, toolName, policy: skillPolicy(host, options), stateless: true });
}

/** The host's catalog with only the skills that define a role and that no rule denies. */
export async function roleSkills(host: Host, options: HostOptions): Promise<Catalog> {
  const defining = host.catalog.list().filter(({ agent }) => agent);
  const toolName = skillToolName(options, host.settings().convention);
  const policy = skillPolicy(host, options)();
  const decisions = await Promise.all(defining.map(({ name }) => policy?.check(toolName, { name })));
  const isDenied = (index: number): boolean =>
    decisions[index]?.decision === "deny" && decisions[index].rule?.includes("(") !== false;
  return host.catalog.view({
    allow: defining.filter((_, index) => !isDenied(index)).map(({ name }) => name),
  });
}
