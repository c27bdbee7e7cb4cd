import type { Diagnostic } from "@saddlery/contracts";
import type { SkillScope } from "@saddlery/skills-core";

/** Who an agent is, and what it gets. A role only ever narrows. In each list, absent means all and empty none. */
export interface Role {
  name: string;
  description?: string;
  prompt?: string;
  /** The prompt is a template, and templated skills render under it. */
  template?: boolean;
  model?: string;
  allowedTools?: string[];
  disallowedTools?: string[];
  skills?: string[];
  servers?: string[];
  maxTurns?: number;
  path?: string;
  scope?: SkillScope;
  /** The user's roles that this project role shadows. Their limits still hold. */
  limitedBy?: Role[];
}

/** A plugin that finds roles. */
export interface RoleSource {
  name: string;
  load(): Promise<{ roles: Role[]; diagnostics?: Diagnostic[] }>;
}
