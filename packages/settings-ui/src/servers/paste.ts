// Reads a server from what its README tells people to paste: a command line, an address or a JSON snippet.
import { parseArgs } from "node:util";
import {
  errorMessage,
  isRecord,
  type McpServerConfig,
  type McpTransport,
  SaddleryError,
  serverConfigFault,
  type Workspace,
} from "@saddlery/contracts";
import { type ConfigData, formatOf, parseRows } from "@saddlery/mcp-config";
import { type ParseError, parse as parseJsonc } from "jsonc-parser";
import { parse as parseShell } from "shell-quote";
import type { PastedServer } from "../api.js";
import { plainFields } from "./fields.js";

/** The client whose dialect a snippet is in, by the key that holds its servers. */
const DIALECTS = { mcpServers: "claude-code", servers: "vscode", mcp: "opencode" } as const;
const ADDRESS = /^https?:\/\//i;
const ASSIGNMENT = /^([A-Za-z_]\w*)=(.*)$/s;

const unreadable = (why: string): SaddleryError => new SaddleryError("form-invalid", why);

/**
 * Throws if a field has the wrong type. A missing or placeholder command or URL is accepted, since the user can correct
 * it in the form.
 */
function requireShape(config: McpServerConfig): void {
  const fault = serverConfigFault({
    ...config,
    transport: "stdio",
    command: config.command || "to be given",
  });
  if (fault) throw unreadable(fault);
}

function pasted(name: string, config: McpServerConfig, losses: string[] = []): PastedServer {
  requireShape(config);
  const fields = plainFields(config);
  const extra = Object.entries(config).filter(([key, value]) => !(key in fields) && value !== undefined);
  return { name, fields, extra: Object.fromEntries(extra), losses };
}

/** The data of a whole config file, of one `"name": {…}` member, or of one entry. */
function dataOf(text: string): ConfigData {
  const errors: ParseError[] = [];
  const json = text.startsWith("{") ? text : `{${text}\n}`;
  const data: unknown = parseJsonc(json, errors, { allowTrailingComma: true });
  if (errors[0] || !isRecord(data)) {
    const line = json.slice(0, errors[0]?.offset).split("\n").length;
    throw unreadable(`This is not valid JSON, from line ${line} on.`);
  }
  // VS Code's settings have the servers one level down.
  if (isRecord(data.mcp) && isRecord(data.mcp.servers) && !data.mcp.servers.type) return data.mcp;
  if (Object.keys(DIALECTS).some((key) => isRecord(data[key]))) return data;
  const isEntry = ["command", "url", "httpUrl"].some((key) => typeof data[key] === "string");
  return { mcpServers: isEntry ? { "": data } : data };
}

function fromJson(text: string, workspace: Workspace): PastedServer[] {
  const data = dataOf(text);
  const [, dialect] = Object.entries(DIALECTS).find(([key]) => isRecord(data[key])) ?? [];
  const format = formatOf(text.includes('"httpUrl"') ? "gemini" : dialect);
  const location = { scope: "project", path: "snippet.json" } as const;
  return format.read(data, { workspace, location, secrets: {}, lose: () => {} }).map((server) => {
    const losses = (server.unknownKeys ?? []).map((key) => `"${key}" is not supported`);
    try {
      return pasted(
        server.name,
        server.decode((what) => losses.push(what)),
        losses,
      );
    } catch (error) {
      throw unreadable(
        `${server.name ? `"${server.name}"` : "This"} is not a server: ${errorMessage(error)}`,
      );
    }
  });
}

/** A variable stays a reference, which is filled in when the server starts. Any other dollar sign is text. */
const referenceTo = (name: string): string => (/^[A-Za-z_]/.test(name) ? `\${${name}}` : `$${name}`);

const SINGLE_QUOTED = /"(?:[^"\\]|\\.)*"|('[^']*')/gs;

/** Applies `change` to what stands in single quotes, where a shell expands nothing. */
const inSingleQuotes = (line: string, change: (quoted: string) => string): string =>
  line.replace(SINGLE_QUOTED, (whole, quoted?: string) => (quoted ? change(quoted) : whole));

