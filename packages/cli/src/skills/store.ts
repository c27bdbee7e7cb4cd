import { existsSync, lstatSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { SaddleryError } from "@saddlery/contracts";
import { parseSkill } from "@saddlery/skills-core";
import { deleteSkill, importSkill, skillStorePath } from "@saddlery/skills-fs";
import { type StoreTarget, writeAtomically } from "@saddlery/workspace";
import type { CommandContext } from "../context.js";
import type { Scope } from "../options.js";

interface StoreFlags {
  store?: StoreTarget["store"];
  scope?: Scope;
}

function targetOf({ workspace }: CommandContext, flags: StoreFlags): StoreTarget {
  return {
    workspace,
    store: flags.store ?? "saddlery",
    scope: flags.scope ?? "project",
  };
}

/** Whether a skill folder is in use. It is free if it is empty, or holds only temporary files from a killed write. */
function isTaken(folder: string): boolean {
  if (!existsSync(folder)) return false;
  return (
    !lstatSync(folder).isDirectory() ||
    readdirSync(folder).some((name) => !/^SKILL\.md\.\d+-\w+\.tmp$/.test(name))
  );
}

export async function create(
  context: CommandContext,
  flags: StoreFlags & { description?: string },
): Promise<void> {
  const {
    terminal,
    json,
    args: [name = ""],
  } = context;
  const { description = "Say what this skill does, and when to use it." } = flags;
  // JSON strings are valid YAML, and keep a colon or a # from changing the meaning.
  const text = `---\nname: ${JSON.stringify(name)}\ndescription: ${JSON.stringify(description)}\n---\n\n# ${name}\n\n1. Write the first step here.\n`;
  const { skill, diagnostics } = await parseSkill(text, { rules: "kebab-case" });
  if (skill?.name !== name)
    throw new SaddleryError("usage", diagnostics[0]?.message ?? "A name cannot start or end with a space.");
  const target = targetOf(context, flags);
  const path = join(skillStorePath(target), name, "SKILL.md");
  if (isTaken(dirname(path)))
    throw new SaddleryError("skill-exists", `${dirname(path)} exists already. Choose another name.`);
  writeAtomically(path, text, { project: target.scope === "user" ? undefined : target.workspace });
  if (json) terminal.json({ name, path });
  else terminal.line(`Created ${terminal.path(path)}`);
}

export async function add(context: CommandContext, flags: StoreFlags & { replace?: boolean }): Promise<void> {
  const {
    terminal,
    json,
    args: [folder = ""],
  } = context;
  const imported = await importSkill(targetOf(context, flags), folder, { replace: flags.replace });
  if (json) return terminal.json(imported);
  terminal.line(`Imported ${imported.name} to ${terminal.path(imported.path)}`);
  terminal.diagnostics(imported.diagnostics);
}

/** Removes the stored skill of this name, or else the installed one: the same order in which skills load. */
export async function remove(
  context: CommandContext,
  flags: StoreFlags & { force?: boolean },
): Promise<void> {
  const {
    terminal,
    json,
    args: [name = ""],
  } = context;
  let path: string;
  try {
    path = await deleteSkill(targetOf(context, flags), name);
  } catch (error) {
    const isMissing = error instanceof SaddleryError && error.code === "skill-not-found";
    if (!isMissing || flags.store !== undefined) throw error;
    if (await (await import("../install/install.js")).removeInstalledSkill(context, flags)) return;
    const store = skillStorePath(targetOf(context, flags));
    throw new SaddleryError(
      "skill-not-found",
      `There is no "${name}" in ${store} or in saddlery.lock. Only skills in those can be removed.`,
    );
  }
  if (json) terminal.json({ name, path });
  else terminal.line(`Removed ${terminal.path(path)}`);
}
