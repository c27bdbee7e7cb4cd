import type { ToolSearch } from "@saddlery/contracts";
import { escapeInvisible } from "@saddlery/contracts/internal";
import { createHost, type LeftOut, type Report } from "@saddlery/host";
import type { ConventionName } from "@saddlery/skills-fs";
import type { CommandContext } from "./context.js";
import { printPlugin } from "./plugins/summary.js";
import { serverCache, serverProgress } from "./servers.js";
import type { ColumnKind } from "./terminal/layout.js";
import type { Terminal } from "./terminal/terminal.js";

const count = (value: number): string => String(value).replace(/\B(?=(\d{3})+$)/g, ",");

/** More names than this for one reason are counted and not printed. */
const MAX_NAMES = 8;

function printRole(terminal: Terminal, { role }: Report): void {
  if (!role) return;
  terminal.heading(`The role ${role.name}, in the flow ${role.flow}`);
  for (const dimension of ["models", "skills", "servers"] as const) {
    const { mode = "not set", given, candidates, lost, isPending } = role[dimension];
    const share =
      dimension === "models" ? (given[0] ?? "the host's") : `${given.length} of ${candidates.length}`;
    const notes = [`mode ${mode}`];
    if (isPending) notes.push("not chosen yet");
    if (lost.length > 0) notes.push(`lost ${lost.join(", ")}`);
    terminal.line(escapeInvisible(`${dimension.padEnd(7)}  ${share} (${notes.join("; ")})`));
  }
  terminal.line();
}

function printLeftOut(terminal: Terminal, leftOut: LeftOut[]): void {
  if (leftOut.length === 0) return;
  const groups = new Map<string, LeftOut[]>();
  for (const item of leftOut) {
    const key = `${item.kind} ${item.reason}`;
    const group = groups.get(key) ?? [];
    group.push(item);
    groups.set(key, group);
  }
  terminal.heading(`Left out (${leftOut.length})`);
  for (const group of groups.values()) {
    const [{ kind, reason }] = group as [LeftOut];
    const names = group
      .slice(0, MAX_NAMES)
      .map(({ name, path }) => (kind === "instructions" && path ? terminal.path(path) : name));
    const more = group.length > MAX_NAMES ? ` and ${count(group.length - MAX_NAMES)} more` : "";
    terminal.entry(escapeInvisible(`${kind} ${names.join(", ")}${more}`), escapeInvisible(reason));
  }
  terminal.line();
}

function print(terminal: Terminal, report: Report): void {
  const { skills, instructions, servers, plugins, tools, tokens, toolSearch, modes, diagnostics } = report;
  printRole(terminal, report);
  const section = (title: string, columns: Record<string, ColumnKind>, rows: string[][]): void => {
    terminal.heading(`${title} (${rows.length})`);
    terminal.table([Object.keys(columns), ...rows], Object.values(columns));
    terminal.line();
  };
  section(
    "Skills",
    { name: "name", scope: "text", from: "path", tokens: "number" },
    skills.map(({ name, origin, path, remote, tokens }) => [
      name,
      remote ? "server" : origin.scope,
      remote?.uri ?? (path ? terminal.path(path) : origin.source),
      count(tokens),
    ]),
  );
  section(
    "Instructions",
    { layer: "text", file: "path", status: "text", tokens: "number" },
    instructions.map(({ layer, path, status, tokens }) => [
      layer,
      terminal.path(path),
      status,
      count(tokens),
    ]),
  );
  section(
    "Servers",
    { name: "name", state: "text", from: "path", tools: "number", tokens: "number" },
    servers.map(({ name, state, path, tools, tokens }) => [
      name,
      state,
      terminal.path(path),
      count(tools),
      count(tokens),
    ]),
  );
  if (plugins.length > 0) {
    terminal.heading(`Plugins (${plugins.length})`);
    for (const plugin of plugins) printPlugin(terminal, plugin);
    terminal.line();
  }
  section(
    "Tools",
    { name: "name", tokens: "number" },
    tools.map(({ name, tokens }) => [name, count(tokens)]),
  );
  printLeftOut(terminal, report.leftOut);
  terminal.heading("Tool search");
  terminal.table(
    [
      ["--tool-search", "listed", "searchable", "tokens", "the list"],
      ...modes.map(({ mode, listed, searchable, tokens }) => [
        mode === toolSearch ? `${mode} (shown)` : mode,
        count(listed),
        count(searchable),
        count(tokens),
        mode === "list" ? "can change" : "never changes",
      ]),
    ],
    ["name", "number", "number", "number", "text"],
  );
  terminal.line();
  terminal.line(
    `About ${count(tokens.total)} tokens a request: ${count(tokens.prompt)} of prompt, ${count(tokens.tools)} of tools and skills.`,
  );
  if (servers.some(({ state }) => state === "waiting for approval")) {
    terminal.note('\nTo start the waiting servers, run "saddlery trust", or pass --trust this once.');
  }
  if (diagnostics.length > 0) terminal.note(`\nDiagnostics (${diagnostics.length})`);
  terminal.diagnostics(diagnostics);
}

export async function inspect(
  { workspace, terminal, json }: CommandContext,
  options: {
    convention?: ConventionName;
    toolSearch: ToolSearch;
    trust?: boolean;
    role?: string;
    flow?: string;
  },
): Promise<number> {
  const host = await createHost({
    workspace,
    convention: options.convention,
    trustProject: options.trust,
    watch: false,
    registryOptions: { toolSearch: options.toolSearch },
    poolOptions: { cacheDir: serverCache(workspace), onStatus: serverProgress(terminal) },
  });
  try {
    const report = await host.report({ role: options.role, flow: options.flow });
    if (json) terminal.json(report);
    else print(terminal, report);
    if (json && report.failure) terminal.diagnostics([report.failure]);
    return report.failure ? 1 : 0;
  } finally {
    await host.close();
  }
}
