/** The project that every job works on, by paths below its root. */
export const PROJECT_FILES: Record<string, string> = {
  ".git/HEAD": "ref: refs/heads/main\n",
  "AGENTS.md": "Use tabs.\n\n@docs/style.md\n",
  "docs/style.md": "Name things plainly.\n",
  "api/AGENTS.md": "Version every route.\n",
  ".claude/rules/sql.md": '---\npaths: ["**/*.{sql,ddl}"]\n---\nNever drop a table.\n',
  ".claude/agents/reviewer.md": "---\ndescription: Reviews.\ntools: [Read, Grep]\n---\nReview it.\n",
  ".agents/skills/tea/SKILL.md":
    "---\nname: tea\nlicense: &text Brew tea.\ndescription: *text\n---\nBrew $ARGUMENTS.\n",
  ".cursor/mcp.json": '{\n  // Keep this.\n  "mcpServers": {},\n}\n',
  ".vscode/mcp.json": '{ "servers" {} }\n',
  ".codex/config.toml": '# Keep this.\nmodel = "o3"\n',
};
