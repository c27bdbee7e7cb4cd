export { type AiSdkSandbox, aiSdkFileSystem } from "./ai-sdk-file-system.js";
