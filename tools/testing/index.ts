export * from "./files.js";
export * from "./images.js";
export * from "./model.js";
export * from "./pools.js";
export * from "./processes.js";
export * from "./servers.js";
export * from "./small-disk.js";
export * from "./snapshot.js";
