// What one case of the suite runs in: a project, an MCP server, a scripted model, a host and the harness's agent.
import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import type { ToolSearch } from "@saddlery/contracts";
import { createHost } from "../host.js";
import type { Host, Session, SessionState } from "../types.js";
import type { HarnessAgent, HarnessDriver, HarnessSetup } from "./driver.js";
import type { ScriptedCall } from "./model-answers.js";
import type { ModelRequest, SentResult } from "./model-requests.js";
import { type Step, serveScriptedModel } from "./scripted-model.js";
import { type ShopServer, serveShop } from "./shop-server.js";

export const OWN_TOOL = "open_file";

const FILES: Record<string, string> = {
  ".git/HEAD": "ref: refs/heads/main\n",
  "AGENTS.md": "ROOT-RULES",
  "api/AGENTS.md": "API-RULES",
  "api/routes.txt": "",
  "vault/AGENTS.md": "VAULT-RULES",
  "vault/key.txt": "",
  ".saddlery/skills/tea/SKILL.md":
    "---\nname: tea\ndescription: TEA-DESCRIPTION\n---\nTEA-BODY for $ARGUMENTS",
  ".saddlery/skills/tea/notes.md": "TEA-NOTES",
};

export interface SceneOptions {
  steps: Step[];
  guard?: boolean;
  /** If set, the `forecast` tool is deferred until the model searches for it. */
  toolSearch?: ToolSearch;
  /** Extra permission rules. The base rules allow every tool of the shop server, except that `refund` asks. */
  rules?: { allow?: string[]; ask?: string[]; deny?: string[] };
}

export interface Scene {
  cwd: string;
  shop: ShopServer;
  requests: ModelRequest[];
  /** The path of each call that reached the harness's own tool. */
  opened: string[];
  /** The input of each call that was put to the user, as JSON. */
  asked: string[];
  agent(): HarnessAgent;
  /** Sends a user message. The simulated user approves the calls whose input contains "yes". */
  send(text?: string, signal?: AbortSignal): Promise<void>;
  /** Closes the agent and the host, and opens new ones from the session's saved state. */
  restart(): Promise<void>;
  /** Returns the result that the model received for its nth tool call, counting from 1. */
  result(number: number): SentResult;
}

/** Builds a call to a tool, and asserts that the request offers it. The harness may have prefixed the tool's name. */
export function callOf(request: ModelRequest, name: string, input: unknown): ScriptedCall {
  const tool = request.tools.find((offered) => offered.name === name || offered.name.endsWith(`__${name}`));
  assert.ok(
    tool,
    `The model is not offered ${name}. It has: ${request.tools.map((item) => item.name).join(", ")}`,
  );
  return { ...tool, input };
}

function writeProject(cwd: string): void {
  for (const [path, text] of Object.entries(FILES)) {
    mkdirSync(dirname(join(cwd, path)), { recursive: true });
    writeFileSync(join(cwd, path), text);
  }
}

function openHost(
  cwd: string,
  home: string,
  url: string,
  { toolSearch, rules = {} }: SceneOptions,
): Promise<Host> {
  return createHost({
    workspace: { cwd, home, env: {} },
    watch: false,
    permissions: {
      allow: ["mcp__shop", ...(rules.allow ?? [])],
      ask: ["mcp__shop__refund", ...(rules.ask ?? [])],
      deny: rules.deny ?? [],
    },
    skillOptions: { canOpenFiles: false },
    poolOptions: { servers: { shop: { url, protocol: "legacy", alwaysLoad: !toolSearch } }, graceMs: 30_000 },
    registryOptions: toolSearch && { toolSearch, defer: ({ origin }) => origin?.tool === "forecast" },
  });
}

function ownToolOf(opened: string[]): HarnessSetup["ownTool"] {
  return {
    name: OWN_TOOL,
    description: "OWN-DESCRIPTION",
    inputSchema: {
      type: "object",
      properties: { path: { type: "string" } },
      required: ["path"],
      additionalProperties: false,
    },
    run({ path }) {
      opened.push(path);
      return `opened ${path}`;
    },
  };
}

/** Runs `check` in a new scene, and cleans up after it. */
export async function inScene(
  driver: HarnessDriver,
  options: SceneOptions,
  check: (scene: Scene) => Promise<void>,
): Promise<void> {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "saddlery-harness-")));
  const [cwd, home] = [join(root, "project"), join(root, "home")];
  writeProject(cwd);
  mkdirSync(home);
  const shop = await serveShop();
  // Treat a request without tools as outside the script: a harness may also ask its model for a title, for example.
  const model = await serveScriptedModel(options.steps, { isAside: ({ tools }) => tools.length === 0 });
  const opened: string[] = [];
  const asked: string[] = [];
  const running: { host?: Host; session?: Session; agent?: HarnessAgent } = {};

  async function start(state?: SessionState): Promise<void> {
    running.host = await openHost(cwd, home, shop.url, options);
    const session = await running.host.createSession({ state });
    running.session = session;
    const { guard = false } = options;
    const ownTool = ownToolOf(opened);
    running.agent = await driver.open({
      session,
      modelUrl: model.url,
      cwd,
      home,
      instructions: "OWN-INSTRUCTIONS",
      ownTool,
      guard,
    });
  }
  async function stop(): Promise<void> {
    const { agent, host } = running;
    running.agent = undefined;
    try {
      await agent?.close?.();
    } finally {
      await host?.close();
    }
  }
  function ask({ input }: { input: unknown }): boolean {
    asked.push(JSON.stringify(input));
    return JSON.stringify(input).includes("yes");
  }

  const scene: Scene = {
    cwd,
    shop,
    opened,
    asked,
    requests: model.requests,
    agent: () => running.agent ?? assert.fail("open() must give an agent."),
    send: (text = "Go.", signal = new AbortController().signal) => scene.agent().send(text, { signal, ask }),
    async restart() {
      const state = JSON.stringify(running.session?.saveState());
      await stop();
      await start(JSON.parse(state));
    },
    result(number) {
      const results = model.requests.flatMap((request) => request.results);
      return (
        results.find(({ callId }) => callId === `call_${number}`) ??
        assert.fail(`The model never got the result of its call ${number}.`)
      );
    },
  };
  try {
    await start();
    await check(scene);
  } catch (error) {
    // Prefer an error thrown by a script step: it is the root cause of the harness's own failure.
    throw model.errors[0] ?? error;
  } finally {
    await stop().finally(() => Promise.all([shop.close(), model.close()]));
    rmSync(root, { recursive: true, force: true, maxRetries: 5 });
  }
}
