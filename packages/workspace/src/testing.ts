export { type FileTree, type MemoryFileSystem, memoryFileSystem } from "./memory-file-system.js";
