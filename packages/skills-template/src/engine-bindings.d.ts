// tools/build-engine.mjs writes the module that this describes.
import type { Imports } from "./web-assembly.js";

/** What we use of minijinja's `Environment`. */
export interface Environment {
  keepTrailingNewline: boolean;
  addGlobal(name: string, value: (argument: unknown) => unknown): void;
  renderNamedStr(name: string, template: string, values: Record<string, unknown>): string;
  free(): void;
}

/** Binds to a new instance of minijinja's WebAssembly. Each string that leaves it passes through a `Decoder`. */
export function bindMinijinja(
  instantiate: (imports: Imports) => object,
  Decoder: typeof TextDecoder,
): new () => Environment;
