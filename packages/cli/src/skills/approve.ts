import { SaddleryError, type Workspace } from "@saddlery/contracts";
import { escapeInvisible } from "@saddlery/contracts/internal";
import type { RemoteSkill, RemoteSkillId } from "@saddlery/skills-core";
import { skillApproval } from "@saddlery/skills-mcp";
import { openTrustStore } from "@saddlery/workspace";
import type { CommandContext } from "../context.js";
import { withSkills } from "./host.js";

export async function isApproved(workspace: Workspace, remote: RemoteSkillId): Promise<boolean> {
  const approval = skillApproval(remote);
  return approval !== undefined && openTrustStore(workspace).isApproved(approval);
}

/** What approving a skill lets happen, a line each. */
function detailsOf({ server, uri, files = [], requests }: RemoteSkill): string[] {
  const { allowedTools, context, model } = requests;
  return [
    `from the MCP server "${server}", at ${uri}`,
    ...files.map(({ path, size }) => `has ${path} (${size} bytes)`),
    "may have the agent run code, as far as your permission rules allow",
    ...(allowedTools?.length ? [`asks for the tools ${allowedTools.join(", ")}`] : []),
    ...(context === "fork" ? [`runs in a sub-agent${model ? `, on the model ${model}` : ""}`] : []),
  ];
}

/** Finds the named skill of an MCP server. Approving sets `isFresh`, since a cached list might be out of date. */
async function findRemote(
  context: CommandContext,
  flags: { trust?: boolean; isFresh?: boolean },
): Promise<{ name: string; remote: RemoteSkill }> {
  const [wanted = ""] = context.args;
  const skill = await withSkills(context, flags, async ({ catalog }) => catalog.find?.(wanted));
  if (!skill)
    throw new SaddleryError(
      "skill-not-found",
      `There is no skill "${wanted}". Name one of a server, as SERVER:NAME or SERVER:URI.`,
    );
  if (!skill.remote)
    throw new SaddleryError(
      "usage",
      `"${wanted}" does not come from an MCP server, so it needs no approval.`,
    );
  return { name: skill.name, remote: skill.remote };
}

/**
 * Withdraws an approval. The form `SERVER:URI` does not contact the server, so it also works for a skill that is no
 * longer offered.
 */
async function revoke(context: CommandContext, flags: { trust?: boolean }): Promise<number> {
  const { workspace, terminal, json, args } = context;
  const [, server, uri] = /^(.+):([a-z][\w+.-]*:.+\/SKILL\.md)$/i.exec(args[0] ?? "") ?? [];
  const skill = server && uri ? { server, uri } : (await findRemote(context, flags)).remote;
  // An approval's id is the same for every version.
  const id = skillApproval({ ...skill, version: "" })?.id ?? "";
  const revoked = await openTrustStore(workspace).revoke([id]);
  if (json) terminal.json({ revoked });
  else terminal.line(`Approvals withdrawn: ${revoked.length}.`);
  return 0;
}

export async function approve(
  context: CommandContext,
  flags: { yes?: boolean; revoke?: boolean; trust?: boolean },
): Promise<number> {
  const { workspace, terminal, json } = context;
  if (flags.revoke) return revoke(context, flags);
  const { name, remote } = await findRemote(context, { ...flags, isFresh: true });
  const approval = skillApproval(remote);
  if (!approval)
    throw new SaddleryError(
      "skill-forbidden",
      `The server makes "${name}" on demand, so it has no content to approve. You are asked about each call that it may be behind.`,
    );

  const details = detailsOf(remote);
  const shown = [name, ...details.map((detail) => `  ${detail}`), ""].map(escapeInvisible);
  for (const line of shown) (json ? terminal.note : terminal.line)(line);
  const isAgreed =
    flags.yes ||
    (terminal.isInteractive && /^y(es)?$/i.test(await terminal.ask("Approve it for this project? [y/N] ")));
  if (isAgreed) await openTrustStore(workspace).approve([approval]);
  if (json) terminal.json({ [isAgreed ? "approved" : "waiting"]: [{ name, details }] });
  else if (isAgreed) terminal.line("Approved. Any change to its files withdraws this.");
  if (!isAgreed)
    terminal.note(
      `Nothing was approved. Read it with "saddlery skills show" and its --file, then answer yes on a terminal, or pass --yes.`,
    );
  return isAgreed ? 0 : 1;
}
