import type { Diagnostic } from "@saddlery/contracts";
import type { SkillScope } from "@saddlery/skills-core";

/**
 * An agent's identity, and the model, tools, skills and servers that it gets. A role can only restrict access, never
 * grant it. For each list, absent means all and empty means none.
 */
export interface Role {
  name: string;
  description?: string;
  prompt?: string;
  /** Whether the prompt is a template. Templated skills are also rendered under such a role. */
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
