/**
 * The program of the process that renders. It is text, not a file, so that it survives any bundler.
 * Its first message is `{ bindings, wasm }`, which is minijinja, and it answers `{}`.
 * From then on it takes `{ template, values, resources, maxOutputBytes, timeoutMs }` and answers `{ text }` or `{ error }`.
 * No function given to minijinja may throw: that would trap its WebAssembly.
 */
export const ENGINE_SCRIPT = `
const { runInNewContext } = require("node:vm");
const VARIANTS = { anthropic: ["umans"], openai: ["opencode-zen", "opencode-go", "deepseek", "z-ai"] };
let Environment;

function load({ bindings, wasm }) {
  const module = { exports: {} };
  new Function("module", "require", "bytes", bindings)(module, require, Buffer.from(wasm, "base64"));
  Environment = module.exports.Environment;
}

function render(template, request, depth) {
  const { values, resources } = request;
  const environment = new Environment();
  environment.keepTrailingNewline = true;
  const member = (list) => (name) => Array.isArray(list) && list.includes(name);
  environment.addGlobal("has_tool", member(values.tools));
  environment.addGlobal("has_skill", member(values.skills));
  environment.addGlobal("has_mcp", member(values.mcp_servers));
  environment.addGlobal("is_model_variant", (name) => {
    const [variant, provider] = [name, values.provider_id].map((text) => String(text).toLowerCase());
    if (variant === "opencode") return provider.startsWith(variant);
    return provider === variant || (Object.hasOwn(VARIANTS, variant) && VARIANTS[variant].includes(provider));
  });
  environment.addGlobal("transclude", (uri) => {
    const name = String(uri).replace("mew://", "");
    if (!Object.hasOwn(resources, name)) return "";
    try {
      if (depth >= 5) throw new Error("resources include each other more than 5 deep");
      return render(resources[name], request, depth + 1);
    } catch (error) {
      request.nestedError ??= "in the resource " + name + ": " + error.message.replace(/ \\(in .*/s, "");
      return "";
    }
  });
  const text = environment.renderNamedStr("template", template, values);
  environment.free();
  return text;
}

function answer(request) {
  try {
    // The parent kills us on time. This limit is for when the parent itself has been killed.
    const text = runInNewContext("run()", { run: () => render(request.template, request, 0) }, { timeout: request.timeoutMs * 2 });
    if (request.nestedError) throw new Error(request.nestedError);
    if (Buffer.byteLength(text) <= request.maxOutputBytes) process.send({ text });
    else process.send({ error: "its output is over the limit of " + request.maxOutputBytes + " bytes" });
  } catch (error) {
    process.send({ error: String(error.message ?? error), trapped: error instanceof WebAssembly.RuntimeError });
  }
}

process.on("message", (message) => {
  if (Environment) return answer(message);
  load(message);
  process.send({});
});
`;
