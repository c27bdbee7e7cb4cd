import { mkdirSync } from "node:fs";
import { join } from "node:path";
import type { Workspace } from "@saddlery/contracts";

/** One hostile input. The suite runs it in a process of its own, at its usual size and at ten times that. */
export interface LimitCase {
  /**
   * Sets the input up in the empty folder `scratch`, `scale` times its usual size. Resolves with the work
   * to measure, which rejects unless the outcome is the right result or a refusal that names its limit.
   */
  prepare(scale: number, scratch: string): Promise<() => Promise<void>>;
  /** Work that the case is held against, in place of the cap on CPU time. */
  baseline?: { label: string; atMost: number; prepare: LimitCase["prepare"] };
}

export type LimitCases = Record<string, LimitCase>;

/** An empty git project, with `scratch` for a home folder. */
export function workspaceIn(scratch: string): Workspace {
  mkdirSync(join(scratch, "project", ".git"), { recursive: true });
  return { cwd: join(scratch, "project"), home: scratch, env: {} };
}
