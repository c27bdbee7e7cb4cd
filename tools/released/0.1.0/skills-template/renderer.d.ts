import { type TemplateRenderer } from "@saddlery/contracts";
export interface RendererOptions {
    resources?: Record<string, string>;
    timeoutMs?: number;
    maxMemoryBytes?: number;
    maxOutputBytes?: number;
}
export interface Renderer extends TemplateRenderer {
    close(): void;
}
export declare function createRenderer(options?: RendererOptions): Renderer;
