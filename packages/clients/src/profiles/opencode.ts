import type { Place, ScopedPlace } from "../place.js";
import type { ClientProfile } from "../profile.js";

export const opencodeConfig: Place = { in: "xdgConfig", path: "opencode" };
const opencodeFiles = ["opencode.jsonc", "opencode.json"];
const opencodeProject: Place = { in: "upward", unless: ["OPENCODE_DISABLE_PROJECT_CONFIG"] };
const opencodeManaged: Place = {
  in: "system",
  path: "etc/opencode",
  darwin: { in: "system", path: "Library/Application Support/opencode" },
  win32: { in: "system", path: "ProgramData/opencode" },
};
/** Outside a repository it reads the folders above `cwd` too. */
const opencodeInProject = (path: string[]): ScopedPlace[] =>
  (["upward", "enclosing"] as const).map((base) => ({
    ...opencodeProject,
    scope: "project",
    in: base,
    path,
  }));
const opencodeSettings: ScopedPlace[] = [
  { scope: "managed", in: opencodeManaged, path: opencodeFiles },
  { scope: "user", in: { variable: "OPENCODE_CONFIG_DIR" }, path: ["opencode.jsonc", "opencode.json"] },
  { scope: "user", in: "home", path: [".opencode/opencode.jsonc", ".opencode/opencode.json"] },
  ...opencodeInProject([".opencode/opencode.jsonc", ".opencode/opencode.json"]),
  ...opencodeInProject(opencodeFiles),
  { scope: "user", variable: "OPENCODE_CONFIG" },
  { scope: "user", in: opencodeConfig, path: ["opencode.jsonc", "opencode.json", "config.json"] },
];
const opencodeAgents = {
  owner: "agents",
  path: ".agents/skills",
  unless: ["OPENCODE_DISABLE_EXTERNAL_SKILLS"],
};
const opencodeClaude = {
  owner: "claude",
  path: ".claude/skills",
  unless: [
    "OPENCODE_DISABLE_EXTERNAL_SKILLS",
    "OPENCODE_DISABLE_CLAUDE_CODE",
    "OPENCODE_DISABLE_CLAUDE_CODE_SKILLS",
  ],
};
const opencodeProjectSkills = {
  scope: "project",
  in: "enclosing",
  unless: ["OPENCODE_DISABLE_PROJECT_CONFIG"],
  skipsDotFolders: true,
} as const;
const opencodeUserSkills = { scope: "user", skipsDotFolders: true } as const;

