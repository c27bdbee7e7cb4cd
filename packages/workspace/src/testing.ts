export {
  type ConformanceCase,
  type FileSystemHarness,
  fileSystemConformance,
} from "./file-system-conformance.js";
export { type FileTree, type MemoryFileSystem, memoryFileSystem } from "./memory-file-system.js";
export { memoryStore } from "./memory-store.js";
export { type StoreHarness, storeConformance } from "./store-conformance.js";
