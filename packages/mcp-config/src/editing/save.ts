import {
  type Diagnostic,
  errorMessage,
  type McpServerConfig,
  SaddleryError,
  serverConfigFault,
  transportOf,
} from "@saddlery/contracts";
import { REDACTED, redactText, serverSecrets } from "@saddlery/contracts/redact";
import { type Approval, openTrustStore, placeFinder } from "@saddlery/workspace";
import { compact } from "../data.js";
import type { ConfigLocation, FormatContext, FoundServer } from "../format.js";
import { formatOf } from "../formats/index.js";
import { approvedForm } from "../loading/forms.js";
import { folderFor, inFolder } from "../loading/server-folder.js";
import { disabledWarnings } from "../switches/leftover-switches.js";
import type { ConfigTarget, EditResult, WriteOptions } from "../types.js";
import type { Spellings } from "../variables/spellings.js";
import { formOfCopy, formToApprove, standingOf } from "./approval.js";
import type { EditContext } from "./context.js";
import { checkKind, type Stack } from "./layers.js";
import { readerFor } from "./locate.js";
import { REMOTE_FIELDS, STDIO_FIELDS } from "./patch.js";
import type { Rollback } from "./rollback.js";
import { type FileEdit, transact } from "./transaction.js";

/** A request to write one server to a config file. */
export interface SaveRequest {
  target: ConfigTarget;
  location: ConfigLocation;
  name: string;
  /** The config to store, given the entry that is there now. Throws to refuse. */
  configFor(existing: FoundServer | undefined, stack: Stack, context: FormatContext): McpServerConfig;
  /**
   * Whether the saved server is approved. `grant` approves it and `withhold` does not.
   * - `inherit`: it is approved only if the entry that it was made from is.
   * - `carry`: it is a copy of an approved server. The approval does not cover what other files add to the copy.
   */
  approval: "grant" | "inherit" | "carry" | "withhold";
  /** For a copy: how the original entry spells its variables and placeholders. */
  spellings?: Spellings;
}

/** What a change made of the server. */
interface Outcome {
  /** What will run. */
  config: McpServerConfig;
  diagnostics: Diagnostic[];
  isApproved: boolean;
  approval?: Approval;
  /** The approval that the entry had before. */
  formerApproval?: Approval;
}

function checked(name: string, given: McpServerConfig): McpServerConfig {
  const refuse = (fault: string | undefined): void => {
    if (fault) throw new SaddleryError("server-invalid", `The server "${name}" cannot be saved: ${fault}.`);
  };
  refuse(serverConfigFault(given));
  const [infinite] = Object.entries(given).find(([, value]) => value === Number.POSITIVE_INFINITY) ?? [];
  refuse(infinite && `a config file cannot hold Infinity, so give "${infinite}" a large number`);
  const config = compact({ transport: transportOf(given), ...compact(given) });
  const misplaced = (config.transport === "stdio" ? REMOTE_FIELDS : STDIO_FIELDS).find(
    (field) => field in config && JSON.stringify(config[field]) !== "[]",
  );
  refuse(misplaced && `"${misplaced}" has no place in a server whose transport is ${config.transport}`);
  refuse(
    JSON.stringify(config).includes(REDACTED)
      ? "it holds a secret that was hidden for display; give the real value"
      : undefined,
  );
  return config.transport === "stdio" ? config : compact({ ...config, args: undefined });
}

function exposure(
  { scope, hasSecrets, path }: ConfigLocation,
  name: string,
  config: McpServerConfig,
  before: string[],
): Diagnostic[] {
  const inFile = hasSecrets ? { ...config, env: undefined, headers: undefined, oauth: undefined } : config;
  const isExposed =
    scope === "project" &&
    serverSecrets(inFile).some(
      (secret) => secret.length >= 8 && !secret.includes("${") && !before.includes(secret),
    );
  const message = `"${name}" puts a value that may be a secret in a file that is often committed. Refer to a variable instead, as in \${TOKEN}.`;
  return isExposed ? [{ code: "secret-in-shared-file", severity: "warning", path, message }] : [];
}

