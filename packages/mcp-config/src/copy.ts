import { type Diagnostic, errorMessage, SaddleryError } from "@saddlery/contracts";
import { addition, setServerEnabled } from "./edit.js";
import { formatOf } from "./formats/index.js";
import { loadServers, type ServerEntry } from "./load.js";
import { notFound } from "./locate.js";
import { save } from "./save.js";
import { combined } from "./transaction.js";
import type { ConfigTarget, EditOptions, EditResult } from "./types.js";

/** What to copy. */
export interface CopyOptions extends EditOptions {
  /** Default: all. */
  names?: readonly string[];
  replace?: boolean;
}

async function copyOne(entry: ServerEntry, to: ConfigTarget, options: CopyOptions): Promise<EditResult> {
  const { name, approved, enabled, path } = entry;
  if (!approved && to.scope === "user")
    throw new SaddleryError(
      "needs-approval",
      'it is not approved, and a user\'s own servers run unasked. Run "saddlery trust" first.',
    );
  if (!enabled && !formatOf(to.client).switches)
    throw new SaddleryError(
      "config-unsupported",
      "it is disabled, and the copy could not be. Enable it first.",
    );
  const saved = await save(
    { ...addition(to, name, entry.reveal(), options.replace), approval: approved ? "grant" : "withhold" },
    { ...options, allowLoss: true },
  );
  const lost = entry.unknownKeys().map(
    (key): Diagnostic => ({
      code: "config-loss",
      severity: "warning",
      path,
      message: `For "${name}", the field "${key}" was not copied.`,
    }),
  );
  const switched = enabled || options.dryRun ? [] : [await setServerEnabled(to, name, false, options)];
  return combined([saved, ...switched, { paths: [], diff: "", diagnostics: lost }]);
}

/**
 * Copies servers from one client's config to another's, translating variables and units. What is lost is a
 * warning, and a server that cannot be copied is an error that stops no other. A copy is as approved as its original.
 */
export async function copyServers(
  from: ConfigTarget,
  to: ConfigTarget,
  options: CopyOptions = {},
): Promise<EditResult & { copied: string[] }> {
  const { workspace, scope, secretStore } = from;
  const { servers, diagnostics } = await loadServers({
    workspace,
    scope,
    secretStore,
    clients: [formatOf(from.client)],
    maxBytes: options.maxBytes,
  });
  const results: EditResult[] = [{ paths: [], diff: "", diagnostics }];
  const copied: string[] = [];
  for (const name of options.names ?? servers.map((server) => server.name)) {
    try {
      const entry = servers.find((server) => server.name === name);
      if (!entry) throw notFound(from, name);
      results.push(await copyOne(entry, to, options));
      copied.push(name);
    } catch (error) {
      if (!(error instanceof SaddleryError) || error.code === "client-unknown") throw error;
      results.push({
        paths: [],
        diff: "",
        diagnostics: [
          {
            code: error.code,
            severity: "error",
            message: `"${name}" was not copied: ${errorMessage(error)}`,
          },
        ],
      });
    }
  }
  return { ...combined(results), copied };
}
