import {
  type Diagnostic,
  errorMessage,
  type TemplateContext,
  type TemplateRenderer,
} from "@saddlery/contracts";
import { capDelay, createQueue } from "@saddlery/contracts/internal";
import meteredWasm from "#metered-wasm";
import type { Engine } from "./engine.js";

const IDLE_MS = 30_000;

/** A renderer's limits and resources. */
export interface RendererOptions {
  /** Templates, by name, that `transclude("name")` can include. An unknown name renders as empty text. */
  resources?: Record<string, string>;
  /** Default: 2,000. */
  timeoutMs?: number;
  /** Default: 64 MiB. */
  maxMemoryBytes?: number;
  /** Default: 1 MiB. */
  maxOutputBytes?: number;
}

/** Renders minijinja templates. */
export interface Renderer extends TemplateRenderer {
  /** Stops the renderer's process now. It also stops when idle, and never keeps the host alive. */
  close(): void;
}

/** Converts the context to template variables, under the names that mew uses. */
function valuesOf(context: TemplateContext): Record<string, unknown> {
  return {
    supports_vision: context.supportsVision ?? false,
    persona_name: context.personaName ?? "",
    subagent_name: context.subagentName ?? "",
    skill_name: context.skillName ?? "",
    model_id: context.modelId ?? "",
    provider_id: context.providerId ?? "",
    model_variant: context.modelVariant ?? "",
    session_id: context.sessionId ?? "",
    cwd: context.cwd ?? "",
    current_date: context.currentDate ?? new Date().toISOString().slice(0, 10),
    tools: context.tools?.toSorted() ?? [],
    denied_tools: context.deniedTools?.toSorted() ?? [],
    skills: context.skills ?? [],
    mcp_servers: context.mcpServers ?? [],
    available_subagents: context.availableSubagents ?? [],
    project_vars: context.projectVars ?? {},
    ...context.variables,
  };
}

function failure(error: unknown, path: string | undefined): Diagnostic {
  const [, cause, line] = /^(.*?)(?: \(in template:(\d+)\).*)?$/s.exec(errorMessage(error)) ?? [];
  return {
    code: "template-failed",
    severity: "warning",
    message: `The template was left unrendered: ${cause}.`,
    ...(path !== undefined && { path }),
    ...(line !== undefined && { line: Number(line) }),
  };
}

async function startEngine(maxMemoryBytes: number): Promise<Engine> {
  if (meteredWasm) return (await import("./metered-engine.js")).meteredEngine(meteredWasm, maxMemoryBytes);
  return (await import("./process-engine.js")).processEngine(maxMemoryBytes);
}

/**
 * Creates a renderer. At its first template, it starts a child process with time and memory limits, and loads minijinja
 * there. On workerd it renders in the caller's isolate, and limits steps instead of time.
 */
export function createRenderer(options: RendererOptions = {}): Renderer {
  const {
    resources = {},
    timeoutMs = 2000,
    maxMemoryBytes = 64 * 1024 * 1024,
    maxOutputBytes = 1024 * 1024,
  } = options;
  let engine: Engine | undefined;
  let idle: NodeJS.Timeout | undefined;
  const queue = createQueue();

  const close = (): void => {
    clearTimeout(idle);
    engine?.stop();
    engine = undefined;
  };

  const render: TemplateRenderer["render"] = async (template, context, { path, signal } = {}) => {
    signal?.throwIfAborted();
    clearTimeout(idle);
    try {
      if (!engine?.isAlive()) engine = await startEngine(maxMemoryBytes);
      const text = await engine.render(
        {
          template,
          values: valuesOf(context),
          resources,
          maxOutputBytes,
          timeoutMs: Math.ceil(capDelay(timeoutMs)),
        },
        signal,
      );
      idle = setTimeout(close, IDLE_MS).unref();
      return { text, diagnostics: [] };
    } catch (error) {
      // A trap poisons the whole WebAssembly module, so no engine outlives an error.
      close();
      signal?.throwIfAborted();
      return { text: template, diagnostics: [failure(error, path)] };
    }
  };

  return {
    name: "minijinja",
    close,
    render: (...request) => queue.run(() => render(...request)),
  };
}