function wordsOf(line: string): string[] {
  if (/\$\(|`/.test(inSingleQuotes(line, () => "")))
    throw unreadable(
      "A server is started without a shell, so no command can give a value. Put the value itself there.",
    );
  const parsed = parseShell(line.replace(/^\$ /, "").replace(/\\\r?\n/g, " "), referenceTo);
  return parsed.flatMap((word) => {
    if (typeof word === "string") return word;
    if ("comment" in word) return [];
    if (word.op === "glob") return word.pattern;
    throw unreadable(
      `A server is started without a shell, so "${word.op}" cannot be used. Quote it, or take it out.`,
    );
  });
}

function configOfWords(words: string[]): McpServerConfig {
  const [first = ""] = words;
  if (ADDRESS.test(first)) return { transport: /\/sse\/?(\?|$)/.test(first) ? "sse" : "http", url: first };
  const start = words.findIndex((word) => !ASSIGNMENT.test(word));
  if (start < 0) throw unreadable("There is no command in this.");
  const [command, ...args] = words.slice(start);
  return { transport: "stdio", command, args, env: variablesOf(words.slice(0, start)) };
}

function variablesOf(assignments: string[]): Record<string, string> {
  return Object.fromEntries(
    assignments.map((word) => {
      const [, key = word, value = ""] = ASSIGNMENT.exec(word) ?? [];
      return [key, value];
    }),
  );
}

/** The words after `mcp add`, as Claude Code, Codex, Gemini CLI and Saddlery take them. */
function fromAddCommand(words: string[]): PastedServer {
  const { values, positionals } = parseArgs({
    args: words,
    allowPositionals: true,
    options: {
      transport: { type: "string", short: "t" },
      scope: { type: "string", short: "s" },
      client: { type: "string" },
      url: { type: "string" },
      env: { type: "string", short: "e", multiple: true, default: [] },
      header: { type: "string", short: "H", multiple: true, default: [] },
    },
  });
  const [name = "", ...rest] = positionals;
  const scope = values.scope === "user" ? "user" : undefined;
  const config = configOfWords(values.url ? [values.url] : rest);
  if (!config.url)
    return { ...pasted(name, { ...config, env: { ...config.env, ...variablesOf(values.env) } }), scope };
  const transport: McpTransport = values.transport === "sse" ? "sse" : (config.transport ?? "http");
  return { ...pasted(name, { ...config, transport, headers: parseRows(values.header.join("\n")) }), scope };
}

function fromCommandLine(line: string): PastedServer {
  // Do not parse a lone URL as a shell command, which would treat an & in its query as an operator.
  const words = ADDRESS.test(line) && !/\s/.test(line) ? [line] : wordsOf(line);
  if (words[1] === "mcp" && words[2] === "add-json") throw unreadable("Paste only the JSON of this command.");
  if (words[1] !== "mcp" || words[2] !== "add") {
    // A config reads `${` as a variable, and `$${` as plain text. `mcp add` stores its words as they are.
    const escaped = inSingleQuotes(line, (quoted) => quoted.replaceAll("${", () => "$${"));
    return pasted("", configOfWords(escaped === line ? words : wordsOf(escaped)));
  }
  try {
    return fromAddCommand(words.slice(3));
  } catch (error) {
    if (error instanceof SaddleryError) throw error;
    throw unreadable(`${errorMessage(error).split(". ")[0]}. Put "--" before the server's own command.`);
  }
}

/** Throws `form-invalid` if there is no server in the text. */
export function readPasted(given: string, workspace: Workspace): PastedServer[] {
  const text = given.trim().replace(/^```\w*\s*|\s*```$/g, "");
  if (text.startsWith("["))
    throw unreadable("TOML cannot be pasted. Paste JSON or a command line, or fill in the form.");
  const isJson = /^(\{|"[^"\n]*"\s*:)/.test(text);
  const servers = isJson ? fromJson(text, workspace) : [fromCommandLine(text)];
  if (servers.length === 0) throw unreadable("There is no server in this.");
  return servers;
}
