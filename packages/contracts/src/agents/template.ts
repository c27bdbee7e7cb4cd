import type { Diagnostic } from "../diagnostic.js";

/** The variables available to a templated body. Any that is left out is empty. */
export interface TemplateContext {
  supportsVision?: boolean;
  personaName?: string;
  subagentName?: string;
  skillName?: string;
  modelId?: string;
  providerId?: string;
  /** The thinking level. */
  modelVariant?: string;
  sessionId?: string;
  cwd?: string;
  /** YYYY-MM-DD. Default: today, in UTC. */
  currentDate?: string;
  tools?: string[];
  deniedTools?: string[];
  skills?: string[];
  mcpServers?: string[];
  availableSubagents?: { name: string; description: string }[];
  projectVars?: Record<string, string>;
  /** The host's own JSON values, under the names that templates use. */
  variables?: Record<string, unknown>;
}

/** A plugin that renders templated bodies. */
export interface TemplateRenderer {
  name: string;
  /**
   * Renders a template. A faulty template does not cause a rejection: it is returned unrendered, with a diagnostic
   * whose line number is relative to the template.
   */
  render(
    template: string,
    context: TemplateContext,
    options?: { path?: string; signal?: AbortSignal },
  ): Promise<{ text: string; diagnostics: Diagnostic[] }>;
}
