// An entry can run in two forms: whole, or without its `envFile` and inherited fields. Each form has a config, and an
// approval that it needs.
import { isRecord, type McpServerConfig, serverConfigFault } from "@saddlery/contracts";
import { redactServer } from "@saddlery/contracts/redact";
import type { Approval, TrustStore } from "@saddlery/workspace";
import { compact, isSameData, mapValues, valueAt } from "../data.js";
import type { ConfigData, FormatContext, FoundServer } from "../format.js";
import { decodeEntry } from "../formats/decode-entry.js";
import type { Dialect } from "../formats/dialect.js";
import { fieldsOf, type Merged } from "./layers.js";
import { approvalFor } from "./reading.js";

/** One way in which an entry can run. */
export interface Form {
  config: McpServerConfig;
  /** The config as whoever approves it must see it. */
  review(): McpServerConfig;
  approval: Approval;
}

export interface Forms {
  /** The entry with its `envFile`, and with the fields that it inherits from other files. */
  whole: Form;
  /** The entry without those additions, if it has any and can run without them. Approving it never approves `whole`. */
  alone?: Form;
}

export const quietDecoder =
  (context: FormatContext) =>
  (entry: ConfigData, dialect: Dialect): McpServerConfig =>
    decodeEntry(entry, dialect, { ...context, lose: () => {} });

/**
 * Hides the secrets in `whole`, except in values that the project's own files state (`projects`), which a reviewer
 * must see.
 */
function hidingUsers(whole: McpServerConfig, projects: McpServerConfig): McpServerConfig {
  const pick = (value: unknown, hidden: unknown, stated: unknown): unknown => {
    if (isSameData(value, stated)) return value;
    if (!isRecord(value)) return hidden;
    return mapValues(value, (item, key) => pick(item, valueAt(hidden, [key]), valueAt(stated, [key])));
  };
  return pick(whole, redactServer(whole), projects) as McpServerConfig;
}

/** Whether merging makes any difference to an entry. */
export const addsTo = (merged: Merged | undefined, { stored }: FoundServer): merged is Merged =>
  merged !== undefined && (merged.overrulesUser || !isSameData(merged.entry, stored));

/**
 * Builds the forms of an entry, and throws if it is malformed. `forReview` is the same server with the user's stored
 * secrets hidden.
 */
export function formsOf(
  server: FoundServer,
  context: FormatContext,
  merged: Merged | undefined,
  forReview: FoundServer = server,
): Forms {
  const approval = approvalFor(server, context);
  const isMerged = addsTo(merged, server);
  const own: Form = {
    config: server.decode(isMerged ? () => {} : context.lose),
    review: () => forReview.decode(() => {}),
    approval,
  };
  let whole = own;
  if (isMerged) {
    const { entry, owner, givers, overrulesUser } = merged;
    const config = decodeEntry(entry, owner.dialect, context);
    const projects = fieldsOf(givers.filter(({ source }) => source.scope === "project"));
    whole = {
      config,
      review: () => hidingUsers(structuredClone(config), quietDecoder(context)(projects, owner.dialect)),
      approval: { ...approval, content: ["merged", entry, overrulesUser] },
    };
  }
  const envFile = whole.config?.envFile;
  if (envFile !== undefined)
    whole = { ...whole, approval: { ...approval, content: ["envFile", whole.approval.content, envFile] } };
  if (whole === own || serverConfigFault(own.config)) return { whole };
  const withoutFile = (config: McpServerConfig): McpServerConfig =>
    compact({ ...config, envFile: undefined });
  return {
    whole,
    alone: { config: withoutFile(own.config), review: () => withoutFile(own.review()), approval },
  };
}

/** The form that the user has approved, if any. */
export async function approvedForm({ whole, alone }: Forms, trust: TrustStore): Promise<Form | undefined> {
  if (await trust.isApproved(whole.approval)) return whole;
  return alone && (await trust.isApproved(alone.approval)) ? alone : undefined;
}
