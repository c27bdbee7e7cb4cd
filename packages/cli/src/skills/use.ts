import { findProfile } from "@saddlery/clients";
import { SaddleryError, type SubagentRunner } from "@saddlery/contracts";
import { decodeText } from "@saddlery/contracts/decoding";
import type { Host } from "@saddlery/host";
import { createSkillSession } from "@saddlery/skills-session";
import { createRenderer } from "@saddlery/skills-template";
import { findProject } from "@saddlery/workspace";
import type { CommandContext } from "../context.js";
import { isApproved } from "./approve.js";
import { type CatalogFlags, loadServerSkills, withSkills } from "./host.js";

async function printSkill(
  { workspace, terminal, json, args: [name = "", ...words] }: CommandContext,
  host: Host,
): Promise<void> {
  let subagentText: string | undefined;
  // For a `context: fork` skill, capture the text that its sub-agent's model would get, instead of running it.
  const runner: SubagentRunner = {
    name: "show",
    async run({ systemPrompt, task }) {
      subagentText = systemPrompt === undefined ? task : `${systemPrompt}\n\n${task}`;
      return { text: "" };
    },
  };
  const session = createSkillSession({
    catalog: host.catalog,
    policy: host.policy,
    runner,
    isApproved: (skill) => isApproved(workspace, skill),
    renderer: createRenderer(),
    templateContext: findProfile(host.settings().convention)?.skills?.templatesNeedRole
      ? undefined
      : { cwd: workspace.cwd },
    projectDir: findProject(workspace).root,
  });
  const activation = await session.activate(name, { args: words.join(" ") });
  const text = subagentText ?? activation.text;
  const diagnostics = [
    ...host.diagnostics(),
    ...session.diagnostics().filter(({ code }) => code !== "listing-cut"),
  ];
  if (json) return terminal.json({ ...activation, text, diagnostics });
  if (subagentText !== undefined) terminal.note("This skill runs in a sub-agent, which gets:");
  terminal.verbatim(text);
  terminal.diagnostics(diagnostics);
}

async function printFile(
  { terminal, json, args: [name = ""] }: CommandContext,
  { catalog, policy }: Host,
  path: string,
): Promise<void> {
  const text = decodeText(await createSkillSession({ catalog, policy }).readFile(name, path));
  if (json) terminal.json({ name, path, text });
  else terminal.verbatim(text);
}

export function show(context: CommandContext, flags: CatalogFlags & { file?: string }): Promise<void> {
  const { file } = flags;
  return withSkills(context, flags, (host) =>
    file === undefined ? printSkill(context, host) : printFile(context, host, file),
  );
}

export async function search(
  context: CommandContext,
  flags: CatalogFlags & { limit?: string },
): Promise<void> {
  const { terminal, json, args } = context;
  const limit = Number(flags.limit ?? 5);
  if (!Number.isInteger(limit) || limit < 1 || limit > 20)
    throw new SaddleryError("usage", "--limit takes a whole number from 1 to 20.");
  const skills = await withSkills(context, flags, async (host) => {
    const ofServers = await loadServerSkills(host);
    terminal.diagnostics([...host.diagnostics(), ...ofServers]);
    return createSkillSession({ catalog: host.catalog, policy: host.policy }).search(args.join(" "), {
      limit,
    });
  });
  if (json) terminal.json({ skills });
  else if (skills.length === 0) terminal.note("No skill matches.");
  else
    terminal.table(
      [["name", "description"], ...skills.map(({ name, description }) => [name, description])],
      ["name", "text"],
    );
}
