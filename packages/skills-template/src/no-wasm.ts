// `#metered-wasm` resolves to this file on every runtime but workerd, where it is minijinja's compiled module.
export default undefined as object | undefined;