export const opencode: ClientProfile = {
  name: "opencode",
  title: "opencode",
  settings: opencodeSettings,
  asMcpClient: { announcesAs: "opencode" },
  skills: {
    evidence: "run",
    rank: 4,
    // opencode's choice between two skills with one name varies from run to run, so here the more specific place wins.
    locations: [
      { scope: "host", in: { variable: "OPENCODE_CONFIG_DIR" }, path: ["skills", "skill"], inAll: "last" },
      { ...opencodeProjectSkills, path: ".opencode/skills" },
      { ...opencodeProjectSkills, path: ".opencode/skill", inAll: "last" },
      { scope: "project", in: "enclosing", ...opencodeAgents },
      { scope: "project", in: "enclosing", ...opencodeClaude },
      { ...opencodeUserSkills, in: opencodeConfig, path: "skills" },
      { ...opencodeUserSkills, in: opencodeConfig, path: "skill", inAll: "last" },
      { scope: "user", in: "home", ...opencodeAgents },
      { scope: "user", in: "home", ...opencodeClaude },
      { ...opencodeUserSkills, in: "home", path: [".opencode/skills", ".opencode/skill"], inAll: "last" },
      {
        ...opencodeUserSkills,
        setting: { key: ["skills", "paths"], from: "cwd", replaces: true },
        inAll: "last",
      },
    ],
    requires: ["name", "description"],
    exactFileName: true,
    searchesSkillFolders: true,
    switches: [
      { shape: "flag", key: ["tools", "skill"], is: false },
      { shape: "permissions", key: ["permission"], tool: "skill" },
      { shape: "flag", key: ["agent", "build", "tools", "skill"], is: false },
      { shape: "permissions", key: ["agent", "build", "permission"], tool: "skill" },
    ],
    settingsVariables: [
      { name: "OPENCODE_PERMISSION", key: "permission" },
      { name: "OPENCODE_CONFIG_CONTENT" },
    ],
    unsupportedSettings: [["skills", "urls"]],
  },
  instructions: {
    evidence: "run",
    global: [
      {
        files: [
          { in: { in: opencodeConfig, variable: "OPENCODE_CONFIG_DIR" }, path: "AGENTS.md" },
          { in: "home", path: ".claude/CLAUDE.md" },
        ],
        emptyCounts: true,
      },
    ],
    project: [
      "AGENTS.md",
      { files: ["CLAUDE.md"], unless: ["AGENTS.md"], emptyCounts: true },
      { files: ["CONTEXT.md"], unless: ["AGENTS.md", "CLAUDE.md"], emptyCounts: true },
    ],
    nested: [{ files: ["AGENTS.md", "CLAUDE.md", "CONTEXT.md"], emptyCounts: true }],
    staysInCwd: true,
    ancestors: "without-git",
    order: "nearest-first",
    settings: {
      listed: { key: ["instructions"] },
      switches: [
        {
          variables: ["OPENCODE_DISABLE_CLAUDE_CODE", "OPENCODE_DISABLE_CLAUDE_CODE_PROMPT"],
          stopsFiles: ["CLAUDE.md"],
        },
        { variables: ["OPENCODE_DISABLE_PROJECT_CONFIG"], stopsScopes: ["project"] },
      ],
    },
  },
  mcp: {
    evidence: "run",
    locations: [
      { scope: "managed", in: opencodeManaged, path: opencodeFiles, onlyIf: "named" },
      {
        scope: "user",
        in: { variable: "OPENCODE_CONFIG_DIR" },
        path: opencodeFiles,
        takesNew: false,
        onlyIf: "named",
      },
      {
        scope: "user",
        in: { in: "home", path: ".opencode" },
        path: opencodeFiles,
        takesNew: false,
        onlyIf: "named",
      },
      {
        scope: "project",
        in: { in: opencodeProject, path: ".opencode" },
        path: opencodeFiles,
        farthestFirst: true,
        takesNew: false,
        onlyIf: "named",
      },
      { scope: "project", in: opencodeProject, path: opencodeFiles },
      { scope: "user", variable: "OPENCODE_CONFIG", takesNew: false, onlyIf: "named" },
      { scope: "user", in: opencodeConfig, path: opencodeFiles },
      { scope: "user", in: opencodeConfig, path: "config.json", takesNew: false, onlyIf: "named" },
    ],
    key: "mcp",
    nested: {
      key: "servers",
      dialect: {
        flag: "disabled",
        fields: {
          timeoutMs: { key: "timeout", readOnly: true },
          "oauth.clientId": { key: "oauth.clientId", readOnly: true },
          "oauth.clientSecret": { key: "oauth.clientSecret", readOnly: true },
          "oauth.scope": { key: "oauth.scope", readOnly: true },
          "oauth.callbackPort": { key: "oauth.callbackPort", readOnly: true },
        },
      },
    },
    merge: "fields-if-complete",
    startsIn: "cwd",
    dialect: {
      variables: ["{env:VAR}"],
      flag: "enabled",
      heedsBothFlags: true,
      types: { stdio: "local", http: "remote", sse: "remote" },
      commandIsList: true,
      fields: {
        args: false,
        env: "environment",
        cwd: "cwd",
        timeoutMs: "timeout",
        "oauth.clientId": "oauth.clientId",
        "oauth.clientSecret": "oauth.clientSecret",
        "oauth.scope": "oauth.scope",
        "oauth.callbackPort": "oauth.callbackPort",
      },
      oauth: { redirectKey: "oauth.redirectUri" },
    },
    unappliedKeys: ["tools"],
  },
  permissions: { evidence: "read", unreadAt: [["permission"], ["tools"]] },
};
