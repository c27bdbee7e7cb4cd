// Decides which off switches a sync may carry over. A switch that a person set elsewhere is left for them to change.
import { type Diagnostic, SaddleryError } from "@saddlery/contracts";
import { copyData } from "../data.js";
import { stackAround } from "../editing/layers.js";
import { findServer, readerFor } from "../editing/locate.js";
import { formatOf } from "../formats/index.js";
import { offFlagsOf } from "../loading/entry-notes.js";
import { disabledWarnings } from "../switches/leftover-switches.js";
import { flip, locationOfSwitch } from "../switches/switches.js";
import type { ConfigTarget, EditOptions } from "../types.js";

/** What keeps a server off. */
interface OffReasons {
  /** Whether the server is turned off in the same file that defines it. */
  isInOwnFile: boolean;
  /** A warning for each switch that is not the flag in its entry. */
  others: Diagnostic[];
}

export async function holdsOn(target: ConfigTarget, name: string, options: EditOptions): Promise<OffReasons> {
  const read = readerFor(target, options.maxBytes);
  const { data, context } = await findServer(target, name, options, read);
  const { own } = await stackAround(target, { name, data, context }, read);
  const flags = own ? offFlagsOf(own) : [];
  const unflagged = copyData(data);
  for (const flag of flags) flip(flag, name, true, unflagged, undefined);
  const others = await disabledWarnings(target, { name, data: unflagged, context }, read);
  const isInOwnFile = flags.length > 0 || others.some(({ path }) => path === context.location.path);
  return { isInOwnFile, others };
}

/** Throws if a project's server could be turned off only in a file of the user's, which its team does not share. */
export async function checkSwitchInScope(
  target: ConfigTarget,
  name: string,
  options: EditOptions,
): Promise<void> {
  if (target.scope === "user") return;
  const { data, context } = await findServer(target, name, options);
  const [item] = formatOf(target.client).switches?.(name, data, context) ?? [];
  if (!item || item.path === context.location.path) return;
  if (locationOfSwitch(target, item.path).scope === "project") return;
  throw new SaddleryError(
    "config-unsupported",
    `it is off in the source, and the switch for it is in your own ${item.path}. Remove the copy, or disable it for yourself.`,
  );
}
