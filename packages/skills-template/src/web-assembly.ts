// TypeScript declares WebAssembly only together with the DOM, so what we use of it is declared here.

export type Imports = Record<string, Record<string, (...args: unknown[]) => unknown>>;

interface WebAssemblyApi {
  Module: new (bytes: Uint8Array) => object;
  Instance: new (module: object, imports: Imports) => { exports: object };
  RuntimeError: ErrorConstructor;
}

declare const WebAssembly: WebAssemblyApi;

export const webAssembly = (): WebAssemblyApi => WebAssembly;
