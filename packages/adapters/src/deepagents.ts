export { type DeepagentsBackend, deepagentsFileSystem } from "./deepagents-file-system.js";