/** Plans the edit, verifies the server, records the approval, and makes the edit. */
export async function save(
  { target, location, name, configFor, approval, spellings }: SaveRequest,
  options: WriteOptions,
  rollback: Rollback,
): Promise<EditResult> {
  const format = formatOf(target.client);
  const trust = openTrustStore(target.workspace);
  const read = readerFor(target, options.maxBytes);
  let outcome: Outcome | undefined;
  let toolNames: string[] | undefined;
  const note = (code: string, what: string): Diagnostic => ({
    code,
    severity: "warning",
    path: location.path,
    message: `For "${name}" in ${format.name}, ${what}.`,
  });

  const change: FileEdit["change"] = async (data, context) => {
    const placed = { name, data, context };
    const before = await standingOf(target, placed, read);
    const { server: existing } = before;
    const given = configFor(existing, before.stack, context);
    // An entry that only adjusts another is checked once it is merged.
    const isPartial = approval === "inherit" && before.givers.length > 0 && given.transport === undefined;
    const config = isPartial ? given : checked(name, given);
    const former =
      location.scope === "project" ? before.forms && (await approvedForm(before.forms, trust)) : undefined;
    const known = approval === "inherit" && existing ? serverSecrets(existing.decode(() => {})) : [];
    const losses = new Set<string>();
    const warnings = new Set<string>();
    const writing: EditContext = {
      ...context,
      toolNames,
      spellings,
      lose: (what) => losses.add(what),
      warn: (what) => warnings.add(what),
    };
    format.write(data, name, config, writing);
    if (losses.size > 0 && !options.allowLoss) {
      throw new SaddleryError(
        "config-unsupported",
        `${format.name} cannot hold all of "${name}": ${[...losses].join("; ")}. Leave that out, or allow the loss.`,
      );
    }
    const after = await standingOf(target, placed, read);
    if (after.stack.own?.kind !== before.stack.own?.kind) checkKind(after.stack, writing);
    if (isPartial) checked(name, after.forms?.whole.config ?? config);
    const trusted = before.isUsers ? before.forms?.whole : former;
    const form =
      approval === "carry"
        ? formOfCopy(after)
        : formToApprove(after, config, before, approval === "inherit" ? trusted : undefined);
    const isPlain = after.givers.length === 0 && form === after.forms?.whole;
    const paths = after.givers.map(({ source }) => source.location.path);
    if (paths.length > 0) warnings.add(`fields are also taken from ${paths.join(" and ")}`);
    const isVouchedFor =
      approval === "inherit" ? before.isUsers || former !== undefined : approval !== "withhold";
    outcome = {
      config: isPlain ? config : (form?.config ?? config),
      isApproved: isVouchedFor && (isPlain || form !== undefined),
      formerApproval: former?.approval,
      approval: form?.approval,
      diagnostics: [
        ...[...losses].map((what) => note("config-loss", what)),
        ...[...warnings].map((what) => note("config-partial", what)),
        ...exposure(location, name, config, known),
        ...(existing ? [] : await disabledWarnings(target, placed, read)),
      ],
    };
  };

  // Store the approval before the write, so that the project's file is untouched if storing it fails.
  async function prepare(): Promise<void> {
    await options.beforeWrite?.(location.path);
    if (location.scope !== "project" || !outcome?.isApproved || !outcome.approval) return;
    const { approval: granted, formerApproval } = outcome;
    await trust.approve([granted]);
    rollback.add(() => (formerApproval ? trust.approve([formerApproval]) : trust.revoke([granted.id])));
  }
  const edit: FileEdit = { location, name, change, prepare, isProjectsText: approval === "withhold" };

  if (options.verify && !options.dryRun) {
    await transact(target, edit, { ...options, dryRun: true }, rollback);
    const { config, isApproved } = outcome as Outcome;
    if (!isApproved)
      throw new SaddleryError(
        "needs-approval",
        `Verifying "${name}" would run it, and it is not approved. Run "saddlery trust" first.`,
      );
    const folder = folderFor({ format, location }, config, placeFinder(target.workspace), false);
    const answer = await options.verify(name, inFolder(config, folder)).catch((error: unknown) => {
      throw new SaddleryError(
        "verify-failed",
        `"${name}" was not saved. ${redactText(errorMessage(error), serverSecrets(config))}`,
      );
    });
    toolNames =
      Array.isArray(answer) && answer.every((item) => typeof item === "string") ? answer : undefined;
  }
  const result = await transact(target, edit, options, rollback);
  return { ...result, diagnostics: outcome?.diagnostics ?? [] };
}
