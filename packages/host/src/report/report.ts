// Says what an agent gets, what it does not, why, and at what cost.
import { basename } from "node:path";
import type { ManifestEntry } from "@saddlery/agents-md";
import { estimateTokens, estimateToolTokens } from "@saddlery/contracts/tokens";
import { type LoadedPlugin, type PluginSummary, summarizePlugin, unusedPlugins } from "@saddlery/plugins";
import type { LoadedSettings } from "@saddlery/workspace";
import type { Shared } from "../shared.js";
import { skillToolName } from "../skills/policy.js";
import { costsOf, modeCosts, tokensOf } from "./costs.js";
import { reportRole, reportRoles } from "./roles.js";
import { reportServers, serversLeftOut, toolsLeftOut } from "./servers.js";
import { reportSkills, skillsLeftOut } from "./skills.js";
import { openTrial, type Trial } from "./trial.js";
import type { LeftOut, Report, ReportedServer, ReportOptions } from "./types.js";

async function reportPlugin(
  { options }: Shared,
  plugin: LoadedPlugin,
  servers: ReportedServer[],
): Promise<PluginSummary> {
  const summary = await summarizePlugin(plugin, options);
  const own = plugin.serverEntries.map((entry) => servers.find(({ name }) => name === entry.name));
  return {
    ...summary,
    // Show a server as on whenever nothing keeps it out of the pool: in a trusted project it runs without approval.
    servers: summary.servers.map((server, index) =>
      own[index] && !own[index].obstacle ? { ...server, state: "on" } : server,
    ),
    tokens: summary.tokens + tokensOf(own.filter((server) => server !== undefined)),
  };
}

function instructionsLeftOut({ path, status, reason, droppedBytes }: ManifestEntry): LeftOut[] {
  if (status === "loaded") return [];
  const otherwise = status === "cut" ? `its last ${droppedBytes} bytes do not fit` : `it is ${status}`;
  return [{ kind: "instructions", name: basename(path), path, reason: reason ?? otherwise }];
}

function pluginLeftOut({ name, root, state, reason }: PluginSummary): LeftOut[] {
  return state === "on" ? [] : [{ kind: "plugin", name, path: root, reason: reason ?? `it is ${state}` }];
}

async function reportOn(shared: Shared, trial: Trial, flow: string): Promise<Report> {
  const { host, options } = shared;
  const { conversation, failure } = trial;
  const tools = trial.listed.map((tool) => ({
    name: tool.name,
    server: tool.origin?.server,
    tokens: estimateToolTokens(tool),
  }));
  const prompt = estimateTokens(trial.prompt.text);
  const tokens = { prompt, tools: tokensOf(tools), total: prompt + tokensOf(tools) };
  const servers = reportServers(shared, trial, tools);
  const skills = await reportSkills(shared, trial, servers);
  const plugins = await Promise.all(host.plugins().map((plugin) => reportPlugin(shared, plugin, servers)));
  const ofRoles = await reportRoles(host, flow);
  conversation.notices.add([
    ...(failure ? [failure] : []),
    ...ofRoles.diagnostics,
    ...unusedPlugins(options.workspace, host.settings()),
  ]);
  return {
    failure,
    role: reportRole(host, trial, flow, ofRoles.roles),
    skills,
    instructions: conversation.prompt.files,
    servers,
    plugins,
    roles: ofRoles.roles,
    tools,
    systemPrompt: trial.prompt.text,
    tokens,
    costs: costsOf(trial, { skills, tools, tokens }, skillToolName(options, host.settings())),
    leftOut: [
      ...serversLeftOut(host, trial, servers),
      ...(await toolsLeftOut(host, trial)),
      ...skillsLeftOut(host, trial, skills),
      ...conversation.prompt.files.flatMap(instructionsLeftOut),
      ...plugins.flatMap(pluginLeftOut),
      ...ofRoles.leftOut,
    ],
    toolSearch: conversation.registry.toolSearch,
    modes: await modeCosts(trial.available),
    diagnostics: conversation.notices.all(),
  };
}

export async function makeReport(
  shared: Shared,
  loaded: LoadedSettings,
  options: ReportOptions,
): Promise<Report> {
  const trial = await openTrial(shared, loaded, options);
  try {
    return await reportOn(shared, trial, options.flow ?? "default");
  } finally {
    trial.close();
  }
}
