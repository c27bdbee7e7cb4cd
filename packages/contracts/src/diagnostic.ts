/** Something that was repaired, skipped, shadowed or cut while the rest carried on. */
export interface Diagnostic {
  /** Stable and kebab-case. Match on this, not on the message. */
  code: string;
  /** `error`: the thing is unavailable. `warning`: usable, but check it. `info`: nothing to do. */
  severity: "info" | "warning" | "error";
  message: string;
  path?: string;
  /** Counted from 1. */
  line?: number;
}
