import { profileOf } from "@saddlery/clients";
import { SaddleryError } from "@saddlery/contracts";
import {
  type AddOptions,
  addPlugins,
  addSkills,
  checkInstalls,
  clientsThatSee,
  type InstallResult,
  removeInstall,
  restoreInstalls,
  takeOverSkillsLock,
  updateInstalls,
} from "@saddlery/installer";
import type { CommandContext } from "../context.js";
import type { Scope } from "../options.js";
import { askToWrite, askWhich, counted } from "./dialog.js";
import { printClients, printItems } from "./report.js";

interface InstallFlags {
  scope?: Scope;
  force?: boolean;
  yes?: boolean;
  allowOutside?: boolean;
  check?: boolean;
  ref?: string;
  path?: string;
  link?: boolean;
  skill?: string[];
  plugin?: string[];
  to?: string[];
}

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

const commaList = (values: string[] = []): string[] =>
  values.flatMap((value) => value.split(",").map((word) => word.trim())).filter(Boolean);

/**
 * Runs an operation with the command's options. A signal aborts it, so that git ends and nothing is left half done.
 * The result lacks the diagnostics that were shown before the question, unless it is for `--json`.
 */
async function perform(
  { workspace, terminal, json }: CommandContext,
  flags: InstallFlags,
  operation: (options: AddOptions) => Promise<InstallResult>,
  aboutServers?: string,
): Promise<InstallResult> {
  const { force, yes, allowOutside, ref, path, link } = flags;
  const mayAsk = terminal.isInteractive && !yes;
  const controller = new AbortController();
  const abort = (): void =>
    controller.abort(new SaddleryError("install-declined", "Interrupted. Nothing was changed."));
  let shown = 0;
  for (const signal of SIGNALS) process.on(signal, abort);
  try {
    const result = await operation({
      ...{ workspace, force, allowOutside, ref, path, link },
      scope: flags.scope ?? "project",
      names: commaList(flags.skill ?? flags.plugin),
      interactive: mayAsk,
      signal: controller.signal,
      choose: mayAsk ? (found) => askWhich(terminal, found, controller.signal) : undefined,
      confirm(reviews, diagnostics) {
        shown = diagnostics.length;
        return askToWrite(terminal, reviews, diagnostics, { yes, aboutServers, signal: controller.signal });
      },
      onProgress({ step, subject }) {
        // A fetch gets a line of its own, since git may ask for a password below it.
        if (step === "fetch") {
          terminal.progress();
          terminal.note(`Fetching ${subject}`);
        } else if (terminal.isInteractive)
          terminal.progress(`${step === "read" ? "Reading" : "Writing"} ${subject}`);
      },
    });
    return json ? result : { ...result, diagnostics: result.diagnostics.slice(shown) };
  } finally {
    terminal.progress();
    for (const signal of SIGNALS) process.off(signal, abort);
  }
}

function report(context: CommandContext, result: InstallResult): void {
  if (context.json) context.terminal.json(result);
  else {
    printItems(context, result);
    context.terminal.diagnostics(result.diagnostics);
  }
}

export async function skillsAdd(context: CommandContext, flags: InstallFlags): Promise<void> {
  const [source = ""] = context.args;
  const clients = commaList(flags.to).map((name) => profileOf(name).name);
  const isTakeOver = /^(\.[\\/])?skills-lock\.json$/.test(source);
  if (isTakeOver && (flags.scope === "user" || flags.ref || flags.path || flags.link))
    throw new SaddleryError(
      "usage",
      "skills-lock.json is taken over as it is: without --scope, --ref, --path or --link.",
    );
  const result = await perform(context, flags, (options) =>
    isTakeOver ? takeOverSkillsLock({ ...options, clients }) : addSkills(source, { ...options, clients }),
  );
  const seen = await clientsThatSee(
    result.items.map(({ path }) => path),
    context,
  );
  const added = {
    ...result,
    items: result.items.map((item, index) => ({ ...item, seenBy: seen[index] ?? [] })),
  };
  report(context, added);
  if (!context.json) printClients(context, added.items, clients);
}

export async function pluginsAdd(context: CommandContext, flags: InstallFlags): Promise<void> {
  const [source = ""] = context.args;
  const add = (options: AddOptions): Promise<InstallResult> =>
    addPlugins(source, { ...options, approveServers: true });
  report(context, await perform(context, flags, add, "let the servers above start"));
}

async function check({ workspace, terminal, json }: CommandContext, flags: InstallFlags): Promise<number> {
  const result = await checkInstalls({
    workspace,
    scope: flags.scope ?? "project",
  });
  if (json) terminal.json(result);
  else {
    const matching = result.items.filter(({ state }) => state === "ok").length;
    terminal.diagnostics(result.diagnostics);
    terminal.line(
      `${result.ok ? "Passed" : "Failed"}. Matching ${terminal.path(result.lockPath)}: ${matching} of ${counted(result.items.length, "item")}.`,
    );
  }
  return result.ok ? 0 : 1;
}

export async function install(context: CommandContext, flags: InstallFlags): Promise<number> {
  if (flags.check) return check(context, flags);
  const result = await perform(context, flags, restoreInstalls);
  report(context, result);
  if (result.items.some(({ kind, outcome }) => kind === "plugin" && outcome === "restored"))
    context.terminal.note("No server was approved. `saddlery trust` shows any that wait.");
  return 0;
}

export async function update(context: CommandContext, flags: InstallFlags): Promise<void> {
  const take = (options: AddOptions): Promise<InstallResult> =>
    updateInstalls({ ...options, names: context.args, approveServers: true });
  report(context, await perform(context, flags, take, "renew the approvals that the servers above had"));
}

export async function pluginsRemove(context: CommandContext, flags: InstallFlags): Promise<void> {
  const [name = ""] = context.args;
  report(context, await perform(context, flags, (options) => removeInstall("plugin", name, options)));
}

/** Removes a skill that is in the lock. Resolves with false if it is not. */
export async function removeInstalledSkill(context: CommandContext, flags: InstallFlags): Promise<boolean> {
  const [name = ""] = context.args;
  try {
    const result = await perform(context, flags, (options) => removeInstall("skill", name, options));
    // Include `name` and `path`, so that scripts get the same fields for an installed skill as for a stored one.
    if (context.json) context.terminal.json({ name, path: result.items[0]?.path, ...result });
    else report(context, result);
    return true;
  } catch (error) {
    if (error instanceof SaddleryError && error.code === "install-not-found") return false;
    throw error;
  }
}
