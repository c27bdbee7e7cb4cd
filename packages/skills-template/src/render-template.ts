import type { Answer, Request } from "./engine.js";
import type { Environment } from "./engine-bindings.js";
import { webAssembly } from "./web-assembly.js";

const MAX_RESOURCE_DEPTH = 5;
const VARIANTS = new Map([
  ["anthropic", ["umans"]],
  ["openai", ["opencode-zen", "opencode-go", "deepseek", "z-ai"]],
]);

const isIn = (list: unknown, name: unknown): boolean => Array.isArray(list) && list.includes(name);

function isModelVariant(name: unknown, providerId: unknown): boolean {
  const variant = String(name).toLowerCase();
  const provider = String(providerId).toLowerCase();
  if (variant === "opencode") return provider.startsWith(variant);
  return provider === variant || isIn(VARIANTS.get(variant), provider);
}

/** Renders a template within the output limit. The caller must enforce the time and memory limits. Never throws. */
export function renderTemplate(Minijinja: new () => Environment, request: Request): Answer {
  const { values, resources, maxOutputBytes } = request;
  let resourceError: string | undefined;

  // No function given to minijinja may throw: that would trap its WebAssembly.
  function transclude(uri: unknown, depth: number): string {
    const name = String(uri).replace("mew://", "");
    if (!Object.hasOwn(resources, name)) return "";
    try {
      if (depth >= MAX_RESOURCE_DEPTH)
        throw new Error(`resources include each other more than ${MAX_RESOURCE_DEPTH} deep`);
      return render(resources[name] ?? "", depth + 1);
    } catch (error) {
      resourceError ??= `in the resource ${name}: ${(error as Error).message.replace(/ \(in .*/s, "")}`;
      return "";
    }
  }

  function render(template: string, depth: number): string {
    const environment = new Minijinja();
    environment.keepTrailingNewline = true;
    environment.addGlobal("has_tool", (name) => isIn(values.tools, name));
    environment.addGlobal("has_skill", (name) => isIn(values.skills, name));
    environment.addGlobal("has_mcp", (name) => isIn(values.mcp_servers, name));
    environment.addGlobal("is_model_variant", (name) => isModelVariant(name, values.provider_id));
    environment.addGlobal("transclude", (uri) => transclude(uri, depth));
    const text = environment.renderNamedStr("template", template, values);
    environment.free();
    return text;
  }

  try {
    const text = render(request.template, 0);
    if (resourceError) return { error: resourceError };
    if (Buffer.byteLength(text) <= maxOutputBytes) return { text };
    return { error: `its output is over the limit of ${maxOutputBytes} bytes` };
  } catch (error) {
    const message = error instanceof Error ? error.message : String(error);
    return { error: message, trapped: error instanceof webAssembly().RuntimeError };
  }
}
