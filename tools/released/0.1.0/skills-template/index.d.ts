export { createRenderer, type Renderer, type RendererOptions } from "./renderer.js";
