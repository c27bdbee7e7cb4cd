import type { Diagnostic } from "@saddlery/contracts";
import type { KnownListing } from "../cache/known-listing.js";
import type { ResolvedServer } from "../config/resolve.js";
import type { Problem } from "../listing/listing.js";
import type { Redactor } from "../redactor.js";
import type { ServerStatus } from "../types.js";
import { type Failure, failureOf, type ServerState } from "./state.js";

/** Builds one server's status and diagnostics, with secrets redacted. */
export interface ServerReport {
  describeFailure(code: string, reason: string, stderr?: string): Failure;
  /** Notes something that was refused while the connection went on. A repeated one is noted once. */
  addRefusal(refusal: Problem): void;
  clearRefusals(): void;
  /** Records why a changed listing could not be fetched. Pass undefined to clear that after a success. */
  setRelistFault(reason: string | undefined): void;
  status(state: ServerState): Omit<ServerStatus, "toolCount">;
  diagnostics(state: ServerState): Diagnostic[];
}

export function createServerReport(
  server: ResolvedServer,
  known: KnownListing,
  redactor: Redactor,
): ServerReport {
  const { name, config, warnings } = server;
  const refusals = new Map<string, Problem>();
  let relistFault: string | undefined;

  const about = (code: string, severity: Diagnostic["severity"], text: string): Diagnostic => ({
    code,
    severity,
    message: `The server "${name}": ${text}`,
  });

  return {
    describeFailure(code, reason, output = "") {
      const cause = redactor.excerpt(reason).trimEnd();
      const sentences = [
        cause.endsWith(".") ? cause : `${cause}.`,
        ...warnings.map(({ message }) => message),
      ];
      const stderr = redactor.tailExcerpt(output.trim());
      return { code, error: sentences.join(" "), ...(stderr && { stderr }) };
    },
    addRefusal(refusal) {
      refusals.set(refusal.text, refusal);
    },
    clearRefusals: () => refusals.clear(),
    setRelistFault(reason) {
      relistFault = reason && redactor.excerpt(reason);
    },
    status(state) {
      const protocol = known.protocol();
      const pid = state.name === "ready" ? state.connection.pid() : undefined;
      const { error, stderr } = failureOf(state) ?? {};
      return {
        name,
        state: state.name === "restoring" ? "idle" : state.name,
        transport: server.foundTransport ?? config.transport,
        ...(protocol && { protocol }),
        ...(pid && { pid }),
        ...(error && { error }),
        ...(stderr && { stderr }),
      };
    },
    diagnostics(state) {
      const diagnostics = [...warnings];
      const failure = failureOf(state);
      if (failure) {
        const { code, error, stderr } = failure;
        diagnostics.push(about(code, "error", stderr ? `${error} It wrote:\n${stderr}` : error));
      }
      for (const { code, text } of known.current()?.problems ?? [])
        diagnostics.push(about(code, "warning", `${redactor.redact(text)}.`));
      for (const { code, text } of refusals.values()) diagnostics.push(about(code, "warning", `${text}.`));
      if (relistFault) {
        const text = `its last list of tools stands, since a new one failed: ${relistFault}`;
        diagnostics.push(about("tool-list-stale", "warning", text));
      }
      const cacheFault = known.cacheFault();
      if (cacheFault) diagnostics.push(about("cache-unwritable", "warning", cacheFault));
      return diagnostics;
    },
  };
}
