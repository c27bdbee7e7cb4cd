// `tools/build-page.mjs` writes the module that this describes.
export declare const script: string;
export declare const style: string;
