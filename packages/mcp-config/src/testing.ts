import assert from "node:assert/strict";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import type { McpServerConfig } from "@saddlery/contracts";
import { addServer, removeServer, setServerEnabled, updateServer } from "./editing/edit.js";
import { locationForNew } from "./editing/locate.js";
import type { ConfigFormat } from "./format.js";
import { formatOf, type McpClient } from "./formats/index.js";
import { withoutHints } from "./hints.js";
import { loadServers, type ServerEntry } from "./loading/load.js";
import type { ConfigTarget } from "./types.js";

/** One check. Give it to any runner: `test(name, run)`. */
export interface ConformanceCase {
  name: string;
  /** Rejects with what the format got wrong. */
  run(): Promise<void>;
}

const LOCAL: McpServerConfig = {
  transport: "stdio",
  command: "serve",
  args: ["-e", "A", "-e", 'B "é" \\'],
  env: { POT: "tea" },
};
const REMOTE: McpServerConfig = {
  transport: "http",
  url: "https://example.test/mcp",
  headers: { "X-Pot": "tea" },
};
const OPTIONAL: McpServerConfig[] = [
  REMOTE,
  { ...REMOTE, transport: "sse" },
  {
    ...REMOTE,
    headers: { Authorization: "Bearer ${CANARY}", "X-Pot": "${CANARY}" },
    oauth: { clientId: "me" },
  },
  { ...LOCAL, env: { CANARY: "${CANARY}" } },
  { ...LOCAL, args: ["${CANARY:-none}", "$PLAIN"] },
  { ...LOCAL, cwd: "/srv", timeoutMs: 90_000 },
  { ...LOCAL, startupTimeoutMs: 5000, includeTools: ["a"], excludeTools: ["b"], required: true },
];

async function load(target: ConfigTarget, format: ConfigFormat): Promise<ServerEntry[]> {
  const { servers, diagnostics } = await loadServers({ workspace: target.workspace, clients: [format] });
  assert.deepEqual(
    diagnostics.filter(({ severity }) => severity === "error"),
    [],
  );
  return servers;
}

/**
 * Resolves with whether the edit was made. A format may refuse what its client cannot do, but only with
 * `config-unsupported`.
 */
const isTaken = (edit: Promise<unknown>): Promise<boolean> =>
  edit.then(
    () => true,
    (error: { code?: string }) => (error.code === "config-unsupported" ? false : Promise.reject(error)),
  );

type Check = (target: ConfigTarget, servers: () => Promise<ServerEntry[]>, path: string) => Promise<void>;

const CHECKS: Record<string, Check> = {
  "gives back what was added, and refuses a duplicate": async (target, servers) => {
    assert.deepEqual(await servers(), []);
    await addServer(target, "a", LOCAL);
    await assert.rejects(addServer(target, "a", LOCAL), { code: "server-exists" });
    assert.deepEqual(
      (await servers()).map((entry) => [entry.name, entry.reveal(), entry.enabled, entry.approved]),
      [["a", LOCAL, true, true]],
    );
  },
  "keeps each field and variable, or refuses the server": async (target, servers, path) => {
    await addServer(target, "a", LOCAL);
    for (const [index, config] of OPTIONAL.entries()) {
      const expected = (await isTaken(addServer(target, `s${index}`, config))) ? config : undefined;
      const found = (await servers()).find(({ name }) => name === `s${index}`);
      assert.deepEqual(found && withoutHints(found.reveal()), expected);
    }
    assert.doesNotMatch(readFileSync(path, "utf8"), /canary-value/);
  },
  "leaves the rest of the file alone, and removal restores it": async (target, _servers, path) => {
    await addServer(target, "a", LOCAL);
    const written = readFileSync(path, "utf8");
    const original = path.endsWith(".toml")
      ? `# mine\ncolour = "red"\n${written}`
      : written.replace("{", '{ // mine\n  "colour": "red",');
    writeFileSync(path, original);
    await addServer(target, "b", LOCAL);
    await removeServer(target, "b");
    assert.equal(readFileSync(path, "utf8"), original);
  },
  "changes only what an update names, and drops the old transport's fields": async (target, servers) => {
    await addServer(target, "a", LOCAL);
    await updateServer(target, "a", { command: "other" });
    assert.deepEqual((await servers())[0]?.reveal(), { ...LOCAL, command: "other" });
    if (await isTaken(updateServer(target, "a", REMOTE)))
      assert.deepEqual(withoutHints((await servers())[0]?.reveal() ?? {}), REMOTE);
  },
  "disables one server and enables it again, or refuses to": async (target, servers) => {
    const states = async (): Promise<boolean[]> =>
      (await servers()).map(({ enabled, approved }) => enabled && approved);
    await addServer(target, "a", LOCAL);
    await addServer(target, "b", LOCAL);
    const isSupported = await isTaken(setServerEnabled(target, "a", false));
    await updateServer(target, "a", { command: "other" });
    assert.deepEqual(await states(), [!isSupported, true]);
    await setServerEnabled(target, "a", true);
    assert.deepEqual(await states(), [true, true]);
  },
  "does not touch a file that cannot be parsed": async (target, _servers, path) => {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, '{"theme":');
    await assert.rejects(addServer(target, "a", LOCAL), { code: "config-invalid" });
    assert.equal(readFileSync(path, "utf8"), '{"theme":');
  },
};

/** The behaviour that every `ConfigFormat`, or profile, must have, as cases for any test runner. They run in temporary folders. */
export function configFormatConformance(client: McpClient): ConformanceCase[] {
  const format = formatOf(client);
  async function run(check: Check, scope: ConfigTarget["scope"]): Promise<boolean> {
    const root = realpathSync(mkdtempSync(join(tmpdir(), "saddlery-format-")));
    const workspace = {
      cwd: join(root, "project"),
      home: join(root, "home"),
      env: { CANARY: "canary-value" },
    };
    const target: ConfigTarget = { client: format, scope, workspace };
    try {
      mkdirSync(join(workspace.cwd, ".git"), { recursive: true });
      const locations = format.locate(workspace);
      // Skip existing files that are only read: they may be system files, such as an administrator's.
      for (const { path } of locations.filter((location) => location.takesNew || !existsSync(location.path)))
        assert.ok(path.startsWith(root), `${path} must be found from the workspace, not from the process`);
      const isOffered = locations.some((location) => location.scope === scope && location.takesNew);
      if (isOffered) await check(target, () => load(target, format), locationForNew(target).path);
      return isOffered;
    } finally {
      rmSync(root, { recursive: true, force: true });
    }
  }
  return Object.entries(CHECKS).map(([name, check]) => ({
    name,
    run: async () =>
      assert.ok(
        [await run(check, "project"), await run(check, "user")].includes(true),
        "some location must take new servers",
      ),
  }));
}
