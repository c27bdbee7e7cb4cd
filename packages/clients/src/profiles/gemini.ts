import type { Place, ScopedPlace } from "../place.js";
import type { ClientProfile } from "../profile.js";

const geminiHome: Place = { in: "home", variable: "GEMINI_CLI_HOME" };
export const geminiConfig: Place = { in: geminiHome, path: ".gemini" };
const geminiSystem: Place = {
  in: "system",
  path: "etc/gemini-cli",
  darwin: { in: "system", path: "Library/Application Support/GeminiCli" },
  win32: { in: "system", path: "ProgramData/gemini-cli" },
};
const geminiOverrides: Place = {
  in: geminiSystem,
  path: "settings.json",
  variable: "GEMINI_CLI_SYSTEM_SETTINGS_PATH",
};
const geminiDefaults: Place = {
  in: geminiSystem,
  path: "system-defaults.json",
  variable: "GEMINI_CLI_SYSTEM_DEFAULTS_PATH",
};
const geminiSettings: ScopedPlace[] = [
  { scope: "managed", in: geminiOverrides },
  { scope: "project", in: "cwd", path: ".gemini/settings.json" },
  { scope: "user", in: geminiConfig, path: "settings.json" },
  { scope: "managed", in: geminiDefaults },
];
/**
 * This is more than Gemini CLI reads from a sub-folder, so that what is turned off at the root stays off in the
 * whole project.
 */
const geminiSwitchFiles: Place[] = [...geminiSettings, { in: "root", path: ".gemini/settings.json" }];

export const gemini: ClientProfile = {
  name: "gemini",
  title: "Gemini CLI",
  settings: geminiSettings,
  plugins: [{ scope: "user", in: geminiConfig, path: "extensions" }],
  pluginInstalls: {
    evidence: "run",
    layout: "folders",
    originFile: ".gemini-extension-install.json",
    switchesFile: "extension-enablement.json",
    valuesFile: ".env",
  },
  pluginFormat: {
    evidence: "read",
    rank: 4,
    manifest: "gemini-extension.json",
    requires: ["version"],
    namePattern: "^[A-Za-z0-9-]+$",
    parts: {
      skills: { defaults: ["skills"] },
      commands: { defaults: ["commands"] },
      roles: { defaults: ["agents"] },
      rules: { key: "contextFileName", defaults: ["GEMINI.md"] },
      servers: { key: "mcpServers", defaults: [] },
      hooks: { defaults: ["hooks/hooks.json"] },
    },
    settings: { key: "settings", shape: "list" },
    notRun: [
      { what: "exclusions of the client's tools", key: "excludeTools" },
      { what: "policies", path: "policies" },
      { what: "themes", key: "themes" },
    ],
    variables: { root: ["extensionPath"], project: ["workspacePath"], separator: ["/", "pathSeparator"] },
  },
  asMcpClient: { announcesAs: "gemini-cli-mcp-client" },
  skills: {
    evidence: "run",
    rank: 3,
    locations: [
      { scope: "project", in: "cwd", path: ".agents/skills", owner: "agents" },
      { scope: "project", in: "cwd", path: ".gemini/skills" },
      { scope: "user", in: geminiHome, path: ".agents/skills", owner: "agents" },
      { scope: "user", in: geminiConfig, path: "skills" },
    ],
    maxDepth: 1,
    requires: ["name", "description"],
    exactFileName: true,
    skipsDotFolders: true,
    switches: [
      { shape: "names", key: ["skills", "disabled"], isLoose: true },
      { shape: "flag", key: ["skills", "enabled"], is: false },
    ],
  },
  instructions: {
    evidence: "run",
    global: [{ files: [{ in: geminiConfig, path: "GEMINI.md" }] }],
    project: ["GEMINI.md"],
    staysInCwd: true,
    order: "by-path",
    imports: { depth: 5, spelling: "exact", confinesGlobal: true },
    settings: {
      fileNames: { key: ["context", "fileName"], globalFolder: geminiConfig },
      rootMarkers: { key: ["context", "memoryBoundaryMarkers"] },
      unsupported: [{ key: ["context", "includeDirectories"] }],
    },
  },
  mcp: {
    evidence: "run",
    locations: [
      // It reads an administrator's files only if nobody else can write to them.
      { scope: "managed", in: geminiOverrides, onlyIf: "never" },
      { scope: "project", in: "cwd", path: ".gemini/settings.json", onlyIf: "named" },
      { scope: "project", in: "root", path: ".gemini/settings.json", takesNew: false, onlyIf: "unnamed" },
      { scope: "user", in: geminiConfig, path: "settings.json" },
      { scope: "managed", in: geminiDefaults, onlyIf: "never" },
    ],
    dialect: {
      variables: ["${VAR}", "${VAR:-default}", "$VAR", "%VAR%"],
      types: { http: "http", sse: "sse" },
      bareUrl: "either",
      fields: {
        url: [{ key: "httpUrl", transport: "http", readOnly: true }, { key: "url" }],
        cwd: "cwd",
        timeoutMs: "timeout",
        includeTools: "includeTools",
        excludeTools: "excludeTools",
        "oauth.clientId": "oauth.clientId",
        "oauth.clientSecret": "oauth.clientSecret",
        "oauth.scope": { key: "oauth.scopes", isList: true },
      },
      oauth: { callbackHost: "localhost", redirectKey: "oauth.redirectUri" },
      cosmeticKeys: ["oauth.enabled"],
    },
    switches: [
      {
        files: [{ in: geminiConfig, path: "mcp-server-enablement.json" }],
        key: [{ server: "lowercase-name" }, "enabled"],
        kind: "enabled",
        notes: {
          project: "Gemini CLI turns off every server of this name, in all projects.",
          user: "Gemini CLI turns off every server of this name, in all projects.",
        },
      },
      { files: geminiSwitchFiles, key: ["mcp", "excluded"], kind: "deny-list" },
      { files: geminiSwitchFiles, key: ["mcp", "allowed"], kind: "allow-list" },
      // An administrator's server replaces any other of the same name, so its map acts as a deny list.
      { files: [geminiOverrides], key: ["mcpServers"], kind: "deny-list" },
    ],
  },
  permissions: {
    evidence: "read",
    unreadAt: [
      ["tools", "allowed"],
      ["tools", "core"],
      ["tools", "exclude"],
    ],
  },
};
