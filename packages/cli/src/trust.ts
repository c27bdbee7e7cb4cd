import { SaddleryError } from "@saddlery/contracts";
import { redactServer } from "@saddlery/contracts/redact";
import { loadServers } from "@saddlery/mcp-config";
import { openTrustStore } from "@saddlery/workspace";
import type { CommandContext } from "./context.js";

export async function trust(
  { workspace, terminal }: CommandContext,
  options: { yes?: boolean; revoke?: boolean },
): Promise<void> {
  const store = openTrustStore(workspace);
  if (options.revoke) return terminal.line(`Withdrew ${(await store.revoke()).length} approvals.`);
  const waiting = (await loadServers({ workspace })).servers.filter(({ approved }) => !approved);
  if (waiting.length === 0) return terminal.line("Nothing is waiting for approval.");
  for (const { name, config } of waiting) terminal.line(`${name}: ${JSON.stringify(redactServer(config))}`);
  if (!options.yes && !(terminal.isInteractive && /^y(es)?$/i.test(await terminal.ask("Approve? [y/N] ")))) {
    throw new SaddleryError("not-approved", "Nothing was approved. Answer yes on a terminal, or pass --yes.");
  }
  await store.approve(waiting.flatMap(({ approval }) => approval ?? []));
  terminal.line("Approved.");
}
