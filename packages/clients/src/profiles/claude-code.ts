import type { InstructionSetting } from "../facets/instructions.js";
import type { Place, ScopedPlace } from "../place.js";
import type { ClientProfile } from "../profile.js";
import type { RuleDialect } from "../rule-dialect.js";

export const claudeConfig: Place = { in: "home", path: ".claude", variable: "CLAUDE_CONFIG_DIR" };
const claudeManaged: Place = {
  in: "system",
  path: "etc/claude-code",
  darwin: { in: "system", path: "Library/Application Support/ClaudeCode" },
  win32: { in: "system", path: "Program Files/ClaudeCode" },
};
const claudeSettings: ScopedPlace[] = [
  { scope: "managed", in: claudeManaged, path: ["managed-settings.d/*.json", "managed-settings.json"] },
  { scope: "project", in: "mainCheckout", path: ".claude/settings.local.json" },
  { scope: "project", in: "cwd", path: [".claude/settings.local.json", ".claude/settings.json"] },
  { scope: "user", in: claudeConfig, path: "settings.json" },
];
const claudePlugins: Place = { in: claudeConfig, path: "plugins", variable: "CLAUDE_CODE_PLUGIN_CACHE_DIR" };
const claudeSkills = { maxDepth: 1, keepsNamesakes: true } as const;
const claudeCommands = { kind: "commands", keepsNamesakes: true } as const;
const claudeFiles = ["CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"];
const claudeRules: RuleDialect = {
  endings: [".md"],
  fields: ["paths"],
  globsForAll: ["**"],
  globStyle: "gitignore-folders",
};
const claudeMode: InstructionSetting = {
  key: ["pluginConfigs", "agents-md@builtin", "options", "instructionFiles"],
  ignoresProject: true,
};
const claudeOldMode: InstructionSetting = {
  key: ["pluginConfigs", "agents-md@builtin", "options", "projectInstructions"],
  ignoresProject: true,
};
const claudeState: Place = { in: { in: "home", variable: "CLAUDE_CONFIG_DIR" }, path: ".claude.json" };
/**
 * The root's files are added, though Claude Code does not read them from a sub-folder or a worktree. So what is
 * turned off at the root stays off in the whole project.
 */
const claudeSwitchFiles: ScopedPlace[] = [
  ...claudeSettings,
  { scope: "project", in: "root", path: [".claude/settings.local.json", ".claude/settings.json"] },
];
const words = (text: string): string[] => text.trim().split(/\s+/);

