// Lists that allow or deny servers by name, command line or URL, as Claude Code's settings have them.
import type { ScopedPlace } from "@saddlery/clients";
import {
  type Diagnostic,
  isRecord,
  type McpServerConfig,
  matchesWildcard,
  serverConfigFault,
  transportOf,
  type Workspace,
} from "@saddlery/contracts";
import { type PlaceFinder, placeFinder } from "@saddlery/workspace";
import { isSameData, valueAt } from "../data.js";
import type { ConfigData, ConfigLocation } from "../format.js";
import type { ProfileFormat } from "../formats/from-profile.js";
import type { PlacedServer } from "../switches/leftover-switches.js";
import { splitReferences } from "../variables/split-references.js";
import { type Reader, serverNamed } from "./reading.js";

/** Gives the path of a file whose rules stop a server, if there is one. `scope` is the server's. */
export type RuleCheck = (
  name: string,
  config: McpServerConfig,
  scope: ConfigLocation["scope"],
) => string | undefined;

/** The allowed or the denied rules of one file. */
interface RuleList {
  path: string;
  scope: ScopedPlace["scope"];
  rules: ConfigData[];
}

/** If an administrator's file sets this key to true, only the allow lists in administrators' files count. */
const MANAGED_ONLY = "allowManagedMcpServersOnly";
/** The limit on nested defaults in variables, since each level parses the text again. */
const MAX_DEFAULT_DEPTH = 8;

/** Expands variables as the pool does, since rules apply to what would actually run. */
function filledIn(text: string, env: Workspace["env"], depth = 0): string {
  if (depth > MAX_DEFAULT_DEPTH) return text;
  const pieces = splitReferences(text).map((piece) =>
    typeof piece === "string"
      ? piece
      : valueAt(env, [piece.variable]) || filledIn(piece.fallback ?? "", env, depth + 1),
  );
  return pieces.join("");
}

/**
 * Matches a URL against a rule's pattern. A pattern without a path matches any path, and the host is case-insensitive.
 */
function fitsUrl(pattern: string, url: string): boolean {
  const { origin = url, href = url } = URL.canParse(url) ? new URL(url) : {};
  const lowered = pattern.replace(/^[^/]*\/\/[^/]*/, (start) => start.toLowerCase());
  return [url, href, origin].some((form) => matchesWildcard(pattern, form) || matchesWildcard(lowered, form));
}

export async function readRules(
  { profile }: ProfileFormat,
  workspace: Workspace,
  find: PlaceFinder,
  read: Reader,
  onFault: (error: unknown, path: string) => void,
): Promise<RuleCheck> {
  const { files = [], allowed = "", denied = "" } = profile?.rules ?? {};
  const scopes = new Map<string, RuleList["scope"]>();
  // In the home folder, a "project" file is the user's own.
  for (const place of files)
    for (const { path } of find(place))
      if (place.scope !== "project" || !scopes.has(path)) scopes.set(path, place.scope);
  const allowLists: RuleList[] = [];
  const denyLists: RuleList[] = [];
  let isManagedOnly = false;
  let unreadable: string | undefined;
  for (const [path, scope] of scopes) {
    const data = await read(path).catch((error: unknown) => {
      onFault(error, path);
      if (read.mayHold(path, allowed) || read.mayHold(path, denied)) unreadable ??= path;
      return {};
    });
    const [allowing, denying] = [valueAt(data, [allowed]), valueAt(data, [denied])];
    if (Array.isArray(allowing)) allowLists.push({ path, scope, rules: allowing.filter(isRecord) });
    if (Array.isArray(denying)) {
      // Treat a bare name as a rule. The client ignores it, but its author clearly meant to deny that server.
      const rules = denying.map((rule: unknown) => (isRecord(rule) ? rule : { serverName: rule }));
      denyLists.push({ path, scope, rules });
    }
    if (scope === "managed" && valueAt(data, [MANAGED_ONLY]) === true) isManagedOnly = true;
  }

  return (name, config, scope) => {
    if (unreadable || allowLists.length + denyLists.length === 0) return unreadable;
    const fill = (text: unknown): string => filledIn(String(text), workspace.env);
    const isLocal = transportOf(config) === "stdio";
    const words = [config.command, ...(config.args ?? [])].map(fill);
    const fitsTarget = ({ serverCommand, serverUrl }: ConfigData): boolean =>
      isLocal
        ? Array.isArray(serverCommand) && isSameData(serverCommand.map(fill), words)
        : typeof serverUrl === "string" && fitsUrl(fill(serverUrl), fill(config.url));
    const fitsName = ({ serverName }: ConfigData): boolean => serverName === name;
    const denial = denyLists.find(({ rules }) => rules.some((rule) => fitsName(rule) || fitsTarget(rule)));
    if (denial) return denial.path;
    const refusalBy = (lists: RuleList[]): string | undefined => {
      const rules = lists.flatMap((list) => list.rules);
      // Once a rule names a command, or a URL, a name alone no longer allows a server of that kind.
      const namesTargets = rules.some((rule) => (isLocal ? rule.serverCommand : rule.serverUrl));
      return rules.some(namesTargets ? fitsTarget : fitsName) ? undefined : lists[0]?.path;
    };
    const counted = allowLists.filter((list) => !isManagedOnly || list.scope === "managed");
    // The user's servers need no approval, so check them without the project's lists first: a project must not
    // allow one that the other lists leave out.
    const binding = scope === "user" ? counted.filter((list) => list.scope !== "project") : [];
    return refusalBy(binding) ?? refusalBy(counted);
  };
}

/** Warns if an allow or deny rule keeps a server off. Edits never change these rules. */
export async function ruleWarnings(
  format: ProfileFormat,
  { name, data, context }: PlacedServer,
  read: Reader,
): Promise<Diagnostic[]> {
  const server = format.profile?.rules && serverNamed(name, format, data, context);
  if (!server || !isRecord(server.stored)) return [];
  const config = server.decode(() => {});
  if (serverConfigFault(config)) return [];
  const check = await readRules(format, context.workspace, placeFinder(context.workspace), read, () => {});
  const path = check(name, config, context.location.scope);
  const message = `"${name}" is disabled, since the rules in ${path} do not allow it.`;
  return path ? [{ code: "server-unavailable", severity: "warning", path, message }] : [];
}
