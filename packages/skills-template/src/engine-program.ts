// The program of the process that renders. The build makes it text, so that it survives any bundler.
// Its first message is minijinja's WebAssembly, and each later one a request. It answers them all.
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
      // The parent kills us on time. This limit is for when the parent itself has been killed.
      process.send?.(runInNewContext("run()", { run }, { timeout: request.timeoutMs * 2 }));
    } catch (error) {
      process.send?.({ error: (error as Error).message });
    }
  });
  process.send?.({});
});
