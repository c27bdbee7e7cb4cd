export * from "./files.js";
export * from "./processes.js";