export const claudeCode: ClientProfile = {
  name: "claude-code",
  shortName: "claude",
  title: "Claude Code",
  settings: claudeSettings,
  plugins: [{ scope: "user", in: claudePlugins, path: "cache" }],
  pluginInstalls: {
    evidence: "run",
    layout: "index",
    index: { in: claudePlugins, path: "installed_plugins.json" },
    marketplaces: { in: claudePlugins, path: "known_marketplaces.json" },
    data: { in: claudePlugins, path: "data" },
    switchesKey: "enabledPlugins",
    optionsKey: "pluginConfigs",
    serverName: "plugin:{plugin}:{server}",
    ownEntries: [".in_use", ".orphaned_at"],
  },
  pluginFormat: {
    evidence: "run",
    rank: 1,
    manifest: ".claude-plugin/plugin.json",
    manifestIsOptional: true,
    pathsStartWithDot: true,
    namesSkillsByFolder: true,
    parts: {
      skills: { key: "skills", defaults: ["skills"], adds: true },
      commands: { key: "commands", defaults: ["commands"] },
      roles: { key: "agents", defaults: ["agents"] },
      servers: { key: "mcpServers", defaults: [".mcp.json"], adds: true },
      hooks: { key: "hooks", defaults: ["hooks/hooks.json"], adds: true },
    },
    settings: { key: "userConfig", shape: "map" },
    notRun: [
      { what: "language servers", key: "lspServers", path: ".lsp.json" },
      { what: "programs for the PATH", path: "bin" },
      { what: "output styles", key: "outputStyles", path: "output-styles" },
      { what: "workflows", key: "workflows", path: "workflows" },
      { what: "monitors", key: "monitors", path: "monitors" },
      { what: "themes", key: "themes", path: "themes" },
      { what: "channels", key: "channels" },
      { what: "experimental parts", key: "experimental" },
      { what: "settings for the client", key: "settings", path: "settings.json" },
      { what: "dependencies on other plugins", key: "dependencies" },
    ],
    variables: {
      root: ["CLAUDE_PLUGIN_ROOT"],
      data: ["CLAUDE_PLUGIN_DATA"],
      project: ["CLAUDE_PROJECT_DIR"],
      settingPrefix: "user_config.",
      settingEnvPrefix: "CLAUDE_PLUGIN_OPTION_",
      isExported: true,
      fillsText: true,
    },
    marketplace: ".claude-plugin/marketplace.json",
  },
  asMcpClient: { announcesAs: "claude-code", patienceMs: 2000 },
  skills: {
    evidence: "run",
    rank: 1,
    // Unlike in most clients, a personal skill overrides the project's.
    locations: [
      { scope: "managed", in: claudeManaged, path: ".claude/skills", ...claudeSkills },
      { scope: "user", in: claudeConfig, path: "skills", ...claudeSkills },
      { scope: "project", in: "enclosing", path: ".claude/skills", ...claudeSkills },
      {
        scope: "project",
        in: "mainCheckout",
        path: ".claude/skills",
        unlessRootHas: ".claude/skills",
        inAll: false,
        ...claudeSkills,
      },
      { scope: "user", in: claudeConfig, path: "commands", ...claudeCommands },
      { scope: "project", in: "enclosing", path: ".claude/commands", ...claudeCommands },
      {
        scope: "project",
        in: "mainCheckout",
        path: ".claude/commands",
        unlessRootHas: ".claude/commands",
        inAll: false,
        ...claudeCommands,
      },
      { scope: "project", kind: "subfolders", path: ".claude/skills", keepsNamesakes: true },
    ],
    placeAliases: true,
    exactFileName: true,
    arguments: "shell",
    argumentsInAll: "named",
    inheritsTools: true,
    switches: [
      {
        shape: "states",
        key: ["skillOverrides"],
        states: { on: "on", "name-only": "name-only", "user-invocable-only": "user-only", off: "off" },
      },
    ],
  },
  instructions: {
    evidence: "run",
    global: [
      { files: [{ in: claudeManaged, path: "CLAUDE.md" }], isManaged: true },
      { rules: { in: claudeManaged, path: ".claude/rules" }, ...claudeRules, isManaged: true },
      { files: [{ in: claudeConfig, path: "CLAUDE.md" }] },
      { rules: { in: claudeConfig, path: "rules" }, ...claudeRules },
    ],
    project: [
      "CLAUDE.md",
      ".claude/CLAUDE.md",
      { rules: ".claude/rules", ...claudeRules },
      { files: ["CLAUDE.local.md"], isUntracked: true },
      { files: ["AGENTS.md"], unless: claudeFiles, skipsRepeats: true },
      { files: [".claude/AGENTS.md"], unless: claudeFiles, skipsRepeats: true },
    ],
    nested: [
      ...claudeFiles,
      { rules: ".claude/rules", ...claudeRules },
      { files: ["AGENTS.md"], unless: claudeFiles, skipsRepeats: true },
      { files: [".claude/AGENTS.md"], unless: claudeFiles, skipsRepeats: true },
    ],
    ancestors: "all",
    staysInCwd: true,
    keepsRulesWithFolder: true,
    strips: ["header", "comments"],
    imports: { depth: 4, spelling: "word", onlyInCwd: true },
    settings: {
      excludes: { key: ["claudeMdExcludes"] },
      switches: [
        { setting: { ...claudeMode, is: ["claude-md"] }, stopsFiles: ["AGENTS.md"] },
        { setting: { ...claudeMode, is: ["claude-md-and-agents-md"] }, liftsUnless: true },
        { setting: { ...claudeMode, is: ["managed-only"] }, stopsScopes: ["user", "project"] },
        { setting: { ...claudeOldMode, is: ["claude"] }, stopsFiles: ["AGENTS.md"] },
        { setting: { ...claudeOldMode, is: ["both"] }, liftsUnless: true },
        { setting: { ...claudeOldMode, is: ["none"] }, stopsScopes: ["user", "project"] },
        { setting: { key: ["enabledPlugins", "agents-md@builtin"], is: [false] }, stopsFiles: ["AGENTS.md"] },
        { variables: ["CLAUDE_CODE_DISABLE_CLAUDE_MDS"], stopsScopes: ["managed", "user", "project"] },
      ],
      unsupported: [{ key: ["claudeMd"] }, { variable: "CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD" }],
    },
  },
  roles: {
    evidence: "run",
    rank: 3,
    locations: [
      // `all` leaves these out. They could replace a role that an existing program relies on, and so lift its limits.
      { scope: "managed", in: claudeManaged, path: ".claude/agents", inAll: false },
      { scope: "project", in: "enclosing", path: ".claude/agents" },
      {
        scope: "project",
        in: "mainCheckout",
        path: ".claude/agents",
        unlessRootHas: ".claude/agents",
        inAll: false,
      },
      { scope: "user", in: claudeConfig, path: "agents" },
    ],
  },
  mcp: {
    evidence: "run",
    locations: [
      { scope: "managed", in: claudeManaged, path: "managed-mcp.json", exclusive: true, onlyIf: "named" },
      // Its "local" scope: the user's own servers for this project.
      {
        scope: "user",
        in: claudeState,
        key: ["projects", { in: "mainCheckout" }, "mcpServers"],
        takesNew: false,
        onlyIf: "named",
      },
      {
        scope: "user",
        in: claudeState,
        key: ["projects", { in: "root" }, "mcpServers"],
        takesNew: false,
        onlyIf: "unnamed",
      },
      { scope: "project", in: "upward", path: ".mcp.json" },
      { scope: "project", in: "ancestors", path: ".mcp.json", takesNew: false, onlyIf: "named" },
      { scope: "user", in: claudeState },
    ],
    startsIn: "cwd",
    dialect: {
      fields: {
        timeoutMs: "timeout",
        "oauth.clientId": "oauth.clientId",
        "oauth.callbackPort": "oauth.callbackPort",
        "oauth.scope": "oauth.scopes",
        alwaysLoad: "alwaysLoad",
      },
      oauth: { callbackHost: "localhost" },
      transportKeys: ["headersHelper"],
    },
    switches: [
      {
        files: [claudeState],
        key: ["projects", { in: "mainCheckout" }, "disabledMcpServers"],
        kind: "deny-list",
        notes: { user: "Claude Code turns a server off for one project at a time, here this one." },
      },
      { files: [claudeState], key: ["projects", { in: "root" }, "disabledMcpServers"], kind: "deny-list" },
      {
        files: [claudeState],
        key: ["projects", { in: "mainCheckout" }, "disabledMcpjsonServers"],
        kind: "deny-list",
        scope: "project",
      },
      { files: claudeSwitchFiles, key: ["disabledMcpjsonServers"], kind: "deny-list", scope: "project" },
    ],
    rules: { files: claudeSwitchFiles, allowed: "allowedMcpServers", denied: "deniedMcpServers" },
    mistakenFiles: [
      ...claudeSwitchFiles,
      { in: "root", path: [".claude/mcp.json", ".claude/.mcp.json"] },
      { in: claudeConfig, path: ["mcp.json", ".mcp.json"] },
    ],
  },
  permissions: {
    evidence: "run",
    rulesAt: ["permissions"],
    limits: {
      protectedPaths: words(`
        .git .claude .vscode .idea .husky .cargo .devcontainer .yarn .mvn **/.config/git **/.docker/config.json
        .gitconfig .gitmodules .mcp.json .claude.json .devcontainer.json .ripgreprc .envrc .profile
        .bashrc .bash_{profile,login,aliases,logout} .zshrc .zshenv .zprofile .zlogin .zlogout
        .npmrc .yarnrc .yarnrc.yml .pnp.cjs .pnp.loader.mjs .pnpmfile.{cjs,mjs} {,.}bunfig.toml
        .bazelrc .bazelversion .bazeliskrc {gradle,maven}-wrapper.properties pyrightconfig.json
        {,.}lefthook.{yml,yaml} .pre-commit-config.{yml,yaml}
      `),
      fileCommands: words(`
        awk base64 cat cd cmp column comm cp cut diff egrep expand fgrep file find fmt fold gawk grep head
        hexdump jq ls md5sum mkdir mv nl numfmt od paste pr rev rg rm rmdir sed sha1sum sha256sum sort stat
        strings tac tail tee touch tsort unexpand uniq wc
      `),
      exactOnly: [
        ...words(`
          . alias awk chrt eval exec export flock gawk ionice ltrace man nsenter script setsid source
          strace taskset trap unshare watch
        `).map((program) => `${program} *`),
        ...["cp -*", "cp * -*", "mv -*", "mv * -*", "jq -f*", "jq * -f*", "jq *--*file*", "jq *-L*"],
        ...[
          "find *-delete*",
          "find *-exec*",
          "find *-ok*",
          "find *-fprint*",
          "find *-fls*",
          "find *-files0*",
        ],
        ...["git *--no-index*", "*/proc/*"],
      ],
      safeVariables: words(
        "CI NODE_ENV TZ TERM NO_COLOR FORCE_COLOR RUST_LOG RUST_BACKTRACE PYTHONUNBUFFERED",
      ),
    },
  },
};
