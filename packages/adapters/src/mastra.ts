export { type MastraFiles, mastraFileSystem } from "./mastra-file-system.js";
