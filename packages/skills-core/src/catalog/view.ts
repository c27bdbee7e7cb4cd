import { abortable, callSafely, type Diagnostic, SaddleryError } from "@saddlery/contracts";
import { conventionOrigin } from "../dialect.js";
import { toSkill } from "../inline.js";
import { normalName } from "../name.js";
import type { CatalogSkill, FindOptions } from "../skill.js";
import { withOrigin } from "./load-source.js";
import { byName, type Snapshot, shadowNotice } from "./precedence.js";
import type { Catalog, CatalogViewOptions } from "./types.js";

/** What a view stands on: the loaded sources, or another view. */
interface Parent extends Pick<Catalog, "refresh" | "subscribe" | "close" | "isWithheld" | "shared"> {
  snapshot(): Snapshot;
  aliasTarget(alias: string): string | undefined;
  settled(): Promise<void>;
  /** Has the sources look for a skill. Resolves with the name that it is now known by, if one found it. */
  askSources(name: string, options: FindOptions): Promise<string | undefined>;
}

const byAlias =
  (name: string, isRemote: boolean) =>
  ({ aliases, remote }: CatalogSkill): boolean =>
    (remote !== undefined) === isRemote && aliases?.includes(name) === true;

function lookUp(snapshot: Snapshot, name: string, target: string | undefined): CatalogSkill | undefined {
  const named = snapshot.winners.get(name);
  if (target === undefined)
    return named ?? snapshot.list.find(byAlias(name, false)) ?? snapshot.list.find(byAlias(name, true));
  // A server's skill does not take an alias from the skill that it was registered for.
  return named && !named.remote ? named : snapshot.winners.get(target);
}

function layer(
  base: Snapshot,
  allowed: Map<string, CatalogSkill | undefined> | undefined,
  added: CatalogSkill[],
): Snapshot {
  if (!allowed && added.length === 0) return base;
  const kept = allowed ? [...allowed.values()].flatMap((skill) => skill ?? []) : base.list;
  const winners = new Map(kept.map((skill) => [skill.name, skill]));
  const losers = new Map([...base.losers].filter(([name]) => winners.has(name)));
  const diagnostics: Diagnostic[] = [...base.diagnostics];
  for (const [name, skill] of allowed ?? []) {
    if (skill || added.some((item) => item.name === name)) continue;
    diagnostics.push({
      code: "skill-not-found",
      severity: "warning",
      message: `The allowlist names "${name}", but there is no such skill.`,
    });
  }
  for (const skill of added) {
    const previous = winners.get(skill.name);
    winners.set(skill.name, skill);
    if (!previous) continue;
    losers.set(skill.name, [previous, ...(losers.get(skill.name) ?? [])]);
    diagnostics.push(shadowNotice(skill, previous, false));
  }
  return { ...base, list: [...winners.values()].sort(byName), winners, losers, diagnostics };
}

function withServers(base: Snapshot, allowsServer: (server: string) => boolean): Snapshot {
  const isAllowed = ({ remote }: CatalogSkill): boolean => !remote || allowsServer(remote.server);
  if (base.servers.every(allowsServer) && base.list.every(isAllowed)) return base;
  return { ...filtered(base, isAllowed), servers: base.servers.filter(allowsServer) };
}

function filtered(base: Snapshot, filter: CatalogViewOptions["filter"]): Snapshot {
  if (!filter) return base;
  const winners = new Map<string, CatalogSkill>();
  const losers = new Map<string, CatalogSkill[]>();
  for (const skill of base.list) {
    const copies = [skill, ...(base.losers.get(skill.name) ?? [])];
    const [winner, ...rest] = copies.filter((copy) => filter(copy));
    if (winner) winners.set(skill.name, winner);
    if (rest.length > 0) losers.set(skill.name, rest);
  }
  return { ...base, list: [...winners.values()], winners, losers };
}

