// The child process that renders templates. The build embeds it as a string, so that it survives any bundler.
// Its first message is minijinja's WebAssembly, and each later one is a request. It answers every message.
import { runInNewContext } from "node:vm";
import type { Answer, Request } from "./engine.js";
import { bindMinijinja } from "./engine-bindings.js";
import { renderTemplate } from "./render-template.js";
import { webAssembly } from "./web-assembly.js";

process.once("message", ({ wasm }: { wasm: string }) => {
  const { Instance, Module } = webAssembly();
  const compiled = new Module(Buffer.from(wasm, "base64"));
  const Minijinja = bindMinijinja((imports) => new Instance(compiled, imports), TextDecoder);

  process.on("message", (request: Request) => {
    const run = (): Answer => renderTemplate(Minijinja, request);
    try {
      // The parent normally kills this process at the timeout. This limit covers a parent that was itself killed.
      process.send?.(runInNewContext("run()", { run }, { timeout: request.timeoutMs * 2 }));
    } catch (error) {
      process.send?.({ error: (error as Error).message });
    }
  });
  process.send?.({});
});
