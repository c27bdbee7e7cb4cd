import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { type AddressInfo, connect } from "node:net";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import type { McpServerConfig } from "@saddlery/contracts";
import { onTestFinished, vi } from "vitest";
import { bundledProgram } from "./programs.js";

const here = (path: string): string => fileURLToPath(new URL(path, import.meta.url));

/** The script of a server that is built on the official SDK. */
export const officialServer = (): string => bundledProgram("official");

/** The config of a small stdio server with the given faults. */
export function faulty(faults = "", env: Record<string, string> = {}): McpServerConfig & { args: string[] } {
  return {
    command: process.execPath,
    args: [here("servers/faulty.mjs"), ...faults.split(" ").filter(Boolean)],
    env,
  };
}

export function linesOf(path: string): string[] {
  return existsSync(path) ? readFileSync(path, "utf8").trimEnd().split("\n") : [];
}

/** Serves on loopback until the test ends. Resolves with the origin. */
export async function serveHttp(
  handle: (request: IncomingMessage, response: ServerResponse, body: string) => unknown,
): Promise<string> {
  const server = createServer(async (request, response) => handle(request, response, await text(request)));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

export async function freePort(): Promise<number> {
  const probe = createServer();
  await once(probe.listen(0, "127.0.0.1"), "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}

/** Runs a script that listens on `PORT`, on loopback, until the test ends or the result is called. */
export async function runHttpServer(
  args: string[],
  port: number,
  env: Record<string, string> = {},
): Promise<() => Promise<unknown>> {
  const child = spawn(process.execPath, ["--require", here("loopback.cjs"), ...args], {
    env: { ...env, PORT: String(port) },
    stdio: "ignore",
  });
  const exited = once(child, "exit");
  const stop = (): Promise<unknown> => {
    child.kill("SIGKILL");
    return exited;
  };
  onTestFinished(async () => void (await stop()));
  await vi.waitFor(() => once(connect(port, "127.0.0.1").end(), "connect"), {
    timeout: 30_000,
    interval: 25,
  });
  return stop;
}

/**
 * The config of a server that sends hostile messages. `args` are a transport, an era, and optionally a listing:
 * see the script. An HTTP one runs until the test ends.
 */
export async function hostile(args: string, env: Record<string, string> = {}): Promise<McpServerConfig> {
  const command = [here("servers/hostile.mjs"), ...args.split(" ")];
  if (args.startsWith("stdio")) return { command: process.execPath, args: command, env };
  const port = await freePort();
  await runHttpServer(command, port, env);
  return { url: `http://127.0.0.1:${port}/mcp`, transport: args.startsWith("sse") ? "sse" : "http" };
}

/** The config of a server that asks the user. `kind` is an era and a transport, such as `legacy http`. */
export async function asking(kind: string): Promise<McpServerConfig> {
  const args = [bundledProgram("asking"), ...kind.split(" ")];
  const protocol = kind.startsWith("legacy") ? "legacy" : "modern";
  if (kind.endsWith("stdio")) return { command: process.execPath, args, protocol };
  const port = await freePort();
  await runHttpServer(args, port);
  return { url: `http://127.0.0.1:${port}/mcp`, transport: kind.endsWith("sse") ? "sse" : "http", protocol };
}

/** The config of a server whose tools run as tasks. `kind` is an era and a transport: see the script. */
export async function taskServer(kind: string, log: string): Promise<McpServerConfig> {
  const args = [bundledProgram("tasks"), ...kind.split(" ")];
  if (args.includes("stdio")) return { command: process.execPath, args, env: { LOG: log } };
  const port = await freePort();
  await runHttpServer(args, port, { LOG: log });
  return { url: `http://127.0.0.1:${port}/mcp` };
}

/** Answers one streamable HTTP request as the least of servers would. Its one tool, `go`, gives `result`. */
export function answerMcp(
  response: ServerResponse,
  body: string,
  result = "ok",
  headers: Record<string, string> = {},
): void {
  const { id, method, params } = JSON.parse(body || "{}");
  const results: Record<string, unknown> = {
    initialize: {
      protocolVersion: params?.protocolVersion,
      capabilities: { tools: {} },
      serverInfo: { name: "mock", version: "1" },
    },
    "tools/list": { tools: [{ name: "go", inputSchema: { type: "object" } }] },
    "tools/call": { content: [{ type: "text", text: result }] },
  };
  if (id === undefined) return void response.writeHead(body ? 202 : 405).end();
  const answer = results[method]
    ? { result: results[method] }
    : { error: { code: -32601, message: "Unknown" } };
  response
    .writeHead(200, { "content-type": "application/json", ...headers })
    .end(JSON.stringify({ jsonrpc: "2.0", id, ...answer }));
}
