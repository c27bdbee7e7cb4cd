import { isRecord } from "@saddlery/contracts";
import type { Catalog } from "@saddlery/skills-core";
import { createSkillSession, type SkillPolicy, type SkillSession } from "@saddlery/skills-session";
import type { Policy } from "@saddlery/tool-registry";
import type { Settings } from "@saddlery/workspace";
import { skillsProfileOf } from "../loading/own-profiles.js";
import type { Host, HostOptions } from "../types.js";

const MAX_KEPT_POLICIES = 64;

export const skillToolName = (options: HostOptions, settings: Settings): string =>
  options.skillOptions?.toolName ?? skillsProfileOf(options, settings)?.toolName ?? "skill";

/**
 * Returns a getter for the policy that applies to a session's skills. The getter returns the same object until the
 * host's rules change, so the session knows when to check its skills again. `denied` holds a role's deny rules, of
 * which only those with a pattern in parentheses are used.
 */
function skillPolicy(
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

/** Caches a policy's decision for each skill name. Use it only if the policy's answers depend on its rules alone. */
function rememberingNames(policy: Policy, toolName: string): SkillPolicy {
  const decisions = new Map<string, ReturnType<SkillPolicy["check"]>>();
  return {
    check(tool, input) {
      if (tool !== toolName || !isRecord(input) || typeof input.name !== "string")
        return policy.check(tool, input);
      const decision = decisions.get(input.name) ?? policy.check(tool, input);
      decisions.set(input.name, decision);
      return decision;
    },
  };
}

/**
 * Returns a factory that provides `skillPolicy` to each session of a host. Sessions with the same rules share cached
 * decisions, so that opening a session does not check every skill again.
 */
export function sharedSkillPolicies(
  host: Host,
  options: HostOptions,
): (denied: readonly string[]) => () => SkillPolicy | undefined {
  const kept = new Map<string, () => SkillPolicy | undefined>();

  function create(denied: readonly string[]): () => SkillPolicy | undefined {
    const current = skillPolicy(host, options, denied);
    // Do not cache a policy that the caller supplied: its answers may change at any time.
    if (options.policy) return current;
    let memo: { policy: Policy; remembering: SkillPolicy } | undefined;
    return () => {
      const policy = current();
      if (!policy) return undefined;
      if (memo?.policy !== policy) {
        const toolName = skillToolName(options, host.settings());
        memo = { policy, remembering: rememberingNames(policy, toolName) };
      }
      return memo.remembering;
    };
  }

  return (denied) => {
    const key = JSON.stringify(denied);
    const policy = kept.get(key) ?? create(denied);
    if (!kept.has(key) && kept.size >= MAX_KEPT_POLICIES) kept.clear();
    kept.set(key, policy);
    return policy;
  };
}

/** Returns a stateless skill session, for loading a catalog's skills under the host's rules outside a conversation. */
export function guardedSkills(
  host: Host,
  options: HostOptions,
  catalog: Catalog = host.catalog,
): SkillSession {
  const toolName = skillToolName(options, host.settings());
  return createSkillSession({ catalog, toolName, policy: skillPolicy(host, options), stateless: true });
}

/** A catalog with only the skills that define a role and that no rule denies. */
export async function roleSkills(host: Host, options: HostOptions, catalog: Catalog): Promise<Catalog> {
  const defining = catalog.list().filter(({ agent }) => agent);
  const toolName = skillToolName(options, host.settings());
  const policy = skillPolicy(host, options)();
  const decisions = await Promise.all(defining.map(({ name }) => policy?.check(toolName, { name })));
  const isDenied = (index: number): boolean =>
    decisions[index]?.decision === "deny" && decisions[index].rule?.includes("(") !== false;
  return catalog.view({
    allow: defining.filter((_, index) => !isDenied(index)).map(({ name }) => name),
  });
}
