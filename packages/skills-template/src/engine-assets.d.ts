// tools/build-engine.mjs writes the module that this describes.

/** minijinja's CommonJS bindings. They expect its WebAssembly in a variable `bytes`. */
export const bindings: string;
/** minijinja's WebAssembly, gzipped, in base64. */
export const gzippedWasm: string;
