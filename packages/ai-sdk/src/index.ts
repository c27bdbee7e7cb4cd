export { toolSet } from "./tool-set.js";
