export { type CopyOptions, copyServers } from "./copy.js";
export { addServer, removeServer, type ServerPatch, setServerEnabled, updateServer } from "./edit.js";
export type * from "./format.js";
export { type ClientName, clientNames, formatOf } from "./formats/index.js";
export { type LoadOptions, loadServers, runnableServers, type ServerEntry } from "./load.js";
export { type MapFormat, mapFormat } from "./map-format.js";
export { parseArgumentLines, parseRows } from "./rows.js";
export { fileSecretStore, type SecretStore } from "./secrets.js";
export type { AddOptions, ConfigTarget, EditOptions, EditResult, WriteOptions } from "./types.js";
