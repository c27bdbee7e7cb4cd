// Agent Plugins 1.0.0, the neutral format. It is strict where the clients' own are forgiving.
import { join } from "node:path";
import { isRecord, SaddleryError } from "@saddlery/contracts";
import { MAX_SERVERS } from "../limits.js";
import { type Data, failure, textOf } from "../reading/data-file.js";
import type { NotRun, PluginFolder, PluginFormat, PluginServer } from "../types.js";
import { decodeNeutralServer, NEUTRAL_VARIABLES } from "./agent-plugins-server.js";

const SCHEMAS = "https://agent-plugins.org/schemas/";
const MANIFEST_SCHEMA = `${SCHEMAS}1.0.0/plugin.schema.json`;
const SERVERS_SCHEMA = `${SCHEMAS}1.0.0/mcp.schema.json`;
const NAME = /^(?!.*(?:--|\.\.))[a-z0-9](?:[a-z0-9.-]{0,62}[a-z0-9])?$/;
const TEXT_FIELDS = ["version", "description", "homepage", "repository", "license"];
const FIELDS = ["$schema", "name", "author", "keywords", "extensions", ...TEXT_FIELDS];

const isText = (value: unknown): boolean => typeof value === "string";
const isAuthor = (value: unknown): boolean =>
  isRecord(value) &&
  Object.entries(value).every(([key, item]) => ["name", "email", "url"].includes(key) && isText(item));

function violationIn(manifest: Data): string | undefined {
  const { $schema, name, author = {}, keywords = [] } = manifest;
  if ($schema !== MANIFEST_SCHEMA)
    return `"$schema" must be ${MANIFEST_SCHEMA}, the one version that is known`;
  if (typeof name !== "string" || !NAME.test(name))
    return '"name" must be 1 to 64 of a-z, 0-9, "." and "-", with a letter or digit at both ends, and no "--" or ".."';
  if (!isAuthor(author)) return '"author" may hold only the texts "name", "email" and "url"';
  if (!Array.isArray(keywords) || !keywords.every(isText)) return '"keywords" must be a list of texts';
  const misfit = TEXT_FIELDS.find((field) => field in manifest && !isText(manifest[field]));
  return misfit && `"${misfit}" must be text`;
}

async function serverEntries(folder: PluginFolder): Promise<Data> {
  const data = await folder.readData("mcp.json");
  if (!data) return {};
  const { $schema, mcpServers, ...others } = data;
  if ($schema !== SERVERS_SCHEMA)
    throw new Error(`"$schema" must be ${SERVERS_SCHEMA}, so no server is loaded.`);
  if (!isRecord(mcpServers) || Object.keys(others).length > 0)
    throw new Error('Only "$schema" and the object "mcpServers" may be here, so no server is loaded.');
  if (Object.keys(mcpServers).length > MAX_SERVERS)
    throw new SaddleryError(
      "config-too-large",
      `A plugin may have ${MAX_SERVERS} servers, so none is loaded.`,
    );
  return mcpServers;
}

async function readServers(folder: PluginFolder): Promise<PluginServer[]> {
  const path = join(folder.root, "mcp.json");
  const entries = await serverEntries(folder).catch((error: unknown) => {
    folder.report(failure(error, path, "config-invalid"));
    return {};
  });
  return Object.entries(entries).flatMap(([name, entry]) => {
    const decoded = decodeNeutralServer(entry);
    if (typeof decoded !== "string") return { name, config: decoded, path };
    const message = `The server "${name}" was skipped: ${decoded}.`;
    folder.report({ code: "server-invalid", severity: "error", path, message });
    return [];
  });
}

/** Reads `plugin.json` if its `$schema` is that of Agent Plugins. Another tool uses the same file name. */
async function readManifest(folder: PluginFolder): Promise<Data | undefined> {
  const manifest = await folder.readData("plugin.json");
  return textOf(manifest?.$schema)?.startsWith(SCHEMAS) ? manifest : undefined;
}

export const agentPlugins: PluginFormat = {
  name: "agent-plugins",
  async read(folder) {
    const manifest = await readManifest(folder);
    if (!manifest) return undefined;
    const path = join(folder.root, "plugin.json");
    const violation = violationIn(manifest);
    if (violation) throw new Error(`In ${path}, ${violation}.`);
    const ignore = (message: string): void =>
      folder.report({ code: "plugin-field-ignored", severity: "warning", path, message });
    for (const key of Object.keys(manifest))
      if (!FIELDS.includes(key)) ignore(`"${key}" is no field of Agent Plugins 1.0, and is ignored.`);
    const { extensions = {} } = manifest;
    if (!isRecord(extensions)) ignore('"extensions" must be an object, and is ignored.');
    const vendors = isRecord(extensions) ? Object.keys(extensions) : [];
    return {
      name: String(manifest.name),
      version: textOf(manifest.version),
      description: textOf(manifest.description),
      skills: folder.find("skills") ? ["skills"] : [],
      skillRules: "standard",
      servers: await readServers(folder),
      notRun: vendors.map((vendor): NotRun => ({ what: `the extension ${vendor}`, path })),
      variables: NEUTRAL_VARIABLES,
    };
  },
};
