// tools/build-engine.mjs writes the module that this describes.

/** engine-program.ts, bundled as CommonJS. */
export const program: string;
/** minijinja's WebAssembly, gzipped, in base64. */
export const gzippedWasm: string;
