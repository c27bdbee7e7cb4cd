// workerd has no child processes, and its clock may stand still while code runs. There minijinja runs in the
// host's own isolate, from a module that the build has rewritten to count its steps (tools/meter-wasm.ts).
import { type Engine, outOfMemory, outOfTime } from "./engine.js";
import { bindMinijinja } from "./engine-bindings.js";
import { PAGE_BYTES, pagesFor } from "./memory-limit.js";
import { renderTemplate } from "./render-template.js";
import { type Imports, webAssembly } from "./web-assembly.js";

/** The fuel that counts as one millisecond. It was measured on minijinja's own loop, whose steps are the slowest. */
const FUEL_PER_MS = 60_000;
/** Calls and strings that leave WebAssembly take the host's time and memory, so they cost fuel too. */
const FUEL_PER_CALL = 100;
const FUEL_PER_BYTE = 8;

interface Meters {
  fuel: { value: bigint };
  maxPages: { value: number };
  memory: { buffer: ArrayBuffer };
}

function withCallback(imports: Imports, onCall: () => void): Imports {
  const wrapped: Imports = {};
  for (const [module, functions] of Object.entries(imports)) {
    const entries = Object.entries(functions).map(([name, original]) => [
      name,
      (...args: unknown[]): unknown => {
        onCall();
        return original(...args);
      },
    ]);
    wrapped[module] = Object.fromEntries(entries);
  }
  return wrapped;
}

/** An engine that renders each template in a new instance, so that there is nothing to stop. */
export function meteredEngine(compiled: object, maxMemoryBytes: number): Engine {
  return {
    isAlive: () => true,
    stop() {},
    async render(request) {
      let meters: Meters | undefined;
      const charge = (fuel: number): void => {
        if (meters) meters.fuel.value -= BigInt(fuel);
      };
      class MeteredDecoder extends TextDecoder {
        override decode(bytes?: Uint8Array): string {
          charge((bytes?.length ?? 0) * FUEL_PER_BYTE);
          return super.decode(bytes);
        }
      }
      const Minijinja = bindMinijinja((imports) => {
        const { Instance } = webAssembly();
        const instance = new Instance(
          compiled,
          withCallback(imports, () => charge(FUEL_PER_CALL)),
        );
        meters = instance.exports as Meters;
        meters.fuel.value = BigInt(
          Math.min(Math.ceil(request.timeoutMs * FUEL_PER_MS), Number.MAX_SAFE_INTEGER),
        );
        meters.maxPages.value = pagesFor(maxMemoryBytes);
        if (meters.memory.buffer.byteLength > meters.maxPages.value * PAGE_BYTES)
          throw new Error(outOfMemory(maxMemoryBytes));
        return instance;
      }, MeteredDecoder);

      // A template sees its values as JSON, as it does in a child process.
      const { text = "", error, trapped } = renderTemplate(Minijinja, JSON.parse(JSON.stringify(request)));
      if (error === undefined) return text;
      if (meters && meters.fuel.value < 0n) throw new Error(outOfTime(request.timeoutMs));
      throw new Error(trapped ? outOfMemory(maxMemoryBytes) : error);
    },
  };
}
