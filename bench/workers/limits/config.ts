import { deepEqual, equal, match } from "node:assert/strict";
import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { redactText, redactValue } from "@saddlery/contracts/redact";
import { addServer, loadServers } from "@saddlery/mcp-config";
import { type LimitCase, type LimitCases, workspaceIn } from "./limit-case.js";

const MIB = 1024 * 1024;

/** Writes a `~/.claude.json` one project at a time, so that making it does not count as the case's memory. */
function writeState(scratch: string, bytes: number, promptLength: number): string {
  const path = join(scratch, ".claude.json");
  writeFileSync(path, '{\n  "projects": {\n');
  for (let project = 0, written = 0; written < bytes; project++) {
    const history = Array.from({ length: 100 }, (_, turn) => ({
      display: `"${project}.${turn}" `.padEnd(promptLength, "brew the tea "),
      pastedContents: {},
    }));
    const entry = JSON.stringify({ allowedTools: [], history, mcpServers: {} }, null, 2);
    const text = `${project > 0 ? ",\n" : ""}    "/projects/${project}": ${entry.replaceAll("\n", "\n    ")}`;
    appendFileSync(path, text);
    written += text.length;
  }
  appendFileSync(path, '\n  },\n  "mcpServers": {}\n}\n');
  return path;
}

/** Ten times the size is past the limit on a config file, so that must be refused. */
const addingTo50Mib = (promptLength: number): LimitCase => ({
  async prepare(scale, scratch) {
    const path = writeState(scratch, 50 * MIB * scale, promptLength);
    const target = { scope: "user", workspace: workspaceIn(scratch) } as const;
    return async () => {
      const adding = addServer(target, "tea", { command: "brew" });
      if (scale === 1) deepEqual((await adding).paths, [path]);
      else match(await adding.then(String, String), /limit of 67108864 bytes/);
    };
  },
  baseline: {
    label: "JSON.parse",
    atMost: 10,
    async prepare(scale, scratch) {
      const text = readFileSync(writeState(scratch, 50 * MIB * scale, promptLength), "utf8");
      return async () => deepEqual(JSON.parse(text).mcpServers, {});
    },
  },
});

/** A project's file must load, or be refused with a limit named. */
const loading = (file: string, content: (scale: number) => string): LimitCase => ({
  async prepare(scale, scratch) {
    const workspace = workspaceIn(scratch);
    mkdirSync(dirname(join(workspace.cwd, file)), { recursive: true });
    writeFileSync(join(workspace.cwd, file), content(scale));
    return async () => {
      const { servers, diagnostics } = await loadServers({ workspace });
      if (servers.length === 0) match(diagnostics[0]?.message ?? "", /limit of \d+/);
    };
  },
});

const nested = (depth: number): string => "[".repeat(depth) + "]".repeat(depth);
const numbered = (count: number, item: (index: number) => string): string[] =>
  Array.from({ length: count }, (_, index) => item(index));
const withArgument = (key: string, argument: string): string =>
  JSON.stringify({ [key]: { tea: { command: "brew", args: [argument] } } });
const TOML = ".codex/config.toml";

export const configCases: LimitCases = {
  "config: add to 50 MiB of short prompts": addingTo50Mib(60),
  "config: add to 50 MiB of long prompts": addingTo50Mib(2000),
  "config: JSON 100,000 deep": loading(".mcp.json", (scale) => `{"a":${nested(100_000 * scale)}}`),
  "config: 9 million JSON values": loading(".mcp.json", (scale) => `{"a":[${"0,".repeat(9e6 * scale)}0]}`),
  "config: 1,000 servers": loading(
    ".mcp.json",
    (scale) => `{"mcpServers":{${numbered(1000 * scale, (n) => `"s${n}":{"command":"brew"}`)}}}`,
  ),
  "config: 100,000 servers": loading(
    ".mcp.json",
    (scale) => `{"mcpServers":{${numbered(100_000 * scale, (n) => `"s${n}":{}`)}}}`,
  ),
  "config: TOML 50,000 deep": loading(TOML, (scale) => `a = ${nested(50_000 * scale)}`),
  "config: 5,000 TOML tables": loading(
    TOML,
    (scale) =>
      `[mcp_servers.tea]\ncommand = "brew"\n${numbered(5000 * scale, (n) => `[projects."/${n}"]\ntrust_level = "trusted"\n`).join("")}`,
  ),
  "config: 100,000 unclosed variables": loading(".vscode/mcp.json", (scale) =>
    withArgument("servers", "${a:-".repeat(100_000 * scale)),
  ),
  "config: 20,000 placeholders": loading(".vscode/mcp.json", (scale) =>
    withArgument("servers", "${workspaceFolder}".repeat(20_000 * scale)),
  ),
  "config: 1,000 servers that share one secret": {
    async prepare(scale, scratch) {
      const workspace = workspaceIn(scratch);
      const folder = join(workspace.cwd, ".saddlery");
      const entries = numbered(1000, (n) => `{"id":"1","name":"s${n}","command":"brew","envKeys":["K"]}`);
      mkdirSync(folder, { recursive: true });
      writeFileSync(join(folder, "settings.json"), `{"mcpServers":[${entries}]}`);
      writeFileSync(join(folder, "secrets.json"), `{"mcp:1:env:K":"${"x".repeat(MIB * scale)}"}`);
      return async () =>
        match((await loadServers({ workspace })).diagnostics[0]?.message ?? "", /limit of \d+/);
    },
  },
  "config: redact 2,000 secrets in 1 MB": {
    async prepare(scale) {
      const secrets = numbered(2000 * scale, (n) => `canary-${n}.`);
      const text = secrets.map((secret) => secret.padEnd(500, " canary-")).join("");
      return async () => equal(redactText(text, secrets).split("[redacted]").length, secrets.length + 1);
    },
  },
  "config: redact 1 MB of near misses, 10,000 deep": {
    async prepare(scale) {
      const text = ["a", "a://b:", "--a '", "/1", "?a"]
        .map((unit) => unit.repeat((200_000 * scale) / unit.length))
        .join(" ");
      const value = [text, JSON.parse(nested(10_000 * scale))];
      return async () => equal((redactValue(value) as unknown[])[0], text);
    },
  },
};
