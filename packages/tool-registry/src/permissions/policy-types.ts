import type { ClientRules } from "@saddlery/clients";
import type { Caution, Diagnostic, ToolOrigin, ToolSubject, Workspace } from "@saddlery/contracts";

/** Rules such as `Read`, `Bash(git add:*)`, `Edit(src/**)` and `mcp__server__get*`. */
export interface PolicyRules {
  allow?: readonly string[];
  ask?: readonly string[];
  deny?: readonly string[];
}

export type { ToolSubject };

/** What a policy is made of. */
export interface PolicyOptions extends PolicyRules {
  /** Rules from other clients' settings files, as `loadSettings` gives them. They keep that client's meanings. */
  clientRules?: readonly ClientRules[];
  /** Where relative paths and `~` start. Default: this process's. */
  workspace?: Workspace;
  /**
   * The input fields that rules match, by tool name. An entry overrides the tool's own `subject`. With neither, the
   * fields are guessed from their names.
   */
  subjects?: Record<string, ToolSubject>;
  /** Variables that a command may set and still match an allow rule. Default: `CI`, `NODE_ENV` and other harmless ones. */
  safeVariables?: readonly string[];
}

/** A policy's answer. */
export interface Decision {
  decision: "allow" | "ask" | "deny";
  /** The rule that decided, as written. Absent if the decision is `ask` because no rule matches. */
  rule?: string;
  reason: string;
  /** The command line, if the tool runs one. A registry's denial by a grant or a view leaves it out. */
  command?: string;
  /** Set by a registry on a `deny` that no rule caused: the tool's server is down or needs a login. */
  isUnavailable?: boolean;
  /** Set by a registry on an `ask` that its grants require. Adding an allow rule would not change the decision. */
  caution?: Caution;
}

/**
 * Decides whether tool calls may run. Deny beats ask, ask beats allow, and a call that matches no rule asks. A policy
 * checks names and text, and is not a sandbox.
 */
export interface Policy {
  /** Decides on one call. Pass the tool's own `origin` and `subject`, if it has them. */
  check(toolName: string, input: unknown, origin?: ToolOrigin, subject?: ToolSubject): Promise<Decision>;
  /**
   * Suggests a rule for an "always allow" button. The rule allows only this call's command or path, or the text of
   * `Skill`, `Task`, `WebFetch` or a tool whose `subject` is only a `text`. For any other call it is the tool's name,
   * which allows every call. The result is undefined if no rule is narrow enough.
   */
  suggest(
    toolName: string,
    input: unknown,
    origin?: ToolOrigin,
    subject?: ToolSubject,
  ): Promise<string | undefined>;
  /** Returns a policy with the rules that `change` gives, and the same other options. `change` may be called twice. */
  derive(change: (rules: Required<PolicyRules>) => PolicyRules): Policy;
  /**
   * Rules that are broken or cannot match.
   * @deprecated Read it with `diagnosticsOf(policy)`. A policy of your own must still have this property.
   */
  readonly diagnostics: readonly Diagnostic[];
}