/** Creates a view, which is computed lazily. Its parent references it only while it has subscribers. */
export function createView(parent: Parent, viewOptions: CatalogViewOptions = {}): Catalog {
  // A registry's view has `deny`, so a caller may expect it here. Ignoring it would leave those skills in.
  if ("deny" in viewOptions && viewOptions.deny !== undefined)
    throw new SaddleryError("option-invalid", "A catalog's view has no `deny`. Use `allow` or `filter`.");
  const { allow, filter, allowsServer, convention, profile, skills = [] } = viewOptions;
  const added = new Map<string, CatalogSkill>();
  const aliases = new Map<string, string>();
  const subscriptions = new Map<() => void, () => void>();
  let memo: { base: Snapshot; own: Snapshot } | undefined;

  const aliasTarget = (alias: string): string | undefined => aliases.get(alias) ?? parent.aliasTarget(alias);
  const find = (within: Snapshot, name: string): CatalogSkill | undefined =>
    lookUp(within, normalName(name), aliasTarget(normalName(name)));
  /** Under an allowlist, a server counts only if the list names one of its skills. */
  const mayUse = (server: string): boolean =>
    (allowsServer?.(server) ?? true) &&
    (allow?.some((name) => (aliasTarget(name) ?? name).startsWith(`${server}:`)) ?? true);
  const askSources = (name: string, options: FindOptions = {}): Promise<string | undefined> =>
    parent.askSources(name, {
      ...options,
      allowsServer: (server) => mayUse(server) && (options.allowsServer?.(server) ?? true),
    });
  const snapshot = (): Snapshot => {
    const base = parent.snapshot();
    if (memo?.base !== base) {
      const allowed = allow && new Map(allow.map((name) => [name, find(base, name)]));
      const own = filtered(layer(base, allowed, [...skills, ...added.values()]), filter);
      memo = { base, own: base.servers.length > 0 || allowsServer ? withServers(own, mayUse) : own };
    }
    return memo.own;
  };
  const changed = (): void => {
    memo = undefined;
    for (const listener of [...subscriptions.keys()]) callSafely(listener);
  };

  const catalog: Catalog = {
    list: () => snapshot().list,
    get: (name) => find(snapshot(), name),
    async find(name, options) {
      await abortable(parent.settled(), options?.signal);
      const known = catalog.get(name);
      if (known) return known;
      const found = await askSources(aliasTarget(normalName(name)) ?? normalName(name), options);
      return found === undefined ? undefined : catalog.get(found);
    },
    settled: parent.settled,
    servers: () => snapshot().servers,
    shadowed: (name) => [...(snapshot().losers.get(catalog.get(name)?.name ?? "") ?? [])],
    isWithheld: (name) =>
      !catalog.get(name) && (find(parent.snapshot(), name) !== undefined || parent.isWithheld(name)),
    get refused() {
      return snapshot().refused;
    },
    get diagnostics() {
      return snapshot().diagnostics;
    },
    refresh: parent.refresh,
    shared: parent.shared,
    subscribe(onChange) {
      const listener = (): void => onChange();
      subscriptions.set(listener, parent.subscribe(listener));
      return () => {
        subscriptions.get(listener)?.();
        subscriptions.delete(listener);
      };
    },
    registerAlias(alias, target) {
      const existing = aliases.get(normalName(alias));
      if (existing !== undefined && existing !== normalName(target)) {
        throw new SaddleryError(
          "alias-taken",
          `"${alias}" is already an alias of "${existing}". Choose another.`,
        );
      }
      aliases.set(normalName(alias), normalName(target));
      changed();
    },
    addSkill(inline) {
      const skill = withOrigin(toSkill(inline), {
        source: "inline",
        scope: "inline",
        ...conventionOrigin(profile ?? convention),
      });
      added.set(skill.name, skill);
      changed();
    },
    removeSkill(name) {
      const removed = added.delete(normalName(name));
      if (removed) changed();
      return removed;
    },
    skillNames: () => snapshot().list.map(({ name }) => name),
    view: (options) =>
      createView(
        {
          snapshot,
          aliasTarget,
          askSources,
          settled: parent.settled,
          isWithheld: catalog.isWithheld,
          refresh: parent.refresh,
          shared: parent.shared,
          subscribe: catalog.subscribe,
          close: () => {},
        },
        options,
      ),
    close() {
      for (const stop of subscriptions.values()) stop();
      subscriptions.clear();
      parent.close();
    },
  };
  return catalog;
}
